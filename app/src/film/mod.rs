//! A film's page.

mod actions;
mod credits;
mod purchase;
mod rating;

use leptos::prelude::*;
use leptos_meta::Meta;
use reelgraph_api::{FilmDetails, FilmId, Standing};

use self::{
    actions::Actions,
    credits::{Credits, node_links},
};
use crate::{
    language::{fill, texts},
    loading::{fetch, loaded},
    location::{absolute, node_link, use_id},
    session::Visit,
    widgets::{PageTitle, Shelf, film_card},
};

/// Search engines cut a description off near here.
const DESCRIPTION_LENGTH: usize = 200;

#[component]
pub fn FilmPage() -> impl IntoView {
    let (visit, id) = (Visit::get(), use_id::<FilmId>());
    let page = fetch(
        move || (id.get(), visit.signed_in.get()),
        |client, (id, signed_in)| async move {
            let standing = async {
                if signed_in { client.standing(&id).await } else { Ok(Standing::default()) }
            };
            futures::try_join!(client.film(&id), standing)
        },
    );
    loaded(page, |(details, standing)| film(details, standing))
}

fn film(details: FilmDetails, standing: Standing) -> impl IntoView {
    let (t, film) = (texts(), details.film.clone());
    let credited = |relation: &str| {
        details
            .credits
            .iter()
            .find(|credit| credit.relation == relation)
            .map(|credit| &credit.nodes[..])
    };
    let genres = credited("has_genre").unwrap_or_default().iter();
    let genres = genres
        .map(|genre| view! { <a class="chip" href=node_link(genre)>{t.term(&genre.name)}</a> })
        .collect_view();
    let directors = credited("director")
        .map(|people| view! { <span>{t.directed_by}" "{node_links(people)}</span> });
    let other_titles =
        (!details.alternative_titles.is_empty()).then(|| details.alternative_titles.join(" · "));
    let backdrop = match details.still_url.clone() {
        Some(still) => view! { <img class="backdrop still" alt="" src=still /> },
        None => view! { <img class="backdrop" alt="" src=film.poster_url.clone() /> },
    };
    let similar: Vec<_> =
        details.similar.iter().map(|film| film_card(film.clone(), None)).collect();

    view! {
        {meta_tags(&details)}
        <article class="film">
            {backdrop}
            <img class="poster" alt="" width="200" height="300" src=film.poster_url.clone() />
            <header>
                <h1>{film.title.clone()}</h1>
                {other_titles.map(|titles| view! { <p class="other-titles">{titles}</p> })}
                <p class="byline">
                    {film.year.map(|year| view! { <span>{year}</span> })}
                    {details.runtime_minutes.map(|minutes| view! { <span>{fill(t.minutes, &[&minutes])}</span> })}
                    {directors}
                </p>
                <div class="chips">{genres}</div>
            </header>
            <div class="story">
                <Actions film standing trailer_url=details.trailer_url histogram=details.histogram />
                {details.summary.map(|summary| view! { <p class="summary">{summary}</p> })}
            </div>
        </article>
        <Credits credits=details.credits />
        {(!similar.is_empty()).then(|| view! { <Shelf title=t.similar more=None cards=similar /> })}
    }
}

fn meta_tags(details: &FilmDetails) -> impl IntoView + use<> {
    let film = &details.film;
    let title =
        film.year.map_or_else(|| film.title.clone(), |year| format!("{} ({year})", film.title));
    let description: String =
        details.summary.as_ref().unwrap_or(&title).chars().take(DESCRIPTION_LENGTH).collect();
    view! {
        <PageTitle text=title.clone() />
        <Meta name="description" content=description.clone() />
        <Meta property="og:type" content="video.movie" />
        <Meta property="og:title" content=title />
        <Meta property="og:description" content=description />
        <Meta property="og:image" content=absolute(&film.poster_url) />
    }
}
