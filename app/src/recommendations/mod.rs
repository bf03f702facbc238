//! "For you", and the shopper's say in it.

mod card;
mod hidden;
mod starters;
mod why;

use leptos::prelude::*;
use reelgraph_api::{List, ListQuery, Page, Recommendation, Source, Tuning};

pub use self::{
    card::recommendation_card, hidden::HiddenPage, starters::StartersPage, why::WhyDialog,
};
use crate::{
    history::History,
    language::texts,
    loading::{fetch, loaded, use_page},
    location::{link, use_parameter},
    session::Visit,
    shelves::grid_or_empty,
    widgets::{Heading, Setting},
};

pub fn list_link(list: List) -> String {
    link("/for-you", &[("list", if list == List::Ripples { "ripples" } else { "" })])
}

/// Whether the list owes nothing to the shopper's own films.
fn is_impersonal(picks: &[Recommendation]) -> bool {
    picks.iter().all(|pick| matches!(pick.reason.source, Source::Popular | Source::Catalogue))
}

/// Asks a shopper whose list is not yet their own to pick some films.
pub fn invitation(picks: &[Recommendation]) -> impl IntoView + use<> {
    let t = texts();
    (!picks.is_empty() && is_impersonal(picks)).then(|| {
        view! {
            <div class="callout invitation">
                <p>{t.pick_invitation}</p>
                <a class="button primary" href="/for-you/start">{t.pick_favourites}</a>
            </div>
        }
    })
}

#[component]
pub fn ForYouPage() -> impl IntoView {
    let (t, page, asked) = (texts(), use_page(), use_parameter("list"));
    let list = Memo::new(move |_| {
        if asked.get().as_deref() == Some("ripples") { List::Ripples } else { List::ForYou }
    });
    let picks = fetch(
        move || (list.get(), page()),
        |client, (list, page)| async move {
            client.recommendations(ListQuery { list: Some(list) }, &page).await
        },
    );
    let history = History::get();
    // A later page belongs to the list as it was, so a change leads back to the first.
    let reload = Callback::new(move |()| match untrack(page).cursor {
        Some(_) => history.go(&list_link(list.get_untracked())),
        None => picks.refetch(),
    });
    let show = move |page: Page<Recommendation>| {
        let (invitation, list) =
            (page.previous.is_none().then(|| invitation(&page.items)), list.get_untracked());
        let empty = if list == List::Ripples { t.ripples_empty } else { t.for_you_empty };
        let impersonal = is_impersonal(&page.items);
        let grid = grid_or_empty(page, empty, |pick| recommendation_card(list, pick));
        view! { <div class:impersonal=impersonal>{invitation}{grid}</div> }
    };
    let tab = move |(its, label): (List, &'static str)| {
        view! { <a class="chip" href=list_link(its) aria-current=move || (list.get() == its).then_some("page")>{label}</a> }
    };
    let dialog = view! { <WhyDialog reload /> }.into_any();
    view! {
        <Heading text=t.for_you />
        <div class="filters">
            <div class="chips">
                {[(List::ForYou, t.best_matches), (List::Ripples, t.ripples)].into_iter().map(tab).collect_view()}
                <a class="chip" href="/for-you/hidden">{t.hidden_films}</a>
            </div>
            <Discovery reload />
        </div>
        {loaded(picks, show)}
        {dialog}
    }
}

#[component]
fn Discovery(reload: Callback<()>) -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let tuning = fetch(|| (), |client, ()| async move { client.tuning().await });
    let slider = move |tuning: Tuning| {
        let discovery = Setting::new(tuning.discovery, move |client, discovery| async move {
            client.tune(Tuning { discovery }).await.map(|()| _ = reload.try_run(()))
        });
        view! {
            <span aria-hidden="true">{t.familiar}</span>
            <input
                type="range"
                min="-2"
                max="2"
                value=tuning.discovery
                prop:value=move || discovery.get()
                aria-label=t.familiar_to_obscure
                disabled=move || visit.is_waiting()
                on:change:target=move |event| discovery.set(event.target().value().parse().unwrap_or(0))
            />
            <span aria-hidden="true">{t.obscure}</span>
        }
    };
    view! {
        <div class="discovery">
            <Transition>{move || Suspend::new(async move { tuning.await.ok().map(slider) })}</Transition>
        </div>
    }
}
