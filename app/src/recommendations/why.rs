//! "Why this?": a small picture of the ripples from a shopper's films to a recommended one.

use leptos::{html, prelude::*, task::spawn_local};
use reelgraph_api::{ListQuery, Mark, Source, Thread, Why};

use super::card::use_mark;
use crate::{
    language::{fill, texts},
    location::{film_link, node_link},
    session::Visit,
    widgets::Poster,
};

/// `reload` is called on closing, if the shopper has set a film aside meanwhile.
#[component]
pub fn WhyDialog(reload: Callback<()>) -> impl IntoView {
    let (t, visit, dialog) = (texts(), Visit::get(), NodeRef::<html::Dialog>::new());
    let (shown, changed) = (RwSignal::new(None::<Why>), RwSignal::new(false));
    let explain = move |asked: &Option<_>, _: Option<&_>, _| {
        let Some((list, film)) = asked.clone() else { return };
        spawn_local(async move {
            match visit.client().why(ListQuery { list: Some(list) }, &film).await {
                Ok(why) => {
                    shown.try_set(Some(why));
                    _ = dialog.try_get_untracked().flatten().map(|dialog| dialog.show_modal());
                }
                Err(problem) if problem.status == 404 => _ = reload.try_run(()),
                Err(problem) => visit.complain(t, &problem),
            }
        });
    };
    Effect::watch(move || visit.explaining.get(), explain, false);
    let closed = move |_| {
        if std::mem::take(&mut *changed.write()) {
            reload.run(());
        }
    };
    view! {
        <dialog class="why" aria-label=t.why_this node_ref=dialog on:close=closed>
            {move || shown.get().map(|why| untrack(|| explanation(why, changed)))}
            <form method="dialog" class="buttons">
                <button class="button">{t.close}</button>
            </form>
        </dialog>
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
    let picture = (!why.threads.is_empty()).then(|| {
        view! {
            <div class="ripples">
                {lines(&why.threads)}
                <ul>{why.threads.iter().cloned().map(|thread| row(thread, changed)).collect_view()}</ul>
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

fn row(thread: Thread, changed: RwSignal<bool>) -> AnyView {
    let (t, title) = (texts(), thread.liked.title.clone());
    let (ignored, toggle) = use_mark(Mark::Ignored, thread.liked.id.clone(), false);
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
        toggle.run(());
    };
    view! {
        <li class:ignored=ignored>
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
