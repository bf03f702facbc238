//! A new shopper picks a few films, each of which is rated five stars.

use leptos::prelude::*;
use reelgraph_api::{Film, Page, PageQuery, RatedFilm, RatingsQuery, RatingsSort, Stars};

use crate::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    session::Visit,
    shelves::grid_or_empty,
    widgets::{Heading, Icon, Poster, Setting},
};

const MOST_SHOWN_AGAIN: usize = 100;

#[component]
pub fn StartersPage() -> impl IntoView {
    let (t, picked) = (texts(), RwSignal::new(0));
    let films = fetch(use_page(), |client, page| async move {
        let order = RatingsQuery { sort: Some(RatingsSort::Highest) };
        let first = PageQuery { limit: Some(MOST_SHOWN_AGAIN), cursor: None };
        futures::try_join!(client.starters(&page), client.ratings(order, &first))
    });
    // What has been picked is not offered again, so it is put at the head of the first page.
    let show = move |(mut page, rated): (Page<Film>, Page<RatedFilm>)| {
        let favourites = rated.items.into_iter().filter(|rated| Some(rated.stars) == five_stars());
        let favourites: Vec<_> = favourites.map(|rated| rated.film).collect();
        let (count, ids) =
            (favourites.len(), Vec::from_iter(favourites.iter().map(|film| film.id.clone())));
        Effect::new(move || picked.set(count));
        if page.previous.is_none() {
            page.items.splice(..0, favourites);
        }
        grid_or_empty(page, t.no_films_yet_text, |film| card(ids.contains(&film.id), film, picked))
    };
    view! {
        <Heading text=t.pick_favourites lead=t.pick_lead />
        <p class="page-action"><a class="button" href="/import">{t.import_instead}</a></p>
        {loaded(films, show)}
        <div class="picked">
            <span role="status">{move || fill(t.picked, &[&picked.get()])}</span>
            <a class="button primary" href="/for-you">{t.see_my_list}</a>
        </div>
    }
}

fn five_stars() -> Option<Stars> {
    Stars::from_halves(10)
}

fn card(is_picked: bool, film: Film, picked: RwSignal<usize>) -> AnyView {
    let (visit, rating) =
        (Visit::get(), Setting::rating(film.id, five_stars().filter(|_| is_picked)));
    let chosen = Memo::new(move |_| rating.get().is_some());
    let count = move |&now: &bool, _: Option<&bool>, _| {
        picked.update(|count| *count = count.saturating_add_signed(if now { 1 } else { -1 }));
    };
    Effect::watch(move || chosen.get(), count, false);
    let toggle = move |_| rating.set(five_stars().filter(|_| !chosen.get_untracked()));
    view! {
        <li class="film-card starter">
            <button aria-pressed=move || chosen.get().to_string() disabled=move || visit.is_waiting() on:click=toggle>
                <Poster url=film.poster_url />
                {Icon::Star.view()}
                <span class="title">{film.title}</span>
            </button>
            <p class="facts">{film.year}</p>
        </li>
    }
    .into_any()
}
