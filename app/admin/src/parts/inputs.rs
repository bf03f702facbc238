//! Labelled inputs, each bound to a signal.

use leptos::{ev::SubmitEvent, prelude::*};
use reelgraph_api::{Cents, Code, Problem};
use reelgraph_app::{
    history::History,
    location::{use_link_with, use_parameter},
    session::Visit,
    widgets::Choice,
};

use crate::words::{Translator, translator};

#[component]
pub fn Input(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] required: bool,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input autocomplete="off" required=required placeholder=placeholder value=value.get_untracked() bind:value=value />
        </label>
    }
}

#[component]
pub fn Area(
    label: &'static str,
    value: RwSignal<String>,
    rows: u8,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    // It is filled in by the wasm: the server would write its text into the page unescaped.
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea rows=rows placeholder=placeholder bind:value=value></textarea>
        </label>
    }
}

#[component]
pub fn Check(label: &'static str, value: RwSignal<bool>) -> impl IntoView {
    let visit = Visit::get();
    view! {
        <label class="check">
            <input type="checkbox" disabled=move || visit.is_waiting() bind:checked=value />
            {label}
        </label>
    }
}

#[component]
pub fn Select(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    options: Vec<(String, String)>,
) -> impl IntoView {
    view! { <Choice label options chosen=value choose=move |chosen: &str| value.set(chosen.to_owned()) /> }
}

/// A search box and a choice of kind, kept in the URL's `name` and `kind`.
pub fn search_filter(label: &'static str, kinds: &[(&str, &str)]) -> AnyView {
    let (link_with, history, kind) = (use_link_with(), History::get(), use_parameter("kind"));
    let (visit, typed) =
        (Visit::get(), RwSignal::new(use_parameter("name").get_untracked().unwrap_or_default()));
    Effect::watch(
        move || typed.get(),
        move |typed, _, _| history.replace(&link_with("name", typed.trim())),
        false,
    );
    let t = translator();
    let options =
        kinds.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect();
    view! {
        <form class="finder" role="search" aria-label=label on:submit=|event: SubmitEvent| event.prevent_default()>
            <fieldset disabled=move || visit.is_waiting()><Input label value=typed /></fieldset>
            <Choice
                label=t("Show")
                options
                chosen=Signal::derive(move || kind.get().unwrap_or_default())
                choose=move |chosen: &str| history.replace(&link_with("kind", chosen))
            />
        </form>
    }
    .into_any()
}

pub fn amount(t: Translator, typed: &str) -> Result<Cents, Problem> {
    typed.parse().map_err(|_| {
        Problem::new(Code::Invalid, t("Type an amount of up to 100000, such as 12.50."))
    })
}

/// `None` for a blank.
pub fn whole<T: std::str::FromStr>(
    t: Translator,
    label: &str,
    typed: &str,
) -> Result<Option<T>, Problem> {
    let fault = |_| {
        Problem::new(
            Code::Invalid,
            reelgraph_app::language::fill(t("{} must be a whole number."), &[&label]),
        )
    };
    Some(typed.trim()).filter(|typed| !typed.is_empty()).map(str::parse).transpose().map_err(fault)
}
