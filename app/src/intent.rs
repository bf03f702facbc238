//! What a visitor pressed before being asked to sign in.
//!
//! It is kept in the tab's own storage: that outlasts a reload, and unlike a URL no other site can
//! plant anything in it.

use reelgraph_api::{FilmId, Stars};
use serde::{Deserialize, Serialize};

use crate::storage;

const KEY: &str = "reelgraph_intent";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Intent {
    Rate(Option<Stars>),
    Wish(bool),
    Buy,
}

impl Intent {
    pub fn keep(self, film: &FilmId) {
        storage::keep(KEY, &(film, self));
    }

    /// What was kept for this film, once.
    pub fn take(film: &FilmId) -> Option<Self> {
        let (kept_for, intent): (FilmId, Self) = storage::read(KEY)?;
        Self::forget();
        (kept_for == *film).then_some(intent)
    }

    pub fn forget() {
        storage::forget(KEY);
    }
}
