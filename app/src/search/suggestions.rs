//! The search box, which suggests as you type.

use leptos::{ev::SubmitEvent, html, prelude::*};
use reelgraph_api::{PageQuery, SearchQuery, SearchResults};

use crate::{
    history::History,
    language::{Texts, texts},
    location::{film_link, link, node_link, use_parameter},
    session::Visit,
    widgets::{Icon, Poster, Suggestions},
};

const FILMS: usize = 6;
const PEOPLE: usize = 3;

#[derive(Clone)]
struct Suggestion {
    href: String,
    label: String,
    detail: String,
    poster_url: Option<String>,
}

fn suggestions_from(results: SearchResults, query: &str, t: &Texts) -> Vec<Suggestion> {
    let films = results.films.items.into_iter().map(|film| Suggestion {
        href: film_link(&film.id),
        label: film.title,
        detail: film.year.map(|year| year.to_string()).unwrap_or_default(),
        poster_url: Some(film.poster_url),
    });
    let people = results.people.into_iter().take(PEOPLE).map(|person| Suggestion {
        href: node_link(&person),
        detail: t.film_count(person.film_count),
        label: person.name,
        poster_url: None,
    });
    // Someone whose whole name was typed comes before their films.
    let (named, others): (Vec<_>, Vec<_>) =
        people.partition(|person| person.label.eq_ignore_ascii_case(query.trim()));
    named.into_iter().chain(films).chain(others).collect()
}

/// Before the wasm has loaded it is a plain form.
#[component]
pub fn SearchBox() -> impl IntoView {
    let (t, visit, history) = (texts(), Visit::get(), History::get());
    let (input, searched) = (NodeRef::<html::Input>::new(), use_parameter("q"));
    let suggestions = Suggestions::<Suggestion>::new("suggestions".to_owned());
    let typed = move || input.get_untracked().map(|input| input.value()).unwrap_or_default();
    let suggest = move || {
        let query = SearchQuery { q: typed() };
        if query.q.trim().is_empty() {
            return suggestions.close();
        }
        suggestions.fetch(async move {
            let results = visit
                .client()
                .search(&query, &PageQuery { limit: Some(FILMS), cursor: None })
                .await;
            // Enter still leads to the results page, which explains any failure.
            results.map(|results| suggestions_from(results, &query.q, t)).unwrap_or_default()
        });
    };
    let go = Callback::new(move |href: String| {
        suggestions.close();
        history.go(&href);
    });
    Effect::watch(
        move || searched.get(),
        move |query, _, _| {
            _ = input
                .get_untracked()
                .map(|input| input.set_value(query.as_deref().unwrap_or_default()))
        },
        false,
    );

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        go.run(
            suggestions
                .active()
                .map_or_else(|| link("/search", &[("q", typed().trim())]), |chosen| chosen.href),
        );
    };
    let option = |suggestion: Suggestion| {
        let picture = suggestion.poster_url.map_or_else(
            || Icon::Person.view().into_any(),
            |url| view! { <Poster url sizes="48px" /> }.into_any(),
        );
        (picture, view! { <span>{suggestion.label}</span><small>{suggestion.detail}</small> })
            .into_any()
    };

    view! {
        <form class="search" role="search" action="/search" on:submit=submit>
            {Icon::Search.view()}
            <input
                node_ref=input
                type="search"
                name="q"
                value=searched.get_untracked()
                maxlength="200"
                placeholder=t.search
                aria-label=t.search
                on:input=move |_| suggest()
                on:keydown=move |event| suggestions.steer(&event, suggest)
                {..suggestions.attributes()}
            />
            {suggestions.listbox(t.search, option, Callback::new(move |chosen: Suggestion| go.run(chosen.href)))}
        </form>
    }
}
