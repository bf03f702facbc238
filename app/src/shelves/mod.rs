//! A shopper's own lists of films.

mod importing;
mod orders;

use leptos::prelude::*;
use reelgraph_api::{Film, Mark, Page, RatedFilm, RatingsQuery};

pub use self::{importing::ImportPage, orders::OrdersPage};
use crate::{
    browse::url_choice,
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    location::use_query,
    session::Visit,
    widgets::{Empty, Heading, Setting, date, film_card, film_card_with, film_grid},
};

pub fn grid_or_empty<T>(
    page: Page<T>,
    empty_text: &'static str,
    card: impl Fn(T) -> AnyView,
) -> AnyView {
    if page.total == 0 && page.items.is_empty() {
        nothing_yet(empty_text)
    } else {
        film_grid(page, card)
    }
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

/// A card in the list of films with `mark`, from which it can be taken and to which it can be put back.
pub fn marked_card(mark: Mark, film: Film) -> AnyView {
    let (t, visit, title) = (texts(), Visit::get(), film.title.clone());
    let marked = Setting::mark(mark, film.id.clone(), true);
    let [take, take_film, taken] = match mark {
        Mark::Wish => [t.remove, t.remove_film, t.removed],
        Mark::Dismissed | Mark::Ignored => [t.restore, t.restore_film, t.restored],
    };
    let controls = view! {
        <div class="controls">
            <span role="status">{move || (!marked.get()).then_some(taken)}</span>
            <button
                class="link"
                aria-label=move || fill(if marked.get() { take_film } else { t.undo_for }, &[&title])
                disabled=move || visit.is_waiting()
                on:click=move |_| marked.toggle()
            >
                {move || if marked.get() { take } else { t.undo }}
            </button>
        </div>
    };
    film_card_with(film, None, controls.into_any())
}

#[component]
pub fn WishlistPage() -> impl IntoView {
    let t = texts();
    let films =
        fetch(use_page(), |client, page| async move { client.marked(Mark::Wish, &page).await });
    (
        view! { <Heading text=t.wishlist /> },
        loaded(films, move |page| {
            grid_or_empty(page, t.wishlist_empty, |film| marked_card(Mark::Wish, film))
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
        {films}
    }
}

#[component]
pub fn RatingsPage() -> impl IntoView {
    let t = texts();
    let (order, page) = (use_query::<RatingsQuery>(), use_page());
    let ratings = fetch(
        move || (order.get(), page()),
        |client, (order, page)| async move { client.ratings(order?, &page).await },
    );
    let card = move |rated: RatedFilm| {
        // An imported rating may have no date.
        let day =
            (rated.rated_at > 0).then(|| view! { <p class="facts">{date(rated.rated_at)}</p> });
        film_card_with(rated.film, Some(fill(t.you_gave, &[&rated.stars])), day.into_any())
    };
    let sorts = [("highest", t.highest), ("lowest", t.lowest), ("title", t.title)];
    let sorts = sorts.map(|(value, label)| (value.to_owned(), label.to_owned())).into();
    (
        view! {
            <Heading text=t.ratings />
            <div class="list-tools">
                <a class="button" href="/import">{t.import_instead}</a>
                {url_choice("sort", t.sort_by, t.latest, sorts)}
            </div>
        },
        loaded(ratings, move |page| grid_or_empty(page, t.ratings_empty, card)),
    )
}
