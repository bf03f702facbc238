//! A recommended film, with its reason and its controls.

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{FilmId, List, Mark, Recommendation};

use crate::{
    language::{fill, texts},
    session::Visit,
    widgets::{Icon, film_card_with},
};

/// A mark that the page shows at once, and takes back if the server refuses it.
pub fn use_mark(mark: Mark, film: FilmId, marked: bool) -> (Signal<bool>, Callback<()>) {
    let (t, visit, marked, busy) =
        (texts(), Visit::get(), RwSignal::new(marked), StoredValue::new(false));
    let toggle = move |()| {
        // One call at a time, so that two cannot arrive out of order.
        if std::mem::replace(&mut *busy.write_value(), true) {
            return;
        }
        let (film, wanted) = (film.clone(), !marked.get_untracked());
        marked.set(wanted);
        spawn_local(async move {
            if let Err(problem) = visit.client().mark(mark, &film, wanted).await {
                marked.try_set(!wanted);
                visit.complain(t, &problem);
            }
            busy.try_set_value(false);
        });
    };
    (marked.into(), Callback::new(toggle))
}

pub fn recommendation_card(list: List, pick: Recommendation) -> AnyView {
    let (t, visit, id, title) =
        (texts(), Visit::get(), pick.film.id.clone(), pick.film.title.clone());
    let (dismissed, toggle) = use_mark(Mark::Dismissed, id.clone(), false);
    let why_label = format!("{} {title}", t.why_this);
    let label =
        move || fill(if dismissed.get() { t.undo_for } else { t.not_interested_in }, &[&title]);
    // One button does both, so the keyboard stays where it was.
    let content =
        move || if dismissed.get() { t.undo.into_any() } else { Icon::Close.view().into_any() };
    let controls = view! {
        <div class="controls" class:dismissed=dismissed>
            <button
                class="link"
                aria-label=why_label
                hidden=dismissed
                disabled=move || visit.is_waiting()
                on:click=move |_| visit.explaining.set(Some((list, id.clone())))
            >
                {t.why_this}
            </button>
            <span role="status">{move || dismissed.get().then_some(t.not_interested)}</span>
            <button
                class=move || if dismissed.get() { "link" } else { "icon-button" }
                aria-label=label
                title=move || (!dismissed.get()).then_some(t.not_interested)
                disabled=move || visit.is_waiting()
                on:click=move |_| toggle.run(())
            >
                {content}
            </button>
        </div>
    };
    film_card_with(pick.film, Some(t.reason(&pick.reason)), controls.into_any())
}
