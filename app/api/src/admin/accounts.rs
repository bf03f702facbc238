//! Other people's accounts.

use crate::{Account, Film, FilmName, Recommendation, Role, Stars};

crate::wire! {
    pub struct ListedAccount {
        #[serde(flatten)]
        pub account: Account,
        /// A rater from an imported file, who cannot sign in.
        pub imported: bool,
    }

    pub struct Invitation {
        pub username: String,
        pub role: Role,
    }

    /// The store as one shopper gets it.
    pub struct ShopperView {
        pub account: Account,
        pub discovery: i8,
        /// The model behind the list, if there is one.
        pub model: Option<String>,
        /// Scored for this request, as the history has changed since training.
        pub live: bool,
        /// The latest 100.
        pub seeds: Vec<Seed>,
        pub seed_count: usize,
        /// The first 100.
        pub picks: Vec<ScoredPick>,
    }

    pub struct Seed {
        pub film: FilmName,
        /// Null for a film that is wishlisted or bought, and not rated.
        pub stars: Option<Stars>,
    }

    pub struct ScoredPick {
        #[serde(flatten)]
        pub pick: Recommendation,
        /// Null for a film that only fills the list.
        pub score: Option<f32>,
    }

    /// Where a film stands in a shopper's list, or why it is not there.
    pub struct Placing {
        pub film: Film,
        pub verdict: Verdict,
        /// From 1: in the list when `listed`, and by the model's scores when `outranked`.
        pub place: Option<usize>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        Listed,
        Withdrawn,
        Owned,
        Rated,
        Wishlisted,
        Dismissed,
        /// It was added after the model was trained.
        UnknownToModel,
        Outranked,
    }
}
