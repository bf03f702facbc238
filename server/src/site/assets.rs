//! The wasm, its script, the styles and the files of `public`.

use std::path::Path;

use anyhow::Result;
use axum::{
    Router,
    http::{
        HeaderMap, HeaderValue,
        header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY},
    },
    response::IntoResponse,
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

/// Content codings, the best first, and the endings of the files that a release build has in them.
const PACKINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

fn accepts(request: &HeaderMap, coding: &str) -> bool {
    let accepted =
        request.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    accepted.split(',').any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
        name.trim() == coding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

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
            if PACKINGS.iter().any(|(_, ending)| name.ends_with(ending)) {
                continue;
            }
            let (path, caching) = match name.strip_prefix("pkg/") {
                Some(name) => (format!("/{pkg}/{name}"), "public, max-age=31536000, immutable"),
                None => (format!("/{name}"), "public, max-age=3600"),
            };
            let headers = [
                (CONTENT_TYPE, file.metadata.mimetype().to_owned()),
                (CACHE_CONTROL, caching.to_owned()),
                (VARY, ACCEPT_ENCODING.to_string()),
            ];
            let packed = PACKINGS.map(|(coding, ending)| {
                Some((coding, Embedded::get(&format!("{name}{ending}"))?.data))
            });
            let send = async move |request: HeaderMap| match packed
                .into_iter()
                .flatten()
                .find(|(coding, _)| accepts(&request, coding))
            {
                Some((coding, bytes)) => {
                    (headers, [(CONTENT_ENCODING, coding)], bytes).into_response()
                }
                None => (headers, file.data).into_response(),
            };
            assets.files = assets.files.route(&path, get(send));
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
