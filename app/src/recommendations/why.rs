//! "Why this?": a small picture of the ripples from a shopper's films to a recommended one.

use std::collections::HashMap;

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Code, ListQuery, Mark, Recommendation, Source, Thread, Why};

use crate::{
    language::{fill, texts},
    location::{film_link, node_link, use_here},
    session::Visit,
    widgets::{Dialog, Poster, Setting},
};

/// `reload` is called on closing, if the shopper has set a film aside meanwhile.
#[component]
pub fn WhyDialog(reload: Callback<()>) -> impl IntoView {
    let (t, visit, open, here) = (texts(), Visit::get(), RwSignal::new(false), use_here());
    let (shown, changed) = (RwSignal::new(None::<Why>), RwSignal::new(false));
    let explain = move |asked: &Option<(_, Recommendation)>, _: Option<&_>, _| {
        let Some((list, pick)) = asked.clone() else { return };
        let asked_at = here.get_untracked();
        spawn_local(async move {
            let why = match visit.client().why(ListQuery { list: Some(list) }, &pick.film.id).await
            {
                Ok(why) => why,
                // It has left the list since the page was drawn, but the card's reason held then.
                Err(problem) if problem.code == Code::NotFound => {
                    Why { film: pick.film, reason: pick.reason, threads: Vec::new() }
                }
                Err(problem) => return visit.complain(&problem),
            };
            if here.try_get_untracked() == Some(asked_at) {
                changed.set(false);
                shown.set(Some(why));
                open.set(true);
            }
        });
    };
    Effect::watch(move || visit.explaining.get(), explain, false);
    let dismissed = Callback::new(move |()| _ = changed.get_untracked().then(|| reload.run(())));
    view! {
        <Dialog class="why" label=t.why_this open dismissed>
            {move || shown.get().map(|why| untrack(|| explanation(why, changed)))}
            <form method="dialog" class="buttons">
                <button class="button">{t.close}</button>
            </form>
        </Dialog>
    }
}

fn explanation(why: Why, changed: RwSignal<bool>) -> AnyView {
    let t = texts();
    let account = match why.reason.source {
        Source::Shoppers => t.why_shoppers,
        Source::Graph => t.why_graph,
        Source::Ripple => t.why_ripple,
        Source::Model => t.why_model,
        Source::New => t.why_new,
        Source::Catalogue => t.why_catalogue,
        Source::Popular => t.why_popular,
    };
    // One film may start several threads.
    let mut marks = HashMap::new();
    let row = |thread: Thread| {
        let id = &thread.liked.id;
        let mark = marks
            .entry(id.clone())
            .or_insert_with(|| Setting::mark(Mark::Ignored, id.clone(), false));
        row(thread, *mark, changed)
    };
    let rows = why.threads.iter().cloned().map(row).collect_view();
    let picture = (!why.threads.is_empty()).then(|| {
        view! {
            <div class="ripples">
                {lines(&why.threads)}
                <ul>{rows}</ul>
                <Poster url=why.film.poster_url.clone() />
            </div>
        }
    });
    view! {
        <h2>{fill(t.why_title, &[&why.film.title])}</h2>
        <p class="reason">{t.reason(&why.reason)}</p>
        {picture}
        <p class="hint">{account}</p>
    }
    .into_any()
}

/// Drawn on a square of 100 that is stretched over the rows. A solid line is an edge of the graph.
fn lines(threads: &[Thread]) -> impl IntoView + use<> {
    let heaviest =
        threads.iter().filter_map(|thread| thread.share).fold(f32::MIN_POSITIVE, f32::max);
    let line = |(place, thread): (usize, &Thread)| {
        let y = (place * 100 + 50) / threads.len();
        let width = 1 + (3.0 * thread.share.map_or(0.3, |share| share / heaviest)) as u8;
        let (linked, reaches) = (
            thread.connection.is_some(),
            thread.connection.as_ref().is_some_and(|link| link.shared),
        );
        view! {
            <path d=format!("M30 {y}H62") stroke-width=width class:inferred=!linked />
            <path d=format!("M62 {y}C80 {y} 76 50 92 50") stroke-width=width class:inferred=!reaches />
        }
    };
    view! {
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            {threads.iter().enumerate().map(line).collect_view()}
        </svg>
    }
}

fn row(thread: Thread, ignored: Setting<bool>, changed: RwSignal<bool>) -> AnyView {
    let (t, title) = (texts(), thread.liked.title.clone());
    let link = thread.connection.map(|link| {
        let onward =
            thread.onward.map(|film| view! { <small>{format!("→ {}", film.title)}</small> });
        view! {
            <div class="node">
                <small>{t.term(&link.relation)}</small>
                <a href=node_link(&link.node)>{t.term(&link.node.name)}</a>
                {onward}
            </div>
        }
    });
    let set_aside = move |_| {
        changed.set(true);
        ignored.toggle();
    };
    view! {
        <li class:ignored=move || ignored.get()>
            <div class="node">
                <a href=film_link(&thread.liked.id)>{thread.liked.title}</a>
                <small>
                    {thread.share.map(|share| format!("{}% · ", ((share * 100.0).round() as u8).max(1)))}
                    <button
                        class="link"
                        aria-label=move || fill(if ignored.get() { t.undo_for } else { t.ignore_film }, &[&title])
                        on:click=set_aside
                    >
                        {move || if ignored.get() { t.undo } else { t.ignore }}
                    </button>
                </small>
            </div>
            {link}
        </li>
    }
    .into_any()
}
