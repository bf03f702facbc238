//! Receipts.

use leptos::prelude::*;
use reelgraph_api::{Order, Page};

use super::nothing_yet;
use crate::{
    language::texts,
    loading::{fetch, loaded, use_page},
    location::film_link,
    widgets::{Heading, date, table},
};

#[component]
pub fn OrdersPage() -> impl IntoView {
    let t = texts();
    let orders = fetch(use_page(), |client, page| async move { client.orders(&page).await });
    let cells = |order: Order| {
        let film = view! {
            <a href=film_link(&order.film_id)>{order.title}</a>
            <small>{order.id.to_uppercase()}</small>
        };
        [date(order.ordered_at), film.into_any(), order.price_cents.to_string().into_any()]
    };
    let show = move |page: Page<Order>| match page.total {
        0 => nothing_yet(t.orders_empty),
        _ => table([t.date, t.film_and_receipt, t.paid], page, cells),
    };
    (view! { <Heading text=t.orders /> }, loaded(orders, show))
}
