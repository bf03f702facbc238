//! Confirms a purchase.

use leptos::{html, prelude::*, task::spawn_local};
use reelgraph_api::{Cents, Code, Film, Purchase, Standing};

use crate::{
    language::{fill, texts},
    session::Visit,
    widgets::Poster,
};

#[component]
pub fn PurchaseDialog(
    film: Film,
    dialog: NodeRef<html::Dialog>,
    price: RwSignal<Cents>,
    standing: RwSignal<Standing>,
) -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let (busy, error) = (RwSignal::new(false), RwSignal::new(None));
    let credit =
        move || visit.account.read().as_ref().map_or(Cents(0), |account| account.credit_cents);
    let left = move || Cents(credit().0 - price.get().0);
    let close = move || _ = dialog.try_get_untracked().flatten().map(|dialog| dialog.close());

    let (id, title) = (film.id, film.title.clone());
    let confirm = move |_| {
        let (purchase, title) =
            (Purchase { film_id: id.clone(), price_cents: price.get() }, title.clone());
        busy.set(true);
        error.set(None);
        spawn_local(async move {
            let client = visit.client();
            match client.buy(&purchase).await {
                Ok(_) => {
                    let owned = Standing {
                        owned: true,
                        stars: standing.try_get_untracked().and_then(|old| old.stars),
                        ..Standing::default()
                    };
                    standing.try_set(client.standing(&purchase.film_id).await.unwrap_or(owned));
                    visit.notice.set(Some(fill(t.bought, &[&title])));
                    close();
                }
                Err(problem) => {
                    // The new price is shown, and nothing is charged until it is confirmed.
                    if problem.code == Code::PriceChanged
                        && let Ok(details) = client.film(&purchase.film_id).await
                    {
                        price.try_set(details.film.price_cents);
                    }
                    error.try_set(Some(t.problem(&problem)));
                }
            }
            visit.refresh();
            busy.try_set(false);
        });
    };

    let line = |label: &'static str, amount: Signal<Cents>| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{move || amount.get().to_string()}</dd>
            </div>
        }
    };
    let short = move || {
        (left() < Cents(0)).then(|| {
            view! {
                <p class="hint">
                    {t.not_enough_credit}" "<a href="/account">{t.redeem_gift_code}</a>
                </p>
            }
        })
    };
    view! {
        <dialog class="purchase" aria-labelledby="purchase-title" node_ref=dialog>
            <Poster url=film.poster_url />
            <div>
                <h2 id="purchase-title">{fill(t.buy_title, &[&film.title])}</h2>
                <dl>
                    {line(t.your_credit, Signal::derive(credit))}
                    {line(t.price, price.into())}
                    {line(t.credit_after, Signal::derive(left))}
                </dl>
                {short}
                <p class="error" role="alert">{error}</p>
            </div>
            <div class="buttons">
                <button class="button" on:click=move |_| close()>{t.cancel}</button>
                <button class="button primary" disabled=move || busy.get() || left().0.is_negative() on:click=confirm>
                    {move || fill(t.pay, &[&price.get()])}
                </button>
            </div>
        </dialog>
    }
}
