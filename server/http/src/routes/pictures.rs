//! Posters and stills.

use axum::{
    extract::State,
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use reelgraph_api::FilmId;
use reelgraph_shop::{ImageKind, Shop};
use utoipa_axum::routes;

use super::Routes;
use crate::{
    failure::Reply,
    input::{Path, Query},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_poster)).routes(routes!(get_still))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Version {
    /// As in the film's `poster_url` or `still_url`. With it the reply may be cached for good.
    v: Option<String>,
    /// The most pixels across: 100, 200, 400 or 600.
    w: Option<u32>,
}

/// A film's poster, or a generated one
#[utoipa::path(
    get, path = "/films/{id}/poster", tag = "catalogue",
    params(Version),
    responses((status = OK, content_type = "image/*")),
)]
async fn get_poster(
    State(shop): State<Shop>,
    Path(id): Path<FilmId>,
    Query(version): Query<Version>,
) -> Reply<Response> {
    picture(&shop, &id, ImageKind::Poster, version).await
}

/// A still from a film
#[utoipa::path(
    get, path = "/films/{id}/still", tag = "catalogue",
    params(Version),
    responses((status = OK, content_type = "image/*")),
)]
async fn get_still(
    State(shop): State<Shop>,
    Path(id): Path<FilmId>,
    Query(version): Query<Version>,
) -> Reply<Response> {
    picture(&shop, &id, ImageKind::Still, version).await
}

async fn picture(shop: &Shop, id: &FilmId, kind: ImageKind, asked: Version) -> Reply<Response> {
    let picture = shop.picture(id, kind, asked.w).await?;
    let caching = if asked.v == Some(picture.version) {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    Ok(([(CONTENT_TYPE, picture.media_type.as_str()), (CACHE_CONTROL, caching)], picture.bytes)
        .into_response())
}
