//! What a visitor pressed before being asked to sign in.
//!
//! It is kept in the tab's own storage: that outlasts a reload, and unlike a URL no other site can
//! plant anything in it.

use leptos::prelude::window;
use reelgraph_api::{FilmId, Stars};
use serde::{Deserialize, Serialize};

const KEY: &str = "reelgraph_intent";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Intent {
    Rate(Option<Stars>),
    Wish(bool),
    Buy,
}

fn storage() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

impl Intent {
    pub fn keep(self, film: &FilmId) {
        if let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(&(film, self))) {
            _ = storage.set_item(KEY, &json);
        }
    }

    /// What was kept for this film, once.
    pub fn take(film: &FilmId) -> Option<Self> {
        let (kept_for, intent): (FilmId, Self) =
            serde_json::from_str(&storage()?.get_item(KEY).ok()??).ok()?;
        Self::forget();
        (kept_for == *film).then_some(intent)
    }

    pub fn forget() {
        _ = storage().map(|storage| storage.remove_item(KEY));
    }
}
