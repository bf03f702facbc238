//! The caller's own account.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header::CONTENT_DISPOSITION},
    response::IntoResponse,
};
use axum_extra::extract::CookieJar;
use reelgraph_api::{
    Account, AccountDeletion, Export, PasswordChange, PasswordProof, TotpCode, TotpSetup, TotpState,
};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{caller::Shopper, cookies, failure::Reply, input::Body, limits::PasswordTurn};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_account, delete_account))
        .routes(routes!(change_password))
        .routes(routes!(get_totp, begin_totp, enable_totp, disable_totp))
        .routes(routes!(export_data))
}

/// The account
#[utoipa::path(get, path = "/me", tag = "account", responses((status = OK, body = Account)))]
async fn get_account(Shopper(caller): Shopper) -> Json<Account> {
    Json(caller.account)
}

/// Delete the account. Its orders and ledger stay, without its name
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

/// Whether signing in takes a one-time code
#[utoipa::path(get, path = "/me/totp", tag = "account", responses((status = OK, body = TotpState)))]
async fn get_totp(State(shop): State<Shop>, Shopper(caller): Shopper) -> Reply<Json<TotpState>> {
    Ok(Json(shop.totp_state(&caller.account).await?))
}

/// Get a secret for an authenticator app
#[utoipa::path(
    post, path = "/me/totp", tag = "account",
    request_body = PasswordProof,
    responses((status = OK, body = TotpSetup)),
)]
async fn begin_totp(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
    _: PasswordTurn,
    Body(proof): Body<PasswordProof>,
) -> Reply<Json<TotpSetup>> {
    Ok(Json(shop.begin_totp(&caller.account, &proof.password).await?))
}

/// Turn one-time codes on with a first one, and end every other sign-in
#[utoipa::path(
    put, path = "/me/totp", tag = "account",
    request_body = TotpCode,
    responses((status = NO_CONTENT)),
)]
async fn enable_totp(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
    _: PasswordTurn,
    Body(first): Body<TotpCode>,
) -> Reply<StatusCode> {
    shop.enable_totp(&caller, &first.code).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Turn one-time codes off
#[utoipa::path(
    delete, path = "/me/totp", tag = "account",
    request_body = PasswordProof,
    responses((status = NO_CONTENT)),
)]
async fn disable_totp(
    State(shop): State<Shop>,
    Shopper(caller): Shopper,
    _: PasswordTurn,
    Body(proof): Body<PasswordProof>,
) -> Reply<StatusCode> {
    shop.disable_totp(&caller.account, &proof.password).await?;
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
