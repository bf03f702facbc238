//! A shopper's own lists of films.

mod orders;

use leptos::prelude::*;
use reelgraph_api::{Page, RatedFilm, Recommendation, Source};

pub use self::orders::OrdersPage;
use crate::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    widgets::{Empty, Heading, film_card, film_grid},
};

pub fn recommendation_card(pick: Recommendation) -> AnyView {
    film_card(pick.film, Some(texts().reason(&pick.reason)))
}

fn grid_or_empty<T>(
    page: Page<T>,
    empty_text: &'static str,
    card: impl Fn(T) -> AnyView,
) -> AnyView {
    if page.total == 0 { nothing_yet(empty_text) } else { film_grid(page, card) }
}

fn nothing_yet(text: &'static str) -> AnyView {
    let t = texts();
    view! {
        <Empty title=t.nothing_yet text>
            <a class="button" href="/films">{t.browse_films}</a>
        </Empty>
    }
    .into_any()
}

#[component]
pub fn ForYouPage() -> impl IntoView {
    let t = texts();
    let picks =
        fetch(use_page(), |client, page| async move { client.recommendations(&page).await });
    let show = move |page: Page<Recommendation>| {
        let untrained = page.previous.is_none()
            && page.items.first().is_some_and(|pick| pick.reason.source == Source::Popular);
        let note = untrained.then(|| view! { <p class="callout">{t.for_you_untrained}</p> });
        (note, grid_or_empty(page, t.no_films_yet_text, recommendation_card))
    };
    (view! { <Heading text=t.for_you /> }, loaded(picks, show))
}

#[component]
pub fn WishlistPage() -> impl IntoView {
    let t = texts();
    let films = fetch(use_page(), |client, page| async move { client.wishlist(&page).await });
    (
        view! { <Heading text=t.wishlist /> },
        loaded(films, move |page| {
            grid_or_empty(page, t.wishlist_empty, |film| film_card(film, None))
        }),
    )
}

#[component]
pub fn LibraryPage() -> impl IntoView {
    let t = texts();
    let films = fetch(use_page(), |client, page| async move { client.library(&page).await });
    let films = loaded(films, move |page| {
        grid_or_empty(page, t.library_empty, |film| film_card(film, None))
    });
    view! {
        <Heading text=t.library />
        <div class="owned">{films}</div>
    }
}

#[component]
pub fn RatingsPage() -> impl IntoView {
    let t = texts();
    let ratings = fetch(use_page(), |client, page| async move { client.ratings(&page).await });
    let card =
        move |rated: RatedFilm| film_card(rated.film, Some(fill(t.you_gave, &[&rated.stars])));
    (
        view! { <Heading text=t.ratings /> },
        loaded(ratings, move |page| grid_or_empty(page, t.ratings_empty, card)),
    )
}
