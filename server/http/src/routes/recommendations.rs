//! The caller's recommendations, and their say in them.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Film, FilmId, ListQuery, Mark, Page, PageQuery, Recommendation, Tuning, Why};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use crate::{
    caller::Shopper,
    failure::Reply,
    input::{Body, Path, Query},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_recommendations))
        .routes(routes!(explain))
        .routes(routes!(list_starters))
        .routes(routes!(get_tuning, tune))
        .routes(routes!(list_dismissed))
        .routes(routes!(add_to_dismissed, remove_from_dismissed))
        .routes(routes!(list_ignored))
        .routes(routes!(add_to_ignored, remove_from_ignored))
}

/// Films to try, each with its reason. None is rated, owned, wishlisted or dismissed
#[utoipa::path(
    get, path = "/me/recommendations", tag = "recommendations",
    params(ListQuery, PageQuery),
    responses((status = OK, body = Page<Recommendation>)),
)]
async fn list_recommendations(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(ListQuery { list }): Query<ListQuery>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Recommendation>>> {
    Ok(Json(shop.recommendations(shopper.id(), list.unwrap_or_default(), &page).await?))
}

/// Why a film is in the list
#[utoipa::path(
    get, path = "/me/recommendations/{id}", tag = "recommendations",
    params(ListQuery),
    responses((status = OK, body = Why)),
)]
async fn explain(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
    Query(ListQuery { list }): Query<ListQuery>,
) -> Reply<Json<Why>> {
    Ok(Json(shop.why(shopper.id(), list.unwrap_or_default(), &id).await?))
}

/// Well-known films of every genre, for a new shopper to pick from
#[utoipa::path(
    get, path = "/me/starters", tag = "recommendations",
    params(PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_starters(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.starters(shopper.id(), &page).await?))
}

/// How familiar or obscure the picks are
#[utoipa::path(
    get, path = "/me/tuning", tag = "recommendations",
    responses((status = OK, body = Tuning)),
)]
async fn get_tuning(State(shop): State<Shop>, shopper: Shopper) -> Reply<Json<Tuning>> {
    Ok(Json(shop.tuning(shopper.id()).await?))
}

/// Make the picks more familiar or more obscure
#[utoipa::path(
    put, path = "/me/tuning", tag = "recommendations",
    request_body = Tuning,
    responses((status = NO_CONTENT)),
)]
async fn tune(
    State(shop): State<Shop>,
    shopper: Shopper,
    Body(tuning): Body<Tuning>,
) -> Reply<StatusCode> {
    shop.tune(shopper.id(), tuning).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The films marked "Not interested", the latest first
#[utoipa::path(
    get, path = "/me/dismissed", tag = "recommendations",
    params(PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_dismissed(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.marked(shopper.id(), Mark::Dismissed, &page).await?))
}

/// Never recommend a film
#[utoipa::path(
    put, path = "/me/dismissed/{id}", tag = "recommendations",
    responses((status = NO_CONTENT)),
)]
async fn add_to_dismissed(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Dismissed, &id, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Allow a film to be recommended again
#[utoipa::path(
    delete, path = "/me/dismissed/{id}", tag = "recommendations",
    responses((status = NO_CONTENT)),
)]
async fn remove_from_dismissed(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Dismissed, &id, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The films that recommendations do not go by, the latest first
#[utoipa::path(
    get, path = "/me/ignored", tag = "recommendations",
    params(PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_ignored(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.marked(shopper.id(), Mark::Ignored, &page).await?))
}

/// Recommend nothing because of a film
#[utoipa::path(
    put, path = "/me/ignored/{id}", tag = "recommendations",
    responses((status = NO_CONTENT)),
)]
async fn add_to_ignored(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Ignored, &id, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Let a film count again
#[utoipa::path(
    delete, path = "/me/ignored/{id}", tag = "recommendations",
    responses((status = NO_CONTENT)),
)]
async fn remove_from_ignored(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Ignored, &id, false).await?;
    Ok(StatusCode::NO_CONTENT)
}
