//! Small parts that many pages use.

mod dates;
mod dialog;
mod files;
mod films;
mod focus;
mod form;
mod icon;
mod setting;
mod suggestions;
mod table;
mod task;

use leptos::prelude::*;
use leptos_meta::Title;
use reelgraph_api::Page;

pub use self::{
    dates::{date, date_and_time},
    dialog::Dialog,
    files::ChosenFile,
    films::{Poster, Shelf, film_card, film_card_with, film_grid},
    focus::{focus_content, keep_focus},
    form::{Field, Form, Submitted},
    icon::Icon,
    setting::Setting,
    suggestions::Suggestions,
    table::table,
    task::Task,
};
use crate::{
    language::{fill, texts},
    loading::PAGE_LENGTH,
    location::use_link_with,
    session::Visit,
};

#[component]
pub fn PageTitle(#[prop(into)] text: String) -> impl IntoView {
    // leptos_meta writes a title into the server's HTML as it is, but sets it as text in a browser.
    let text = if cfg!(feature = "ssr") { html_escape::encode_text(&text) } else { text.into() };
    view! { <Title text=format!("{text} · Reelgraph") /> }
}

/// A page's heading, which is its title too.
#[component]
pub fn Heading(
    #[prop(into)] text: String,
    #[prop(optional)] lead: Option<&'static str>,
) -> impl IntoView {
    view! {
        <PageTitle text=text.clone() />
        <header class="page-head">
            <h1>{text}</h1>
            {lead.map(|lead| view! { <p>{lead}</p> })}
        </header>
    }
}

/// Stands where there is nothing to show, and says what to do about it.
#[component]
pub fn Empty(
    title: &'static str,
    #[prop(into)] text: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <h2>{title}</h2>
            <p>{text}</p>
            {children.map(|children| children())}
        </div>
    }
}

pub fn pager<T>(page: &Page<T>) -> AnyView {
    let (t, link_with) = (texts(), use_link_with());
    let step = |cursor: &Option<String>, label: &'static str, rel: &'static str| {
        cursor.as_ref().map(|cursor| view! { <a class="button" rel=rel href=link_with("cursor", cursor)>{label}</a> })
    };
    let earlier = page.before.div_ceil(PAGE_LENGTH);
    let pages = earlier + page.total.saturating_sub(page.before).div_ceil(PAGE_LENGTH).max(1);
    let place = view! { <span>{fill(t.page_of, &[&(earlier + 1), &pages])}</span> };
    let links = (step(&page.previous, t.previous, "prev"), place, step(&page.next, t.next, "next"));
    let needed = page.previous.is_some() || page.next.is_some();
    needed.then(|| view! { <nav class="pager" aria-label=t.pages>{links}</nav> }).into_any()
}

/// A labelled list of (value, label) choices.
#[component]
pub fn Choice(
    #[prop(into)] label: String,
    options: Vec<(String, String)>,
    #[prop(into)] chosen: Signal<String>,
    choose: impl Fn(&str) + 'static,
) -> impl IntoView {
    let visit = Visit::get();
    let option = move |(value, label): (String, String)| {
        let selected = Signal::derive({
            let value = value.clone();
            move || chosen.get() == value
        });
        view! { <option value=value selected=selected prop:selected=selected>{label}</option> }
    };
    view! {
        <label class="choice">
            <span>{label}</span>
            <select disabled=move || visit.is_waiting() on:change:target=move |event| choose(&event.target().value())>
                {options.into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}
