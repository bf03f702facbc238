//! Typed queries.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Edited, GraphQuery, NamedQuery, Notebook, QueryResult};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(run_query, cancel_query))
        .routes(routes!(commit_preview))
        .routes(routes!(get_notebook, save_query))
        .routes(routes!(forget_query))
}

/// Run a GQL or SurrealQL query. A write is only previewed
#[utoipa::path(
    post, path = "/admin/graph/query", tag = "admin: queries",
    request_body = GraphQuery,
    responses((status = OK, body = QueryResult)),
)]
async fn run_query(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(query): Body<GraphQuery>,
) -> Reply<Json<QueryResult>> {
    Ok(Json(shop.run_query(&admin.account, query).await?))
}

/// Cancel the caller's queries
#[utoipa::path(
    delete, path = "/admin/graph/query", tag = "admin: queries",
    responses((status = NO_CONTENT)),
)]
async fn cancel_query(State(shop): State<Shop>, Admin(admin): Admin) -> Reply<StatusCode> {
    shop.cancel_query(&admin.account.id);
    Ok(StatusCode::NO_CONTENT)
}

/// Make the write that was previewed
#[utoipa::path(
    post, path = "/admin/graph/previews/{id}/commit", tag = "admin: queries",
    responses((status = OK, body = Edited)),
)]
async fn commit_preview(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<String>,
) -> Reply<Json<Edited>> {
    Ok(Json(shop.commit_preview(&admin.account, id).await?))
}

/// Saved queries, and the caller's history
#[utoipa::path(
    get, path = "/admin/graph/queries", tag = "admin: queries",
    responses((status = OK, body = Notebook)),
)]
async fn get_notebook(State(shop): State<Shop>, Admin(admin): Admin) -> Reply<Json<Notebook>> {
    Ok(Json(shop.notebook(&admin.account.id).await?))
}

/// Save a query, in place of any of that name
#[utoipa::path(
    post, path = "/admin/graph/queries", tag = "admin: queries",
    request_body = NamedQuery,
    responses((status = NO_CONTENT)),
)]
async fn save_query(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(query): Body<NamedQuery>,
) -> Reply<StatusCode> {
    shop.save_query(&admin.account.id, query).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a saved query
#[utoipa::path(
    delete, path = "/admin/graph/queries/{name}", tag = "admin: queries",
    responses((status = NO_CONTENT)),
)]
async fn forget_query(
    State(shop): State<Shop>,
    _: Admin,
    Path(name): Path<String>,
) -> Reply<StatusCode> {
    shop.forget_query(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}
