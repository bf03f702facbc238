//! The wasm entry point. It hydrates the server's HTML or, under Trunk, renders the whole page.

// `cargo install` reads no `.cargo/config.toml`, so its views keep their deeply nested types.
#![recursion_limit = "512"]
#![cfg(target_arch = "wasm32")]

use leptos::prelude::*;
use reelgraph_api::{Client, Session};
use reelgraph_app::{App, Preferences};
use wasm_bindgen::prelude::wasm_bindgen;

fn app(session: Option<Session>) -> impl IntoView {
    #[cfg(feature = "admin")]
    let admin = Some(reelgraph_admin::area as fn() -> AnyView);
    #[cfg(not(feature = "admin"))]
    let admin = None;
    view! { <App client=Client::browser() preferences=Preferences::of_browser() session admin /> }
}

#[cfg(feature = "hydrate")]
#[wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_body(|| app(None));
}

#[cfg(feature = "csr")]
#[wasm_bindgen(start)]
pub fn mount() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        // With no server the app still starts, and its pages say what is wrong.
        let session = Client::browser().session().await.ok();
        leptos::mount::mount_to_body(|| app(session));
    });
}
