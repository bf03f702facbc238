//! Small parts that many pages use.

mod files;
mod films;
mod form;
mod icon;
mod suggestions;
mod table;

use leptos::prelude::*;
use leptos_meta::Title;
use reelgraph_api::Page;

pub use self::{
    files::{read_file, take_files},
    films::{Poster, Shelf, film_card, film_card_with, film_grid},
    form::{Field, Form, Submitted},
    icon::Icon,
    suggestions::Suggestions,
    table::{date, table},
};
use crate::{language::texts, location::use_link_with, session::Visit};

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
    let links = (step(&page.previous, t.previous, "prev"), step(&page.next, t.next, "next"));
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
