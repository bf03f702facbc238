//! The search results page.

mod suggestions;

use leptos::prelude::*;
use reelgraph_api::{Node, SearchQuery, SearchResults};

pub use self::suggestions::SearchBox;
use crate::{
    browse::counted_films,
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    location::{node_link, use_parameter},
    widgets::{Empty, Heading},
};

#[component]
pub fn SearchPage() -> impl IntoView {
    let (t, query, page) = (texts(), use_parameter("q"), use_page());
    let results = fetch(
        move || (SearchQuery { q: query.get().unwrap_or_default() }, page()),
        |client, (query, page)| async move { client.search(&query, &page).await },
    );
    let heading =
        move || query.get().map_or(t.search.to_owned(), |query| fill(t.results_for, &[&query]));
    view! {
        {move || view! { <Heading text=heading() /> }}
        {loaded(results, found)}
    }
}

fn found(SearchResults { films, people }: SearchResults) -> AnyView {
    let t = texts();
    if films.total == 0 && people.is_empty() {
        return view! { <Empty title=t.nothing_found text=t.nothing_found_text /> }.into_any();
    }
    let chip = |person: &Node| {
        view! {
            <li>
                <a class="chip" href=node_link(person)>
                    {person.name.clone()}" "<small>{t.film_count(person.film_count)}</small>
                </a>
            </li>
        }
    };
    let people = (!people.is_empty()).then(|| {
        view! {
            <ul class="chips people" aria-label=t.people>
                {people.iter().map(chip).collect_view()}
            </ul>
        }
    });
    (people, (films.total > 0).then(|| counted_films(films))).into_any()
}
