//! A new shopper picks a few films, each of which is rated five stars.

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Film, Page, Stars};

use crate::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    session::Visit,
    shelves::grid_or_empty,
    widgets::{Heading, Icon, Poster},
};

#[component]
pub fn StartersPage() -> impl IntoView {
    let (t, picked) = (texts(), RwSignal::new(0_i32));
    let films = fetch(use_page(), |client, page| async move { client.starters(&page).await });
    let show =
        move |page: Page<Film>| grid_or_empty(page, t.no_films_yet_text, |film| card(film, picked));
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

fn card(film: Film, picked: RwSignal<i32>) -> AnyView {
    let (t, visit, chosen, busy) =
        (texts(), Visit::get(), RwSignal::new(false), StoredValue::new(false));
    let toggle = move |_| {
        if std::mem::replace(&mut *busy.write_value(), true) {
            return;
        }
        let (id, wanted) = (film.id.clone(), !chosen.get_untracked());
        chosen.set(wanted);
        spawn_local(async move {
            match visit.client().rate(&id, Stars::from_halves(10).filter(|_| wanted)).await {
                Ok(()) => _ = picked.try_update(|picked| *picked += if wanted { 1 } else { -1 }),
                Err(problem) => {
                    chosen.try_set(!wanted);
                    visit.complain(t, &problem);
                }
            }
            busy.try_set_value(false);
        });
    };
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
