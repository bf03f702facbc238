//! The caller's purchases and credit.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Amount, Film, GiftCode, LedgerEntry, Order, Page, PageQuery, Purchase};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Shopper,
    failure::Reply,
    input::{Body, Query},
    limits::GiftCodeTurn,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_orders, buy))
        .routes(routes!(list_library))
        .routes(routes!(list_ledger))
        .routes(routes!(redeem_gift_code))
}

/// Receipts, the latest first
#[utoipa::path(
    get, path = "/me/orders", tag = "orders",
    params(PageQuery),
    responses((status = OK, body = Page<Order>)),
)]
async fn list_orders(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Order>>> {
    Ok(Json(shop.orders(shopper.id(), &page).await?))
}

/// Buy a film at the price shown
///
/// Safe to repeat. Any other price is refused with 409, and too little credit with 402.
#[utoipa::path(post, path = "/me/orders", tag = "orders", request_body = Purchase, responses(
    (status = CREATED, body = Order, description = "Charged"),
    (status = OK, body = Order, description = "Owned already: the first receipt, and no charge"),
))]
async fn buy(
    State(shop): State<Shop>,
    shopper: Shopper,
    Body(purchase): Body<Purchase>,
) -> Reply<(StatusCode, Json<Order>)> {
    let (order, charged) = shop.buy(shopper.id(), purchase).await?;
    Ok((if charged { StatusCode::CREATED } else { StatusCode::OK }, Json(order)))
}

/// The films owned, the latest first
#[utoipa::path(
    get, path = "/me/library", tag = "orders",
    params(PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_library(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.library(shopper.id(), &page).await?))
}

/// Every movement of credit, the latest first
#[utoipa::path(
    get, path = "/me/ledger", tag = "orders",
    params(PageQuery),
    responses((status = OK, body = Page<LedgerEntry>)),
)]
async fn list_ledger(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<LedgerEntry>>> {
    Ok(Json(shop.ledger(shopper.id(), &page).await?))
}

/// Turn a gift code into credit
#[utoipa::path(
    post, path = "/me/gift-codes", tag = "orders",
    request_body = GiftCode,
    responses((status = OK, body = Amount)),
)]
async fn redeem_gift_code(
    State(shop): State<Shop>,
    shopper: Shopper,
    _: GiftCodeTurn,
    Body(gift): Body<GiftCode>,
) -> Reply<Json<Amount>> {
    Ok(Json(Amount { cents: shop.redeem_gift_code(shopper.id(), &gift.code).await? }))
}
