//! The whole catalogue, filtered and sorted.

use leptos::prelude::*;
use reelgraph_api::{Cents, Facets, Film, FilmQuery, Node, Page};

use crate::{
    history::History,
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    location::{use_link_with, use_parameter, use_query},
    widgets::{Choice, Empty, Heading, film_card, film_grid},
};

const PRICE_LIMITS: [Cents; 4] = [Cents(400), Cents(600), Cents(800), Cents(1000)];
const LEAST_RATINGS: [&str; 4] = ["4.5", "4", "3.5", "3"];

#[component]
pub fn BrowsePage() -> impl IntoView {
    let (filter, page) = (use_query::<FilmQuery>(), use_page());
    let facets = fetch(|| (), |client, ()| async move { client.facets().await });
    let films = fetch(
        move || (filter.get(), page()),
        |client, (filter, page)| async move { client.films(&filter?, &page).await },
    );
    // Without the filters the list is still of use, and it reports any trouble itself.
    let filters = move || Suspend::new(async move { facets.await.ok().map(filters) });
    view! {
        <Heading text=texts().films />
        <div class="filters">
            <Transition>{filters}</Transition>
        </div>
        {loaded(films, counted_films)}
    }
}

pub fn counted_films(page: Page<Film>) -> AnyView {
    let t = texts();
    if page.total == 0 {
        return view! {
            <Empty title=t.no_matches text=t.no_matches_text>
                <a class="button" href="/films">{t.clear_filters}</a>
            </Empty>
        }
        .into_any();
    }
    let count = view! { <p class="count" role="status">{t.film_count(page.total)}</p> };
    (count, film_grid(page, |film| film_card(film, None))).into_any()
}

fn filters(facets: Facets) -> impl IntoView {
    let t = texts();
    let by_name = |nodes: Vec<Node>| {
        nodes.into_iter().map(|node| (node.name.clone(), t.term(&node.name))).collect()
    };
    let decades =
        facets.decades.iter().map(|decade| (decade.to_string(), fill(t.the_decade, &[decade])));
    let ratings = LEAST_RATINGS.map(|stars| (stars.to_owned(), fill(t.stars_and_up, &[&stars])));
    let prices = PRICE_LIMITS.map(|price| (price.0.to_string(), fill(t.up_to, &[&price])));
    (
        url_choice("genre", t.genre, t.any, by_name(facets.genres)),
        url_choice("decade", t.decade, t.any, decades.collect()),
        url_choice("country", t.country, t.any, by_name(facets.countries)),
        url_choice("min_rating", t.rating, t.any, ratings.into()),
        url_choice("max_price_cents", t.price, t.any, prices.into()),
        sort_choice(),
    )
}

pub fn sort_choice() -> AnyView {
    let t = texts();
    let sorts = [
        ("top_rated", t.top_rated),
        ("newest", t.newest),
        ("oldest", t.oldest),
        ("title", t.title),
        ("cheapest", t.cheapest),
    ];
    url_choice(
        "sort",
        t.sort_by,
        t.popular,
        sorts.map(|(value, label)| (value.to_owned(), label.to_owned())).into(),
    )
}

/// A choice that is kept in one of the URL's parameters. `unset` names what no value means.
pub fn url_choice(
    parameter: &'static str,
    label: &'static str,
    unset: &str,
    mut options: Vec<(String, String)>,
) -> AnyView {
    options.insert(0, (String::new(), unset.to_owned()));
    let (value, link_with, history) = (use_parameter(parameter), use_link_with(), History::get());
    let chosen = Signal::derive(move || value.get().unwrap_or_default());
    let choose = move |value: &str| history.go(&link_with(parameter, value));
    view! { <Choice label options chosen choose /> }.into_any()
}
