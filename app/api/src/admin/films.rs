//! Films as an admin edits them.

use crate::{Cents, FilmId, NodeId};

/// Relations, and the kinds that they lead to, which a film may have before any other does.
pub const USUAL_RELATIONS: [(&str, &str); 12] = [
    ("director", "person"),
    ("writer", "person"),
    ("actor", "person"),
    ("producer", "person"),
    ("composer", "person"),
    ("editor", "person"),
    ("cinematographer", "person"),
    ("has_genre", "genre"),
    ("has_studio", "studio"),
    ("has_series", "series"),
    ("has_country", "country"),
    ("has_language", "language"),
];

crate::wire! {
    #[derive(Default)]
    pub struct FilmDraft {
        pub title: String,
        #[serde(default)]
        pub alternative_titles: Vec<String>,
        pub year: Option<u16>,
        pub runtime_minutes: Option<u16>,
        pub price_cents: Cents,
        pub summary: Option<String>,
        pub trailer_url: Option<String>,
        pub watch_url: Option<String>,
        /// Off sale, and out of every list but its buyers' libraries.
        #[serde(default)]
        pub withdrawn: bool,
        /// In billing order.
        #[serde(default)]
        pub credits: Vec<CreditDraft>,
    }

    pub struct CreditDraft {
        pub relation: String,
        pub name: String,
        /// Without it, the name must be that of one node or of none, which is then added.
        pub node: Option<NodeId>,
    }

    pub struct EditableFilm {
        pub id: FilmId,
        /// Changes whenever `film` does.
        pub version: String,
        pub film: FilmDraft,
        pub poster_url: String,
        /// False when the poster is a generated one.
        pub has_poster: bool,
        pub still_url: Option<String>,
        pub overrides: Vec<Override>,
    }

    /// Something that an admin has set, and that imports therefore leave alone.
    pub struct Override {
        /// For releasing it.
        pub key: String,
        /// A field of the film, or the relation of a credit.
        pub field: String,
        /// Whom or what that credit names.
        pub name: Option<String>,
        /// The credit was removed, and not renamed.
        pub removed: bool,
    }

    pub struct FilmRevision {
        /// That of the film as it was read. If it has changed since, the reply is 409.
        pub version: String,
        pub film: FilmDraft,
    }
}
