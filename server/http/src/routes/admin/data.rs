//! Bringing data in and taking it out. `GET /admin/training` follows a job that these start.

use axum::{
    Json,
    body::Body as Stream,
    extract::State,
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use reelgraph_api::{
    ColumnGuess, EnrichOrder, ExportQuery, FetchOrder, ImportOptions, UPLOAD_MEGABYTES,
};
use reelgraph_shop::Shop;
use tokio_util::io::ReaderStream;
use utoipa_axum::routes;

use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path, Query, Upload},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_import))
        .routes(routes!(guess_columns))
        .routes(routes!(start_fetch))
        .routes(routes!(start_enriching))
        .routes(routes!(export_catalogue))
        .routes(routes!(back_up))
}

/// Start importing a file of under 200 MB, or a zip of several. Its name says its format
#[utoipa::path(
    post, path = "/admin/imports/{name}", tag = "admin: data",
    params(ImportOptions),
    request_body(content = String, content_type = "application/octet-stream", description = "The file itself"),
    responses((status = ACCEPTED)),
)]
async fn start_import(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(name): Path<String>,
    Query(options): Query<ImportOptions>,
    Upload(file): Upload<UPLOAD_MEGABYTES>,
) -> Reply<StatusCode> {
    shop.start_import(&admin.account.username, name, options, file).await?;
    Ok(StatusCode::ACCEPTED)
}

/// The columns of one file, and what an import would take each for. A zip has none
#[utoipa::path(
    post, path = "/admin/columns/{name}", tag = "admin: data",
    request_body(content = String, content_type = "application/octet-stream", description = "The file itself"),
    responses((status = OK, body = Vec<ColumnGuess>)),
)]
async fn guess_columns(
    _: Admin,
    Path(name): Path<String>,
    Upload(file): Upload<UPLOAD_MEGABYTES>,
) -> Reply<Json<Vec<ColumnGuess>>> {
    Ok(Json(reelgraph_shop::jobs::guess_columns(&name, file).await?))
}

/// Start downloading and importing MovieLens
#[utoipa::path(
    post, path = "/admin/fetches", tag = "admin: data",
    request_body = FetchOrder,
    responses((status = ACCEPTED)),
)]
async fn start_fetch(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(order): Body<FetchOrder>,
) -> Reply<StatusCode> {
    shop.start_fetch(&admin.account.username, order).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Start filling in films from Wikidata and TMDB
#[utoipa::path(
    post, path = "/admin/enrichments", tag = "admin: data",
    request_body = EnrichOrder,
    responses((status = ACCEPTED)),
)]
async fn start_enriching(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(order): Body<EnrichOrder>,
) -> Reply<StatusCode> {
    shop.start_enriching(&admin.account.username, order).await?;
    Ok(StatusCode::ACCEPTED)
}

/// The catalogue, its pictures and its ratings, as a zip
#[utoipa::path(
    get, path = "/admin/export", tag = "admin: data",
    params(ExportQuery),
    responses((status = OK, content_type = "application/zip")),
)]
async fn export_catalogue(
    State(shop): State<Shop>,
    _: Admin,
    Query(query): Query<ExportQuery>,
) -> Reply<Response> {
    download(
        shop.export_zip(query.format.unwrap_or_default()).await?,
        "application/zip",
        "reelgraph.zip",
    )
}

/// The whole store as it stands, for `reelgraph restore`. It holds password hashes and the signing key
#[utoipa::path(
    get, path = "/admin/backup", tag = "admin: data",
    responses((status = OK, content_type = "application/octet-stream")),
)]
async fn back_up(State(shop): State<Shop>, Admin(admin): Admin) -> Reply<Response> {
    tracing::info!(admin = admin.account.username, "a backup was asked for");
    let name = format!("reelgraph-{}.backup", time::UtcDateTime::now().date());
    download(shop.backup_file().await?, "application/octet-stream", &name)
}

fn download(file: std::fs::File, media_type: &str, name: &str) -> Reply<Response> {
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_LENGTH, file.metadata().map_err(reelgraph_shop::Error::from)?.len().to_string()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    let bytes = ReaderStream::with_capacity(tokio::fs::File::from_std(file), 256 << 10);
    Ok((headers, Stream::from_stream(bytes)).into_response())
}
