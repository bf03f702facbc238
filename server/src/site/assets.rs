//! The wasm, its script, the styles and the files of `public`.

use std::path::Path;

use anyhow::Result;
use axum::{
    Router,
    http::{
        HeaderValue,
        header::{CACHE_CONTROL, CONTENT_TYPE},
    },
    routing::get,
};
use leptos::config::{LeptosOptions, get_configuration};
use tower_http::{
    services::{ServeDir, ServeFile},
    set_header::SetResponseHeaderLayer,
};

#[derive(rust_embed::Embed)]
#[folder = "$OUT_DIR/site"]
struct Embedded;

pub struct Assets {
    /// Tells Leptos where the wasm and its script are.
    pub options: LeptosOptions,
    /// The name of the build that has the admin's pages too.
    pub admin_build: &'static str,
    pub stylesheets: Vec<String>,
    pub files: Router,
}

impl Assets {
    /// The URL of `pkg` changes with its files, so browsers can keep them for good.
    pub fn embedded() -> Self {
        let embedded: Vec<_> =
            Embedded::iter().filter_map(|name| Some((Embedded::get(&name)?, name))).collect();
        let digests = embedded.iter().map(|(file, _)| file.metadata.sha256_hash());
        let version = digests
            .filter_map(|digest| digest.first_chunk().copied())
            .map(u64::from_le_bytes)
            .fold(0, u64::wrapping_add);
        let pkg = format!("pkg-{version:016x}");
        let mut assets = Self::new(
            LeptosOptions::builder().output_name("reelgraph").site_pkg_dir(&*pkg).build(),
        );
        assets.admin_build = "reelgraph-admin";
        for (file, name) in embedded {
            let (path, caching) = match name.strip_prefix("pkg/") {
                Some(name) => (format!("/{pkg}/{name}"), "public, max-age=31536000, immutable"),
                None => (format!("/{name}"), "public, max-age=3600"),
            };
            let headers = [
                (CONTENT_TYPE, file.metadata.mimetype().to_owned()),
                (CACHE_CONTROL, caching.to_owned()),
            ];
            assets.files = assets.files.route(&path, get((headers, file.data)));
            assets.stylesheets.extend(path.ends_with(".css").then_some(path));
        }
        assets.stylesheets.sort();
        assets
    }

    /// What `cargo leptos` has built and goes on rebuilding. It runs the server in the project's root.
    pub fn on_disk() -> Result<Self> {
        let mut assets = Self::new(get_configuration(None)?.leptos_options);
        for entry in
            Path::new(&*assets.options.site_root).read_dir()?.chain(Path::new("public").read_dir()?)
        {
            let entry = entry?;
            let path = format!("/{}", entry.file_name().display());
            assets.files = match entry.path().is_dir() {
                true => assets.files.nest_service(&path, ServeDir::new(entry.path())),
                false => assets.files.route_service(&path, ServeFile::new(entry.path())),
            };
            assets.stylesheets.extend(path.ends_with(".css").then_some(path));
        }
        assets.stylesheets.sort();
        assets.files = assets.files.layer(SetResponseHeaderLayer::overriding(
            CACHE_CONTROL,
            HeaderValue::from_static("no-store"),
        ));
        Ok(assets)
    }

    fn new(options: LeptosOptions) -> Self {
        Self { options, admin_build: "reelgraph", stylesheets: Vec::new(), files: Router::new() }
    }
}
