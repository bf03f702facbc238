//! The caller's ratings and wishlist.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Film, FilmId, Mark, Page, PageQuery, Rate, RatedFilm, RatingsQuery, Standing};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Shopper,
    failure::Reply,
    input::{Body, Path, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_standing))
        .routes(routes!(list_ratings))
        .routes(routes!(rate, remove_rating))
        .routes(routes!(list_wishlist))
        .routes(routes!(add_wish, remove_wish))
}

/// Whether a film is rated, wishlisted or owned
#[utoipa::path(
    get, path = "/me/films/{id}", tag = "shelves",
    responses((status = OK, body = Standing)),
)]
async fn get_standing(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<Json<Standing>> {
    Ok(Json(shop.standing(shopper.id(), &id).await?))
}

/// Ratings
#[utoipa::path(
    get, path = "/me/ratings", tag = "shelves",
    params(RatingsQuery, PageQuery),
    responses((status = OK, body = Page<RatedFilm>)),
)]
async fn list_ratings(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(order): Query<RatingsQuery>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<RatedFilm>>> {
    Ok(Json(shop.ratings(shopper.id(), order.sort.unwrap_or_default(), &page).await?))
}

/// Rate a film, or change its rating
#[utoipa::path(
    put, path = "/me/ratings/{id}", tag = "shelves",
    request_body = Rate,
    responses((status = NO_CONTENT)),
)]
async fn rate(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
    Body(rate): Body<Rate>,
) -> Reply<StatusCode> {
    shop.rate(shopper.id().clone(), id, Some(rate.stars)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove a rating
#[utoipa::path(
    delete, path = "/me/ratings/{id}", tag = "shelves",
    responses((status = NO_CONTENT)),
)]
async fn remove_rating(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.rate(shopper.id().clone(), id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The wishlist, the latest first
#[utoipa::path(
    get, path = "/me/wishlist", tag = "shelves",
    params(PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_wishlist(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.marked(shopper.id(), Mark::Wish, &page).await?))
}

/// Put a film on the wishlist
#[utoipa::path(put, path = "/me/wishlist/{id}", tag = "shelves", responses((status = NO_CONTENT)))]
async fn add_wish(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Wish, &id, true).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Take a film off the wishlist
#[utoipa::path(
    delete, path = "/me/wishlist/{id}", tag = "shelves",
    responses((status = NO_CONTENT)),
)]
async fn remove_wish(
    State(shop): State<Shop>,
    shopper: Shopper,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.mark(shopper.id(), Mark::Wish, &id, false).await?;
    Ok(StatusCode::NO_CONTENT)
}
