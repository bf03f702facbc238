//! The site: pages rendered on the server, and the files that they load.

mod assets;
mod pages;

use anyhow::Result;
use axum::Router;
use reelgraph_shop::Shop;
use tower_http::compression::{CompressionLayer, CompressionLevel};

use self::assets::Assets;

pub fn router(api: Router, shop: Shop) -> Result<Router> {
    // cargo-leptos builds the files itself, and says where in the environment.
    let assets = match std::env::var_os("LEPTOS_SITE_ROOT") {
        Some(_) => Assets::on_disk()?,
        None => Assets::embedded(),
    };
    let pages = pages::router(assets.options, assets.admin_build, assets.stylesheets, api.clone());
    let site = api.merge(reelgraph_http::with_cookie_sign_in(pages, shop)).merge(assets.files);
    // An unoptimised build would take longer to compress its wasm than to send it.
    let compress = !cfg!(debug_assertions);
    Ok(site.layer(
        CompressionLayer::new().br(compress).gzip(compress).quality(CompressionLevel::Precise(4)),
    ))
}
