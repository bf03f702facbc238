//! A shopper's history from another site.

use serde::{Deserialize, Serialize};

use crate::{FilmId, Stars};

/// An uploaded history must be smaller than this.
pub const HISTORY_MEGABYTES: usize = 20;

crate::wire! {
    /// A file's rows, sorted by what can be done with them.
    #[derive(Default)]
    pub struct HistoryReport {
        /// What was changed or, in a preview, would be. Its `id` is empty if nothing was.
        pub import: PastImport,
        /// Of `import.rated`, those that take the place of other stars.
        pub ratings_replaced: usize,
        /// The file's ratings that give way to other stars, given later.
        pub ratings_outdated: usize,
        pub matched: Vec<HistoryRow>,
        /// Each is left out unless one of its `films` is picked.
        pub ambiguous: Vec<HistoryRow>,
        pub not_stocked: Vec<HistoryRow>,
        pub invalid: Vec<InvalidRow>,
        /// In English: what else was noticed about the file.
        pub notes: Vec<String>,
    }

    #[derive(Default)]
    pub struct PastImport {
        pub id: String,
        pub name: String,
        /// Unix seconds.
        pub at: i64,
        pub rated: usize,
        pub wishlisted: usize,
        /// Watched but not rated, and so no longer recommended.
        pub hidden: usize,
    }

    pub struct HistoryRow {
        /// Names the row in `picks`.
        pub row: usize,
        /// The file within a zip, and the line.
        pub place: String,
        pub title: String,
        pub year: Option<u16>,
        pub entry: Entry,
        /// The match, or the films that it could be.
        pub films: Vec<Candidate>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Entry {
        Rated(Stars),
        Wishlisted,
        Watched,
    }

    pub struct Candidate {
        pub id: FilmId,
        pub title: String,
        pub year: Option<u16>,
        pub director: Option<String>,
    }

    pub struct InvalidRow {
        pub place: String,
        pub cause: String,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct HistoryQuery {
    /// Change nothing.
    #[serde(default)]
    pub preview: bool,
    /// The file's name, which alone tells Letterboxd's `watchlist.csv` from its `watched.csv`.
    pub name: Option<String>,
    /// Films for ambiguous rows, as in `12:ml1411,40:ml2820`.
    pub picks: Option<String>,
}
