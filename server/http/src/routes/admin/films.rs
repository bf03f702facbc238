//! Editing films.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{EditableFilm, Film, FilmDraft, FilmId, FilmRevision, Lookup, Page, PageQuery};
use reelgraph_shop::{ImageKind, Shop};
use utoipa_axum::routes;

use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path, Query, Upload},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_stock, add_film))
        .routes(routes!(get_editable_film, revise_film, delete_film))
        .routes(routes!(release_override))
        .routes(routes!(upload_poster, remove_poster))
        .routes(routes!(upload_still, remove_still))
}

/// Every film, the withdrawn too
#[utoipa::path(
    get, path = "/admin/films", tag = "admin: films",
    params(Lookup, PageQuery),
    responses((status = OK, body = Page<Film>)),
)]
async fn list_stock(
    State(shop): State<Shop>,
    _: Admin,
    Query(lookup): Query<Lookup>,
    Query(page): Query<PageQuery>,
) -> Reply<Json<Page<Film>>> {
    Ok(Json(shop.stock(&lookup, &page)?))
}

/// Add a film
#[utoipa::path(
    post, path = "/admin/films", tag = "admin: films",
    request_body = FilmDraft,
    responses((status = CREATED, body = EditableFilm)),
)]
async fn add_film(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(film): Body<FilmDraft>,
) -> Reply<(StatusCode, Json<EditableFilm>)> {
    Ok((StatusCode::CREATED, Json(shop.add_film(&admin.account.username, film).await?)))
}

/// A film as its form holds it
#[utoipa::path(
    get, path = "/admin/films/{id}", tag = "admin: films",
    responses((status = OK, body = EditableFilm)),
)]
async fn get_editable_film(
    State(shop): State<Shop>,
    _: Admin,
    Path(id): Path<FilmId>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.editable_film(&id).await?))
}

/// Change a film, unless someone else has since it was read
#[utoipa::path(
    put, path = "/admin/films/{id}", tag = "admin: films",
    request_body = FilmRevision,
    responses((status = OK, body = EditableFilm)),
)]
async fn revise_film(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
    Body(revision): Body<FilmRevision>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.revise_film(&admin.account.username, id, revision).await?))
}

/// Delete a film that nobody owns
#[utoipa::path(
    delete, path = "/admin/films/{id}", tag = "admin: films",
    responses((status = NO_CONTENT)),
)]
async fn delete_film(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
) -> Reply<StatusCode> {
    shop.delete_film(&admin.account.username, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Let imports set again what an admin has set
#[utoipa::path(
    delete, path = "/admin/films/{id}/overrides/{key}", tag = "admin: films",
    responses((status = OK, body = EditableFilm)),
)]
async fn release_override(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path((id, key)): Path<(FilmId, String)>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.release_override(&admin.account.username, id, &key).await?))
}

/// Upload a poster: a JPEG, PNG or WebP file under 10 MB
#[utoipa::path(
    put, path = "/admin/films/{id}/poster", tag = "admin: films",
    request_body(content = String, content_type = "application/octet-stream", description = "The file itself"),
    responses((status = OK, body = EditableFilm)),
)]
async fn upload_poster(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
    Upload(file): Upload<10>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.set_picture(&admin.account.username, id, ImageKind::Poster, Some(file)).await?))
}

/// Remove a film's poster
#[utoipa::path(
    delete, path = "/admin/films/{id}/poster", tag = "admin: films",
    responses((status = OK, body = EditableFilm)),
)]
async fn remove_poster(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.set_picture(&admin.account.username, id, ImageKind::Poster, None).await?))
}

/// Upload a still: a JPEG, PNG or WebP file under 10 MB
#[utoipa::path(
    put, path = "/admin/films/{id}/still", tag = "admin: films",
    request_body(content = String, content_type = "application/octet-stream", description = "The file itself"),
    responses((status = OK, body = EditableFilm)),
)]
async fn upload_still(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
    Upload(file): Upload<10>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.set_picture(&admin.account.username, id, ImageKind::Still, Some(file)).await?))
}

/// Remove a film's still
#[utoipa::path(
    delete, path = "/admin/films/{id}/still", tag = "admin: films",
    responses((status = OK, body = EditableFilm)),
)]
async fn remove_still(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Path(id): Path<FilmId>,
) -> Reply<Json<EditableFilm>> {
    Ok(Json(shop.set_picture(&admin.account.username, id, ImageKind::Still, None).await?))
}
