//! The caller's own account.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header::CONTENT_DISPOSITION},
    response::IntoResponse,
};
use axum_extra::extract::CookieJar;
use reelgraph_api::{Account, AccountDeletion, Export, PasswordChange};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{caller::Shopper, cookies, failure::Reply, input::Body, limits::PasswordTurn};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_account, delete_account))
        .routes(routes!(change_password))
        .routes(routes!(export_data))
}

/// The account
#[utoipa::path(get, path = "/me", tag = "account", responses((status = OK, body = Account)))]
async fn get_account(Shopper(caller): Shopper) -> Json<Account> {
    Json(caller.account)
}

/// Delete the account and everything kept about it
#[utoipa::path(
    delete, path = "/me", tag = "account",
    request_body = AccountDeletion,
    responses((status = NO_CONTENT)),
)]
async fn delete_account(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
    _: PasswordTurn,
    headers: HeaderMap,
    Body(deletion): Body<AccountDeletion>,
) -> Reply<(CookieJar, StatusCode)> {
    shop.delete_account(caller.account, &deletion.password).await?;
    Ok((cookies::holding(None, &headers), StatusCode::NO_CONTENT))
}

/// Change the password, and end every other sign-in
#[utoipa::path(
    put, path = "/me/password", tag = "account",
    request_body = PasswordChange,
    responses((status = NO_CONTENT)),
)]
async fn change_password(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
    _: PasswordTurn,
    Body(change): Body<PasswordChange>,
) -> Reply<StatusCode> {
    shop.change_password(&caller, change).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Everything kept about the account
#[utoipa::path(get, path = "/me/export", tag = "account", responses((status = OK, body = Export)))]
async fn export_data(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
) -> Reply<impl IntoResponse> {
    let export = shop.export(caller.account).await?;
    Ok(([(CONTENT_DISPOSITION, "attachment; filename=\"reelgraph-export.json\"")], Json(export)))
}
