//! The catalogue as it is stored, imported and exported.

use serde::{Deserialize, Serialize};

use crate::{Cents, FilmId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilmRecord {
    pub id: FilmId,
    pub title: String,
    #[serde(default)]
    pub alternative_titles: Vec<String>,
    pub year: Option<u16>,
    pub runtime_minutes: Option<u16>,
    pub price_cents: Cents,
    pub summary: Option<String>,
    pub trailer_url: Option<String>,
    pub watch_url: Option<String>,
    pub imdb_id: Option<u32>,
    pub tmdb_id: Option<u32>,
    /// A digest of the stored poster, if there is one.
    pub poster: Option<String>,
    pub still: Option<String>,
    #[serde(default)]
    pub withdrawn: bool,
}

impl FilmRecord {
    pub const FIELDS: &[&str] = &[
        "id",
        "title",
        "alternative_titles",
        "year",
        "runtime_minutes",
        "price_cents",
        "summary",
        "trailer_url",
        "watch_url",
        "imdb_id",
        "tmdb_id",
        "poster",
        "still",
        "withdrawn",
    ];

    pub fn new(id: FilmId, title: String, price_cents: Cents) -> Self {
        Self {
            id,
            title,
            price_cents,
            alternative_titles: Vec::new(),
            year: None,
            runtime_minutes: None,
            summary: None,
            trailer_url: None,
            watch_url: None,
            imdb_id: None,
            tmdb_id: None,
            poster: None,
            still: None,
            withdrawn: false,
        }
    }
}

/// A kind of edge from films to one kind of node. Both names are those of tables.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Relation {
    pub name: String,
    pub kind: String,
}
