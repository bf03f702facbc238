//! Exploring and editing the graph, and the audit log.

use axum::{Json, extract::State};
use reelgraph_api::{
    AuditEntry, Edited, Expansion, GraphEdit, Lookup, Neighbours, Page, PageQuery, PathQuery,
    Schema, Subgraph, Vertex, VertexDetails,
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
        .routes(routes!(get_schema))
        .routes(routes!(find_vertices))
        .routes(routes!(get_vertex))
        .routes(routes!(list_neighbours))
        .routes(routes!(get_subgraph))
        .routes(routes!(find_path))
        .routes(routes!(edit_graph))
        .routes(routes!(list_changes))
        .routes(routes!(undo))
}

/// The kinds of node and the relations, with their counts
#[utoipa::path(
    get, path = "/admin/graph/schema", tag = "admin: graph",
    responses((status = OK, body = Schema)),
)]
async fn get_schema(State(shop): State<Shop>, _: Admin) -> Reply<Json<Schema>> {
    Ok(Json(shop.schema()))
}

/// Films and nodes by name or id, the best match first
#[utoipa::path(
    get, path = "/admin/graph/nodes", tag = "admin: graph",
    params(Lookup),
    responses((status = OK, body = Vec<Vertex>)),
)]
async fn find_vertices(
    State(shop): State<Shop>,
    _: Admin,
    Query(lookup): Query<Lookup>,
) -> Reply<Json<Vec<Vertex>>> {
    Ok(Json(shop.find_vertices(&lookup)?))
}

/// A film or node, with how many edges of each relation it has
#[utoipa::path(
    get, path = "/admin/graph/nodes/{id}", tag = "admin: graph",
    responses((status = OK, body = VertexDetails)),
)]
async fn get_vertex(
    State(shop): State<Shop>,
    _: Admin,
    Path(id): Path<String>,
) -> Reply<Json<VertexDetails>> {
    Ok(Json(shop.vertex(&id)?))
}

/// A film's or node's neighbours
#[utoipa::path(
    get, path = "/admin/graph/nodes/{id}/neighbours", tag = "admin: graph",
    params(Expansion, PageQuery),
    responses((status = OK, body = Neighbours)),
)]
async fn list_neighbours(
    State(shop): State<Shop>,
    _: Admin,
    Path(id): Path<String>,
    Query(by): Query<Expansion>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Neighbours>> {
    Ok(Json(shop.neighbours(&id, &by, &page)?))
}

/// The films and nodes of these ids, and every edge among them
#[utoipa::path(
    post, path = "/admin/graph/subgraph", tag = "admin: graph",
    request_body = Vec<String>,
    responses((status = OK, body = Subgraph)),
)]
async fn get_subgraph(
    State(shop): State<Shop>,
    _: Admin,
    Body(ids): Body<Vec<String>>,
) -> Reply<Json<Subgraph>> {
    Ok(Json(shop.subgraph(&ids)))
}

/// A shortest path that avoids hubs. It is empty if there is none
#[utoipa::path(
    get, path = "/admin/graph/path", tag = "admin: graph",
    params(PathQuery),
    responses((status = OK, body = Subgraph)),
)]
async fn find_path(
    State(shop): State<Shop>,
    _: Admin,
    Query(ends): Query<PathQuery>,
) -> Reply<Json<Subgraph>> {
    Ok(Json(shop.path(&ends)?))
}

/// Add, change, merge or delete a node, an edge or a relation
#[utoipa::path(
    post, path = "/admin/graph/edits", tag = "admin: graph",
    request_body = GraphEdit,
    responses((status = OK, body = Edited)),
)]
async fn edit_graph(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(edit): Body<GraphEdit>,
) -> Reply<Json<Edited>> {
    Ok(Json(shop.edit_graph(&admin.account.username, edit).await?))
}

/// The audit log, the newest first
#[utoipa::path(
    get, path = "/admin/changes", tag = "admin: graph",
    params(PageQuery),
    responses((status = OK, body = Page<AuditEntry>)),
)]
async fn list_changes(
    State(shop): State<Shop>,
    _: Admin,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<AuditEntry>>> {
    Ok(Json(shop.changes(&page).await?))
}

/// Undo a change, unless what it touched has changed since
#[utoipa::path(
    post, path = "/admin/changes/{number}/undo", tag = "admin: graph",
    responses((status = OK, body = Edited)),
)]
async fn undo(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(number): Path<u64>,
) -> Reply<Json<Edited>> {
    Ok(Json(shop.undo(&admin.account.username, number).await?))
}
