//! Finding, adding and editing films.

mod credits;
mod form;
mod overrides;
mod pictures;

use leptos::prelude::*;
use reelgraph_api::{Cents, EditableFilm, Film, FilmDraft, FilmId, Lookup, Page};
use reelgraph_app::{
    language::texts,
    loading::{fetch, loaded, use_page},
    location::use_parameter,
    widgets::{Heading, Poster, pager},
};

use crate::{
    parts::{badge, cells, grid, grouped, search_filter},
    words::translator,
};

/// The lookup that a [`search_filter`] has put in the URL.
pub fn use_lookup() -> impl Fn() -> Lookup + Copy + Send + Sync {
    let (name, kind) = (use_parameter("name"), use_parameter("kind"));
    move || Lookup { q: name.get().unwrap_or_default(), kind: kind.get() }
}

pub fn list() -> AnyView {
    let (t, lookup, page) = (translator(), use_lookup(), use_page());
    let films = fetch(
        move || (lookup(), page()),
        |client, (lookup, page)| async move { client.stock(&lookup, &page).await },
    );
    let row = move |film: Film| {
        let title = view! {
            <a class="with-poster" href=format!("/admin/films/{}", film.id)><Poster url=film.poster_url sizes="48px" />{film.title}</a>
        };
        let state =
            if film.withdrawn { badge("bad", t("Withdrawn")) } else { badge("good", t("On sale")) };
        cells![
            title,
            film.year,
            film.genres.join(", "),
            grouped(film.rating_count),
            film.price_cents.to_string(),
            state
        ]
    };
    let show = move |page: Page<Film>| {
        let (pager, count) = (pager(&page), texts().film_count(page.total));
        let headings = [t("Title"), t("Year"), t("Genres"), t("Ratings"), t("Price"), t("State")];
        (
            view! { <p class="count" role="status">{count}</p> },
            grid(t("Films"), &headings, page.items.into_iter().map(row)),
            pager,
        )
    };
    view! {
        <div class="head">
            <Heading text=t("Films") />
            <a class="button primary" href="/admin/films/new">{t("Add a film")}</a>
        </div>
        {search_filter(t("Find a film"), &[("", t("All films")), ("withdrawn", t("Withdrawn"))])}
        {loaded(films, show)}
    }
    .into_any()
}

pub fn new_film() -> AnyView {
    let schema = fetch(|| (), |client, ()| async move { client.schema().await });
    loaded(schema, |schema| {
        form::film_form(None, FilmDraft { price_cents: Cents(399), ..FilmDraft::default() }, schema)
    })
}

pub fn edit_film(id: FilmId) -> AnyView {
    let both = fetch(
        move || id.clone(),
        |client, id| async move { futures::try_join!(client.editable_film(&id), client.schema()) },
    );
    loaded(both, |(film, schema): (EditableFilm, _)| {
        form::film_form(Some(film.clone()), film.film, schema)
    })
}
