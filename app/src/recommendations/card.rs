//! A recommended film, with its reason and its controls.

use leptos::prelude::*;
use reelgraph_api::{List, Mark, Recommendation};

use crate::{
    language::{fill, texts},
    session::Visit,
    widgets::{Icon, Setting, film_card_with},
};

pub fn recommendation_card(list: List, pick: Recommendation) -> AnyView {
    let (t, visit, asked, title) = (texts(), Visit::get(), pick.clone(), pick.film.title.clone());
    let dismissed = Setting::mark(Mark::Dismissed, pick.film.id.clone(), false);
    let why_label = format!("{} {title}", t.why_this);
    let label =
        move || fill(if dismissed.get() { t.undo_for } else { t.not_interested_in }, &[&title]);
    // One button does both, so the keyboard stays where it was.
    let content =
        move || if dismissed.get() { t.undo.into_any() } else { Icon::Close.view().into_any() };
    let controls = view! {
        <div class="controls" class:dismissed=move || dismissed.get()>
            <button
                class="link"
                aria-label=why_label
                hidden=move || dismissed.get()
                disabled=move || visit.is_waiting()
                on:click=move |_| visit.explaining.set(Some((list, asked.clone())))
            >
                {t.why_this}
            </button>
            <span role="status">{move || dismissed.get().then_some(t.not_interested)}</span>
            <button
                class=move || if dismissed.get() { "link" } else { "icon-button" }
                aria-label=label
                title=move || (!dismissed.get()).then_some(t.not_interested)
                disabled=move || visit.is_waiting()
                on:click=move |_| dismissed.toggle()
            >
                {content}
            </button>
        </div>
    };
    film_card_with(pick.film, Some(t.reason(&pick.reason)), controls.into_any())
}
