//! The films that a shopper has dismissed or set aside, each of which can be taken back.

use leptos::prelude::*;
use reelgraph_api::{Film, Mark, Page};

use crate::{
    language::texts,
    loading::{fetch, loaded, use_page},
    location::{link, use_parameter},
    shelves::marked_card,
    widgets::{Empty, Heading, film_grid},
};

#[component]
pub fn HiddenPage() -> impl IntoView {
    let (t, page, asked) = (texts(), use_page(), use_parameter("kind"));
    let ignored = Memo::new(move |_| asked.get().as_deref() == Some("ignored"));
    let mark = |ignored| if ignored { Mark::Ignored } else { Mark::Dismissed };
    let films = fetch(
        move || (ignored.get(), page()),
        move |client, (ignored, page)| async move { client.marked(mark(ignored), &page).await },
    );
    let show = move |page: Page<Film>| {
        match page.total {
        0 => view! { <Empty title=t.nothing_yet text=if ignored.get() { t.ignored_empty } else { t.dismissed_empty } /> }.into_any(),
        _ => film_grid(page, |film| marked_card(mark(ignored.get()), film)),
    }
    };
    let tab = move |(kind, label): (&str, &'static str)| {
        let its = !kind.is_empty();
        view! { <a class="chip" href=link("/for-you/hidden", &[("kind", kind)]) aria-current=move || (ignored.get() == its).then_some("page")>{label}</a> }
    };
    view! {
        <Heading text=t.hidden_films />
        <div class="people chips">{tab(("", t.not_interested))}{tab(("ignored", t.ignored_films))}</div>
        {loaded(films, show)}
    }
}
