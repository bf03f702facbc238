//! Buying, wishlisting and rating a film.

use leptos::prelude::*;
use reelgraph_api::{Film, Mark, Standing, Stars};

use super::{
    purchase::PurchaseDialog,
    rating::{Histogram, StarPicker},
};
use crate::{
    history::History,
    intent::Intent,
    language::{fill, texts},
    location::film_link,
    session::{Visit, sign_in_link},
    widgets::{Icon, Setting},
};

#[component]
pub fn Actions(
    film: Film,
    standing: Standing,
    trailer_url: Option<String>,
    histogram: Vec<u32>,
) -> impl IntoView {
    let (t, visit, history) = (texts(), Visit::get(), History::get());
    let (id, buying, price) =
        (StoredValue::new(film.id.clone()), RwSignal::new(false), RwSignal::new(film.price_cents));
    let (first_stars, withdrawn) = (standing.stars, film.withdrawn);
    let rating = Setting::rating(film.id.clone(), standing.stars);
    let [wish, ignored, dismissed] = [
        (Mark::Wish, standing.wishlisted),
        (Mark::Ignored, standing.ignored),
        (Mark::Dismissed, standing.dismissed),
    ]
    .map(|(mark, marked)| Setting::mark(mark, film.id.clone(), marked));
    // Whether it is theirs, and where to watch it.
    let ownership = RwSignal::new((standing.owned, standing.watch_url));

    let act = Callback::new(move |intent: Intent| {
        if !visit.signed_in.get_untracked() {
            intent.keep(&id.get_value());
            return history.go(&sign_in_link(&film_link(&id.get_value())));
        }
        match intent {
            Intent::Rate(stars) => rating.set(stars),
            Intent::Wish(wanted) => {
                wish.set(wanted);
                dismissed.becomes(false);
            }
            Intent::Buy if ownership.read_untracked().0 => {}
            Intent::Buy => {
                visit.refresh();
                buying.set(true);
            }
        }
    });
    // Finishes what was pressed before signing in.
    Effect::new(move || {
        if visit.signed_in.get_untracked()
            && let Some(intent) = Intent::take(&id.get_value())
        {
            request_animation_frame(move || _ = act.try_run(intent));
        }
    });

    let stars = Signal::derive(move || rating.get());
    let counts = Signal::derive(move || {
        let own = |stars: Option<_>, place| u32::from(stars == Stars::from_halves(place));
        histogram
            .iter()
            .zip(1..)
            .map(|(count, place)| {
                (count + own(stars.get(), place)).saturating_sub(own(first_stars, place))
            })
            .collect()
    });
    let (waiting, wishlisted) = (move || visit.is_waiting(), move || wish.get());
    let buttons = move || {
        match ownership.get() {
        (true, Some(url)) => view! {
            <a class="button primary" href=url rel="external noreferrer">{Icon::Play.view()}{t.watch}</a>
        }
        .into_any(),
        (true, None) => view! {
            <a class="button" href="/library">{Icon::Library.view()}{t.in_library}</a>
        }
        .into_any(),
        (false, _) if withdrawn => view! { <p class="callout">{t.withdrawn}</p> }.into_any(),
        (false, _) => view! {
            <button class="button primary" disabled=waiting on:click=move |_| act.run(Intent::Buy)>
                {move || fill(t.buy_for, &[&price.get()])}
            </button>
            <button
                class="button"
                aria-pressed=move || wishlisted().to_string()
                disabled=waiting
                on:click=move |_| act.run(Intent::Wish(!wishlisted()))
            >
                {Icon::Bookmark.view()}{t.wishlist}
            </button>
        }
        .into_any(),
    }
    };
    let trailer = trailer_url.map(|url| {
        view! {
            <a class="button" href=url target="_blank" rel="external noreferrer">
                {Icon::Play.view()}{t.trailer}
            </a>
        }
    });
    let counts_for_taste =
        Memo::new(move |_| rating.get().is_some() || wish.get() || ownership.read().0);
    let say = move || {
        let (mark, label) = if counts_for_taste.get() {
            (ignored, t.ignore_this)
        } else {
            (dismissed, t.dismiss_this)
        };
        visit.signed_in.get().then(|| {
            view! {
                <label class="check">
                    <input type="checkbox" checked=move || mark.get() prop:checked=move || mark.get() disabled=waiting on:change=move |_| mark.toggle() />
                    {label}
                </label>
            }
        })
    };
    view! {
        <div class="buttons">{buttons}{trailer}</div>
        <div class="ratings">
            <StarPicker stars choose=Callback::new(move |stars| act.run(Intent::Rate(stars))) />
            <Histogram counts />
        </div>
        {say}
        <PurchaseDialog film open=buying price ownership />
    }
}
