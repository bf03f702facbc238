//! The site: pages rendered on the server, and the files that they load.

mod assets;
mod pages;

use anyhow::Result;
use axum::Router;
use reelgraph_shop::Shop;
use tower_http::compression::{
    CompressionLayer, CompressionLevel, DefaultPredicate, Predicate,
    predicate::{NotForContentType, SizeAbove},
};

use self::assets::Assets;

pub fn router(api: Router, shop: Shop) -> Result<Router> {
    // cargo-leptos builds the files itself, and says where in the environment.
    let assets = match std::env::var_os("LEPTOS_SITE_ROOT") {
        Some(_) => Assets::on_disk()?,
        None => Assets::embedded(),
    };
    let pages = pages::router(assets.options, assets.admin_build, assets.stylesheets, api.clone());
    // An unoptimised build would take longer to compress a page than to send it. Downloads are
    // packed already, and `assets` sends the files that the build has packed.
    let compress = !cfg!(debug_assertions);
    let worth_it = (DefaultPredicate::new().and(SizeAbove::new(1024)))
        .and(NotForContentType::const_new("application/zip"))
        .and(NotForContentType::const_new("application/octet-stream"));
    let compression =
        CompressionLayer::new().br(compress).gzip(compress).quality(CompressionLevel::Precise(4));
    let site = api.merge(reelgraph_http::with_cookie_sign_in(pages, shop));
    Ok(site.layer(compression.compress_when(worth_it)).merge(assets.files))
}
