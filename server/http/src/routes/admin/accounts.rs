//! Accounts, credit and the dashboard.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{
    Account, Amount, Credentials, Dashboard, FilmId, GiftCode, Invitation, ListedAccount, Lookup,
    Page, PageQuery, Period, Placing, Ripples, RoleChange, ShopperView,
};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path, Query},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_dashboard))
        .routes(routes!(list_accounts, invite))
        .routes(routes!(see_as, remove_account))
        .routes(routes!(get_placing))
        .routes(routes!(get_ripples))
        .routes(routes!(reset_password))
        .routes(routes!(grant_credit))
        .routes(routes!(deduct_credit))
        .routes(routes!(set_role))
        .routes(routes!(issue_gift_code))
}

/// Sales, sign-ups, ratings, and what came of each model's picks
#[utoipa::path(
    get, path = "/admin/dashboard", tag = "admin: accounts",
    params(Period),
    responses((status = OK, body = Dashboard)),
)]
async fn get_dashboard(
    State(shop): State<Shop>,
    _: Admin,
    Query(period): Query<Period>,
) -> Reply<Json<Dashboard>> {
    Ok(Json(shop.dashboard(period).await?))
}

/// Accounts whose names hold `q`
#[utoipa::path(
    get, path = "/admin/accounts", tag = "admin: accounts",
    params(Lookup, PageQuery),
    responses((status = OK, body = Page<ListedAccount>)),
)]
async fn list_accounts(
    State(shop): State<Shop>,
    _: Admin,
    Query(lookup): Query<Lookup>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<ListedAccount>>> {
    Ok(Json(shop.accounts(&lookup, &page).await?))
}

/// Add an account. Its password is shown this once, and signs in once
#[utoipa::path(
    post, path = "/admin/accounts", tag = "admin: accounts",
    request_body = Invitation,
    responses((status = CREATED, body = Credentials)),
)]
async fn invite(
    State(shop): State<Shop>,
    _: Admin,
    Body(invitation): Body<Invitation>,
) -> Reply<(StatusCode, Json<Credentials>)> {
    Ok((StatusCode::CREATED, Json(shop.invite(invitation).await?)))
}

/// An account, with its seeds, list, scores and reasons
#[utoipa::path(
    get, path = "/admin/accounts/{username}", tag = "admin: accounts",
    responses((status = OK, body = ShopperView)),
)]
async fn see_as(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
) -> Reply<Json<ShopperView>> {
    Ok(Json(shop.see_as(&username).await?))
}

/// Delete an account. Its orders and ledger stay, without its name
#[utoipa::path(
    delete, path = "/admin/accounts/{username}", tag = "admin: accounts",
    responses((status = NO_CONTENT)),
)]
async fn remove_account(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
) -> Reply<StatusCode> {
    shop.remove_account(&username).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Where a film stands in an account's list, or why it is missing
#[utoipa::path(
    get, path = "/admin/accounts/{username}/films/{id}", tag = "admin: accounts",
    responses((status = OK, body = Placing)),
)]
async fn get_placing(
    State(shop): State<Shop>,
    _: Admin,
    Path((username, id)): Path<(String, FilmId)>,
) -> Reply<Json<Placing>> {
    Ok(Json(shop.placing(&username, &id).await?))
}

/// An account's ripple sets, hop by hop
#[utoipa::path(
    get, path = "/admin/accounts/{username}/ripples", tag = "admin: accounts",
    responses((status = OK, body = Ripples)),
)]
async fn get_ripples(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
) -> Reply<Json<Ripples>> {
    Ok(Json(shop.ripples_of(&username).await?))
}

/// Sign an account out everywhere, and give it a password that signs in once
#[utoipa::path(
    post, path = "/admin/accounts/{username}/password-reset", tag = "admin: accounts",
    responses((status = OK, body = Credentials)),
)]
async fn reset_password(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(username): Path<String>,
) -> Reply<Json<Credentials>> {
    Ok(Json(shop.reset_password(&admin.account, &username).await?))
}

/// Add to an account's credit
#[utoipa::path(
    post, path = "/admin/accounts/{username}/credit", tag = "admin: accounts",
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

/// Take back credit that has not been spent
#[utoipa::path(
    post, path = "/admin/accounts/{username}/deductions", tag = "admin: accounts",
    request_body = Amount,
    responses((status = OK, body = Account)),
)]
async fn deduct_credit(
    State(shop): State<Shop>,
    _: Admin,
    Path(username): Path<String>,
    Body(amount): Body<Amount>,
) -> Reply<Json<Account>> {
    Ok(Json(shop.deduct_credit(&username, amount.cents).await?))
}

/// Change an account's role
#[utoipa::path(
    put, path = "/admin/accounts/{username}/role", tag = "admin: accounts",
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
    post, path = "/admin/gift-codes", tag = "admin: accounts",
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
