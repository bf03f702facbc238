//! A shopper's own lists of films.

mod importing;
mod orders;

use leptos::prelude::*;
use reelgraph_api::{Mark, Page, RatedFilm};

pub use self::{importing::ImportPage, orders::OrdersPage};
use crate::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    widgets::{Empty, Heading, film_card, film_grid},
};

pub fn grid_or_empty<T>(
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
pub fn WishlistPage() -> impl IntoView {
    let t = texts();
    let films =
        fetch(use_page(), |client, page| async move { client.marked(Mark::Wish, &page).await });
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
        view! {
            <Heading text=t.ratings />
            <p class="page-action"><a class="button" href="/import">{t.import_instead}</a></p>
        },
        loaded(ratings, move |page| grid_or_empty(page, t.ratings_empty, card)),
    )
}
