//! Ratings, wishlists, purchases and credit.

use serde::{Deserialize, Serialize};

use crate::{Cents, Film, FilmId, Stars};

crate::wire! {
    pub struct Rate {
        pub stars: Stars,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum RatingsSort {
        #[default]
        Latest,
        Highest,
        Lowest,
        Title,
    }

    pub struct RatedFilm {
        pub film: Film,
        pub stars: Stars,
        /// Unix seconds.
        pub rated_at: i64,
    }

    /// Where one shopper stands with one film.
    #[derive(Default)]
    pub struct Standing {
        pub stars: Option<Stars>,
        pub wishlisted: bool,
        pub owned: bool,
        /// Never to be recommended.
        pub dismissed: bool,
        /// Left out of what recommendations are made from.
        pub ignored: bool,
        /// Given to owners only.
        pub watch_url: Option<String>,
    }

    pub struct Purchase {
        pub film_id: FilmId,
        /// The price that the shopper was shown.
        pub price_cents: Cents,
    }

    /// A receipt. It keeps the title and price as they were.
    pub struct Order {
        pub id: String,
        pub film_id: FilmId,
        pub title: String,
        pub price_cents: Cents,
        /// Unix seconds.
        pub ordered_at: i64,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum LedgerKind {
        Welcome,
        Grant,
        /// An admin took credit back.
        Deduction,
        GiftCode,
        Purchase,
    }

    /// An account's entries add up to its credit.
    pub struct LedgerEntry {
        pub kind: LedgerKind,
        /// Negative for a purchase or a deduction.
        pub cents: Cents,
        /// The film's title, for a purchase.
        pub title: Option<String>,
        /// Unix seconds.
        pub at: i64,
    }

    pub struct Amount {
        pub cents: Cents,
    }

    pub struct GiftCode {
        /// Case, spaces and dashes do not matter.
        pub code: String,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct RatingsQuery {
    /// The default is `latest`.
    #[cfg_attr(feature = "openapi", param(inline))]
    pub sort: Option<RatingsSort>,
}
