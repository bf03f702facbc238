//! The caller's history from other sites.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use reelgraph_api::{HISTORY_MEGABYTES, HistoryQuery, HistoryReport, Page, PageQuery, PastImport};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    caller::Shopper,
    failure::Reply,
    input::{Path, Query, Upload},
    limits::{UploadPlace, UploadTurn},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_imports, import_history)).routes(routes!(undo_import))
}

/// The imports that can be undone, the latest first
#[utoipa::path(
    get, path = "/me/imports", tag = "shelves",
    params(PageQuery),
    responses((status = OK, body = Page<PastImport>)),
)]
async fn list_imports(
    State(shop): State<Shop>,
    shopper: Shopper,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<PastImport>>> {
    Ok(Json(shop.past_imports(shopper.id(), &page).await?))
}

/// Import a Letterboxd or IMDb export of under 20 MB: its sure matches, and any picks
#[utoipa::path(
    post, path = "/me/imports", tag = "shelves",
    params(HistoryQuery),
    request_body(content = String, content_type = "application/octet-stream", description = "The file itself"),
    responses((status = OK, body = HistoryReport)),
)]
async fn import_history(
    State(shop): State<Shop>,
    shopper: Shopper,
    _: UploadTurn,
    place: UploadPlace,
    Query(how): Query<HistoryQuery>,
    Upload(file): Upload<HISTORY_MEGABYTES>,
) -> Reply<Response> {
    Ok(place.reply(&shop.import_history(shopper.id().clone(), how, file).await?))
}

/// Undo an import, leaving what the others and the shopper's own changes give
#[utoipa::path(delete, path = "/me/imports/{id}", tag = "shelves", responses((status = NO_CONTENT)))]
async fn undo_import(
    State(shop): State<Shop>,
    shopper: Shopper,
    _: UploadTurn,
    Path(id): Path<String>,
) -> Reply<StatusCode> {
    shop.undo_import(shopper.id().clone(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}
