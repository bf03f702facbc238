//! Confirms a purchase.

use leptos::prelude::*;
use reelgraph_api::{Cents, Code, Film, Purchase};

use crate::{
    language::{fill, texts},
    session::Visit,
    widgets::{Dialog, Poster, Task},
};

#[component]
pub fn PurchaseDialog(
    film: Film,
    open: RwSignal<bool>,
    price: RwSignal<Cents>,
    ownership: RwSignal<(bool, Option<String>)>,
) -> impl IntoView {
    let (t, visit, task) = (texts(), Visit::get(), Task::new());
    let credit =
        move || visit.account.read().as_ref().map_or(Cents(0), |account| account.credit_cents);
    let left = move || Cents(credit().0 - price.get().0);
    Effect::watch(move || open.get(), move |_, _, _| task.clear(), false);

    let (id, title) = (film.id, film.title.clone());
    let confirm = move |_| {
        let (purchase, title) =
            (Purchase { film_id: id.clone(), price_cents: price.get() }, title.clone());
        task.run(|client| async move {
            let paid = client.buy(&purchase).await;
            // The new price is shown, and nothing is charged until it is confirmed.
            if paid.as_ref().is_err_and(|problem| problem.code == Code::PriceChanged) {
                price.set(client.film(&purchase.film_id).await?.film.price_cents);
            }
            // Even with no answer it may have gone through.
            let standing = client.standing(&purchase.film_id).await.unwrap_or_default();
            visit.refresh();
            if !standing.owned {
                paid?;
            }
            ownership.set((true, standing.watch_url));
            visit.notice.set(Some(fill(t.bought, &[&title])));
            open.set(false);
            Ok(String::new())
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
    let heading = fill(t.buy_title, &[&film.title]);
    view! {
        <Dialog class="purchase" label=heading.clone() open>
            <Poster url=film.poster_url />
            <div>
                <h2>{heading}</h2>
                <dl>
                    {line(t.your_credit, Signal::derive(credit))}
                    {line(t.price, price.into())}
                    {line(t.credit_after, Signal::derive(left))}
                </dl>
                {short}
                {task.error()}
            </div>
            <div class="buttons">
                <button class="button" on:click=move |_| open.set(false)>{t.cancel}</button>
                <button class="button primary" aria-busy=move || task.is_busy().to_string() disabled=move || left().0.is_negative() on:click=confirm>
                    {move || fill(t.pay, &[&price.get()])}
                </button>
            </div>
        </Dialog>
    }
}
