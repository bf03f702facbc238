//! The search box, which suggests as you type.

use leptos::{
    ev::{KeyboardEvent, SubmitEvent},
    html,
    prelude::*,
    task::spawn_local,
};
use leptos_router::hooks::use_navigate;
use reelgraph_api::{PageQuery, SearchQuery, SearchResults};

use crate::{
    language::{Texts, texts},
    location::{film_link, link, node_link, use_parameter},
    session::Visit,
    widgets::{Icon, Poster},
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

/// A combobox as the ARIA practices describe it. Before the wasm has loaded it is a plain form.
#[component]
pub fn SearchBox() -> impl IntoView {
    let (t, visit, navigate) = (texts(), Visit::get(), use_navigate());
    let (input, searched) = (NodeRef::<html::Input>::new(), use_parameter("q"));
    let (suggestions, active) =
        (RwSignal::new(Vec::<Suggestion>::new()), RwSignal::new(None::<usize>));
    // Counts keystrokes and closings. A reply is shown only if none has come since its request.
    let latest = StoredValue::new(0_u32);
    let close = move || {
        *latest.write_value() += 1;
        suggestions.write().clear();
        active.set(None);
    };
    let typed = move || input.get_untracked().map(|input| input.value()).unwrap_or_default();
    let suggest = move || {
        let query = SearchQuery { q: typed() };
        if query.q.trim().is_empty() {
            return close();
        }
        *latest.write_value() += 1;
        active.set(None);
        let request = latest.get_value();
        spawn_local(async move {
            let results = visit
                .client()
                .search(&query, &PageQuery { limit: Some(FILMS), cursor: None })
                .await;
            if latest.get_value() == request {
                // Enter still leads to the results page, which explains any failure.
                suggestions.set(
                    results
                        .map(|results| suggestions_from(results, &query.q, t))
                        .unwrap_or_default(),
                );
                active.set(None);
            }
        });
    };
    let go = Callback::new(move |href: String| {
        close();
        navigate(&href, Default::default());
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
        let chosen = active.get().and_then(|at| Some(suggestions.read().get(at)?.href.clone()));
        go.run(chosen.unwrap_or_else(|| link("/search", &[("q", typed().trim())])));
    };
    let steer = move |event: KeyboardEvent| {
        let last = suggestions.read().len().checked_sub(1);
        match event.key().as_str() {
            // While an input method is composing, the arrows choose among its candidates.
            _ if event.is_composing() => return,
            "ArrowDown" if last.is_none() => suggest(),
            "ArrowDown" => active.update(|at| {
                *at = Some(at.map_or(0, |at| at + 1)).filter(|&next| Some(next) <= last)
            }),
            "ArrowUp" => active.update(|at| *at = at.map_or(last, |at| at.checked_sub(1))),
            "Escape" if last.is_some() => close(),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(at, suggestion): (usize, Suggestion)| {
        let picture = suggestion.poster_url.map_or_else(
            || Icon::Person.view().into_any(),
            |url| view! { <Poster url /> }.into_any(),
        );
        view! {
            <li
                id=format!("suggestion-{at}")
                role="option"
                aria-selected=move || (active.get() == Some(at)).to_string()
                on:click=move |_| go.run(suggestion.href.clone())
            >
                {picture}
                <span>{suggestion.label}</span>
                <small>{suggestion.detail}</small>
            </li>
        }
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
                autocomplete="off"
                placeholder=t.search
                aria-label=t.search
                role="combobox"
                aria-autocomplete="list"
                aria-controls="suggestions"
                aria-expanded=move || (!suggestions.read().is_empty()).to_string()
                aria-activedescendant=move || active.get().map(|at| format!("suggestion-{at}"))
                on:input=move |_| suggest()
                on:keydown=steer
                on:blur=move |_| close()
            />
            <ul
                id="suggestions"
                role="listbox"
                aria-label=t.search
                hidden=move || suggestions.read().is_empty()
                on:mousedown=|event| event.prevent_default()
            >
                {move || suggestions.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </form>
    }
}
