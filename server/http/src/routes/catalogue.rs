//! Browsing and search.

use axum::{Json, extract::State};
use reelgraph_api::{
    Facets, Film, FilmDetails, FilmId, FilmQuery, Home, NodeDetails, NodeId, Page, PageQuery,
    SearchQuery, SearchResults,
};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Anyone,
    failure::Reply,
    input::{Path, Query},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_home))
        .routes(routes!(list_films))
        .routes(routes!(get_film))
        .routes(routes!(get_facets))
        .routes(routes!(get_node))
        .routes(routes!(search))
}

/// The home page's rows
#[utoipa::path(get, path = "/home", tag = "catalogue", responses((status = OK, body = Home)))]
async fn get_home(State(shop): State<Shop>, Anyone(caller): Anyone) -> Reply<Json<Home>> {
    Ok(Json(shop.home(caller.as_ref().map(|caller| &caller.account.id)).await?))
}

/// Films, filtered and sorted
#[utoipa::path(
    get, path = "/films", tag = "catalogue",
    params(FilmQuery, PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_films(
    State(shop): State<Shop>,
    Query(filter): Query<FilmQuery>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.films(&filter, &page)?))
}

/// One film, with its credits and similar films
#[utoipa::path(
    get, path = "/films/{id}", tag = "catalogue",
    responses((status = OK, body = FilmDetails)),
)]
async fn get_film(State(shop): State<Shop>, Path(id): Path<FilmId>) -> Reply<Json<FilmDetails>> {
    Ok(Json(shop.film(&id)?))
}

/// The genres, countries and decades that films can be filtered by
#[utoipa::path(get, path = "/facets", tag = "catalogue", responses((status = OK, body = Facets)))]
async fn get_facets(State(shop): State<Shop>) -> Json<Facets> {
    Json(shop.facets())
}

/// A person, genre, studio or other node
#[utoipa::path(
    get, path = "/nodes/{id}", tag = "catalogue",
    responses((status = OK, body = NodeDetails)),
)]
async fn get_node(State(shop): State<Shop>, Path(id): Path<NodeId>) -> Reply<Json<NodeDetails>> {
    Ok(Json(shop.node(&id)?))
}

/// Films and people, the best match first
#[utoipa::path(
    get, path = "/search", tag = "catalogue",
    params(SearchQuery, PageQuery),
    responses((status = OK, body = SearchResults)),
)]
async fn search(
    State(shop): State<Shop>,
    Query(search): Query<SearchQuery>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<SearchResults>> {
    Ok(Json(shop.search(&search.q, &page)?))
}
