//! Registering and signing in: with tokens for programs, and with cookies for browsers.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use axum_extra::extract::CookieJar;
use reelgraph_api::{
    Account, Availability, Code, Credentials, Problem, Refresh, Session, SignIn, Tokens,
};
use reelgraph_shop::{Origin, Shop};
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Anyone,
    clients::ClientAddress,
    cookies,
    failure::Reply,
    input::{Body, Path},
    limits::{NameCheckTurn, PasswordTurn, SignUpTurn},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(register))
        .routes(routes!(check_username))
        .routes(routes!(get_tokens))
        .routes(routes!(refresh_tokens))
        .routes(routes!(get_session, sign_in, sign_out))
}

/// Open an account
#[utoipa::path(
    post, path = "/auth/register", tag = "auth",
    request_body = Credentials,
    responses((status = CREATED, body = Account)),
)]
async fn register(
    State(shop): State<Shop>,
    _: SignUpTurn,
    Body(credentials): Body<Credentials>,
) -> Reply<(StatusCode, Json<Account>)> {
    Ok((StatusCode::CREATED, Json(shop.register(credentials).await?)))
}

/// Whether a username is free
#[utoipa::path(
    get, path = "/auth/usernames/{username}", tag = "auth",
    responses((status = OK, body = Availability)),
)]
async fn check_username(
    State(shop): State<Shop>,
    _: NameCheckTurn,
    Path(username): Path<String>,
) -> Reply<Json<Availability>> {
    Ok(Json(Availability { available: shop.is_available(&username).await? }))
}

/// Sign in, and get tokens
#[utoipa::path(
    post, path = "/auth/token", tag = "auth",
    request_body = SignIn,
    responses((status = OK, body = Tokens)),
)]
async fn get_tokens(
    State(shop): State<Shop>,
    _: PasswordTurn,
    ClientAddress(address): ClientAddress,
    Body(given): Body<SignIn>,
) -> Reply<Json<Tokens>> {
    Ok(Json(shop.sign_in(given, Origin { address, device: None }).await?.1))
}

/// Trade a refresh token for a new pair
///
/// Sending a refresh token again ends the sign-in, once the new pair has been used and ten seconds have passed.
#[utoipa::path(
    post, path = "/auth/refresh", tag = "auth",
    request_body = Refresh,
    responses((status = OK, body = Tokens)),
)]
async fn refresh_tokens(
    State(shop): State<Shop>,
    Body(refresh): Body<Refresh>,
) -> Reply<Json<Tokens>> {
    let ended = || {
        Problem::in_field(Code::SignInNeeded, "refresh_token", "is no longer good; sign in again")
    };
    Ok(Json(shop.refresh(&refresh.refresh_token).await?.ok_or_else(ended)?.0))
}

/// Who is calling
#[utoipa::path(get, path = "/session", tag = "auth", responses((status = OK, body = Session)))]
async fn get_session(State(shop): State<Shop>, Anyone(caller): Anyone) -> Reply<Json<Session>> {
    let account = caller.map(|caller| caller.account);
    let owned = match &account {
        Some(account) => shop.owned(&account.id).await?,
        None => Vec::new(),
    };
    Ok(Json(Session { account, owned, demo: shop.is_demo(), tmdb: shop.uses_tmdb() }))
}

/// Sign in, and get cookies
#[utoipa::path(
    post, path = "/session", tag = "auth",
    request_body = SignIn,
    responses((status = OK, body = Account)),
)]
async fn sign_in(
    State(shop): State<Shop>,
    _: PasswordTurn,
    headers: HeaderMap,
    ClientAddress(address): ClientAddress,
    jar: CookieJar,
    Body(given): Body<SignIn>,
) -> Reply<(CookieJar, Json<Account>)> {
    let device = jar.get(cookies::DEVICE).map(|cookie| cookie.value());
    let (account, tokens) = shop.sign_in(given, Origin { address, device }).await?;
    let device = shop.device_token(&account)?.map(|token| cookies::device(token, &headers));
    Ok((
        device.into_iter().fold(cookies::holding(Some(tokens), &headers), CookieJar::add),
        Json(account),
    ))
}

/// Sign out, whether in by cookie or by token
#[utoipa::path(delete, path = "/session", tag = "auth", responses((status = NO_CONTENT)))]
async fn sign_out(
    State(shop): State<Shop>,
    Anyone(caller): Anyone,
    headers: HeaderMap,
) -> Reply<(CookieJar, StatusCode)> {
    if let Some(caller) = caller {
        shop.sign_out(&caller).await?;
    }
    Ok((cookies::holding(None, &headers), StatusCode::NO_CONTENT))
}
