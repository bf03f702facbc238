//! The home page.

use leptos::prelude::*;
use leptos_meta::Meta;
use reelgraph_api::{Home, List, Row, RowTheme};

use crate::{
    language::texts,
    loading::{fetch, loaded},
    location::node_link,
    recommendations::{WhyDialog, invitation, list_link, recommendation_card},
    session::Visit,
    widgets::{Empty, PageTitle, Shelf, film_card},
};

#[component]
pub fn HomePage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let home = fetch(move || visit.signed_in.get(), |client, _| async move { client.home().await });
    view! {
        <PageTitle text=t.home />
        <Meta name="description" content=t.welcome_text />
        {loaded(home, rows)}
        <WhyDialog reload=Callback::new(move |()| home.refetch()) />
    }
}

fn rows(home: Home) -> AnyView {
    let (t, visit) = (texts(), Visit::get());
    let hidden_heading = view! { <h1 class="visually-hidden">{t.home}</h1> };
    if home.rows.is_empty() && home.for_you.is_empty() {
        let add_films = visit
            .is_admin()
            .then(|| view! { <a class="button primary" href="/admin/data">{t.add_films}</a> });
        let advice =
            view! { <Empty title=t.no_films_yet text=t.no_films_yet_text>{add_films}</Empty> };
        return (hidden_heading, advice).into_any();
    }
    let opening = if visit.signed_in.get() { hidden_heading.into_any() } else { welcome(&home) };
    let invitation = invitation(&home.for_you);
    let personal = |list, title: &str, picks: Vec<_>| {
        let cards: Vec<_> = picks.into_iter().map(|pick| recommendation_card(list, pick)).collect();
        (!cards.is_empty()).then(|| view! { <Shelf title more=Some(list_link(list)) cards /> })
    };
    let personal = (
        personal(List::ForYou, t.for_you, home.for_you),
        personal(List::Ripples, t.ripples, home.ripples),
    );
    (opening, invitation, personal, home.rows.into_iter().map(shelf).collect_view()).into_any()
}

fn welcome(home: &Home) -> AnyView {
    let t = texts();
    let posters = home.rows.iter().rev().filter_map(|row| row.films.first()).take(5);
    let posters = posters
        .map(|film| view! { <img alt="" width="200" height="300" src=film.poster_url.clone() /> });
    view! {
        <section class="welcome">
            <div>
                <h1>{t.welcome}</h1>
                <p>{t.welcome_text}</p>
                <a class="button primary" href="/register">{t.register}</a>
                <a class="button" href="/films">{t.browse_films}</a>
            </div>
            <div class="fan">{posters.collect_view()}</div>
        </section>
    }
    .into_any()
}

fn shelf(row: Row) -> impl IntoView {
    let t = texts();
    let (title, more) = match &row.theme {
        RowTheme::Popular => (t.popular.to_owned(), Some("/films".to_owned())),
        RowTheme::TopRated => (t.top_rated.to_owned(), Some("/films?sort=top_rated".to_owned())),
        RowTheme::Newest => (t.newest.to_owned(), Some("/films?sort=newest".to_owned())),
        RowTheme::Discover => (t.discover.to_owned(), None),
        RowTheme::Genre { genre } => (t.term(&genre.name), Some(node_link(genre))),
    };
    let cards = row.films.into_iter().map(|film| film_card(film, None)).collect();
    view! { <Shelf title more cards /> }
}
