//! Buying, wishlisting and rating a film.

use std::sync::Arc;

use futures::lock::Mutex;
use leptos::{html, prelude::*, task::spawn_local};
use leptos_router::hooks::use_navigate;
use reelgraph_api::{Client, Film, FilmId, Mark, Problem, Standing, Stars};

use super::{
    purchase::PurchaseDialog,
    rating::{Histogram, StarPicker},
};
use crate::{
    intent::Intent,
    language::{fill, texts},
    location::film_link,
    recommendations::use_mark,
    session::{Visit, sign_in_link},
    widgets::Icon,
};

#[component]
pub fn Actions(
    film: Film,
    standing: Standing,
    trailer_url: Option<String>,
    histogram: Vec<u32>,
) -> impl IntoView {
    let (t, visit, navigate) = (texts(), Visit::get(), use_navigate());
    let (id, dialog, price) = (
        StoredValue::new(film.id.clone()),
        NodeRef::<html::Dialog>::new(),
        RwSignal::new(film.price_cents),
    );
    let (first_stars, withdrawn) = (standing.stars, film.withdrawn);
    let [ignored, dismissed] =
        [(Mark::Ignored, standing.ignored), (Mark::Dismissed, standing.dismissed)]
            .map(|(mark, marked)| use_mark(mark, film.id.clone(), marked));
    let saver = Saver::new(film.id.clone(), standing);
    let standing = RwSignal::from(saver.shown.clone());

    let act = Callback::new(move |intent: Intent| {
        if !visit.signed_in.get_untracked() {
            intent.keep(&id.get_value());
            return navigate(&sign_in_link(&film_link(&id.get_value())), Default::default());
        }
        match intent {
            Intent::Rate(stars) => standing.write().stars = stars,
            Intent::Wish(wanted) => standing.write().wishlisted = wanted,
            Intent::Buy if standing.read_untracked().owned => return,
            Intent::Buy => {
                visit.refresh();
                _ = dialog.get_untracked().map(|dialog| dialog.show_modal());
                return;
            }
        }
        let saver = saver.clone();
        spawn_local(async move {
            if let Err(problem) = saver.save(&visit.client()).await {
                visit.complain(t, &problem);
            }
        });
    });
    // Finishes what was pressed before signing in, once the dialog is on the page to be opened.
    Effect::new(move || {
        if dialog.get().is_some()
            && visit.signed_in.get_untracked()
            && let Some(intent) = Intent::take(&id.get_value())
        {
            request_animation_frame(move || _ = act.try_run(intent));
        }
    });

    let stars = Signal::derive(move || standing.read().stars);
    let counts = Signal::derive(move || {
        let own = |stars: Option<_>, place| u32::from(stars == Stars::from_halves(place));
        histogram
            .iter()
            .zip(1..)
            .map(|(count, place)| {
                (count + own(stars.get(), place)).saturating_sub(own(first_stars, place))
            })
            .collect()
    });
    let (waiting, wishlisted) = (move || visit.is_waiting(), move || standing.read().wishlisted);
    let ownership =
        Memo::new(move |_| standing.with(|standing| (standing.owned, standing.watch_url.clone())));
    let buttons = move || {
        match ownership.get() {
        (true, Some(url)) => view! {
            <a class="button primary" href=url rel="external noreferrer">{Icon::Play.view()}{t.watch}</a>
        }
        .into_any(),
        (true, None) => view! {
            <a class="button" href="/library">{Icon::Library.view()}{t.in_library}</a>
        }
        .into_any(),
        (false, _) if withdrawn => view! { <p class="callout">{t.withdrawn}</p> }.into_any(),
        (false, _) => view! {
            <button class="button primary" disabled=waiting on:click=move |_| act.run(Intent::Buy)>
                {move || fill(t.buy_for, &[&price.get()])}
            </button>
            <button
                class="button"
                aria-pressed=move || wishlisted().to_string()
                disabled=waiting
                on:click=move |_| act.run(Intent::Wish(!wishlisted()))
            >
                {Icon::Bookmark.view()}{t.wishlist}
            </button>
        }
        .into_any(),
    }
    };
    let trailer = trailer_url.map(|url| {
        view! {
            <a class="button" href=url target="_blank" rel="external noreferrer">
                {Icon::Play.view()}{t.trailer}
            </a>
        }
    });
    let counts_for_taste =
        Memo::new(move |_| standing.with(|own| own.stars.is_some() || own.wishlisted || own.owned));
    let say = move || {
        let ((marked, toggle), label) = if counts_for_taste.get() {
            (ignored, t.ignore_this)
        } else {
            (dismissed, t.dismiss_this)
        };
        visit.signed_in.get().then(|| {
            view! {
                <label class="check">
                    <input type="checkbox" checked=marked prop:checked=marked disabled=waiting on:change=move |_| toggle.run(()) />
                    {label}
                </label>
            }
        })
    };
    view! {
        <div class="buttons">{buttons}{trailer}</div>
        <div class="ratings">
            <StarPicker stars choose=Callback::new(move |stars| act.run(Intent::Rate(stars))) />
            <Histogram counts />
        </div>
        {say}
        <PurchaseDialog film dialog price standing />
    }
}

/// Shows a change at once and sends it afterwards, one call at a time, so that quick changes
/// cannot arrive out of order. It outlives the page, so leaving loses nothing.
#[derive(Clone)]
struct Saver {
    film: FilmId,
    shown: ArcRwSignal<Standing>,
    /// What the server has. Whoever is sending holds it.
    saved: Arc<Mutex<Standing>>,
}

impl Saver {
    fn new(film: FilmId, standing: Standing) -> Self {
        Self { film, shown: ArcRwSignal::new(standing.clone()), saved: Arc::new(standing.into()) }
    }

    /// On failure the page goes back to what the server has.
    async fn save(&self, client: &Client) -> Result<(), Problem> {
        let (mut saved, wanted) = (self.saved.lock().await, self.shown.get_untracked());
        let send = async {
            if wanted.stars != saved.stars {
                client.rate(&self.film, wanted.stars).await?;
                saved.stars = wanted.stars;
            }
            if wanted.wishlisted != saved.wishlisted {
                client.mark(Mark::Wish, &self.film, wanted.wishlisted).await?;
                saved.wishlisted = wanted.wishlisted;
            }
            Ok(())
        };
        send.await.inspect_err(|_| {
            self.shown
                .update(|shown| (shown.stars, shown.wishlisted) = (saved.stars, saved.wishlisted))
        })
    }
}
