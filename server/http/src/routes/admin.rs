//! What only an admin may do.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Account, Amount, GiftCode, RoleChange};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(grant_credit))
        .routes(routes!(set_role))
        .routes(routes!(issue_gift_code))
}

/// Add to an account's credit
#[utoipa::path(
    post, path = "/admin/accounts/{username}/credit", tag = "admin",
    request_body = Amount,
    responses((status = OK, body = Account)),
)]
async fn grant_credit(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
    Body(amount): Body<Amount>,
) -> Reply<Json<Account>> {
    Ok(Json(shop.grant_credit(&username, amount.cents).await?))
}

/// Change an account's role
#[utoipa::path(
    put, path = "/admin/accounts/{username}/role", tag = "admin",
    request_body = RoleChange,
    responses((status = OK, body = Account)),
)]
async fn set_role(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
    Body(change): Body<RoleChange>,
) -> Reply<Json<Account>> {
    Ok(Json(shop.set_role(&username, change.role).await?))
}

/// Issue a gift code, which is shown this once
#[utoipa::path(
    post, path = "/admin/gift-codes", tag = "admin",
    request_body = Amount,
    responses((status = CREATED, body = GiftCode)),
)]
async fn issue_gift_code(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(amount): Body<Amount>,
) -> Reply<(StatusCode, Json<GiftCode>)> {
    Ok((StatusCode::CREATED, Json(shop.issue_gift_code(&admin.account.id, amount.cents).await?)))
}
