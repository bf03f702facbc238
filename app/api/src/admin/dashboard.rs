//! The store's figures.

use serde::{Deserialize, Serialize};

use crate::Cents;

crate::wire! {
    pub struct Dashboard {
        pub films: usize,
        pub accounts: usize,
        pub ratings: u64,
        /// The oldest first. Days are in UTC.
        pub days: Vec<Day>,
        pub models: Vec<Funnel>,
    }

    #[derive(Default)]
    pub struct Day {
        /// Unix seconds.
        pub starts_at: i64,
        pub sales_cents: Cents,
        pub orders: u64,
        pub sign_ups: u64,
        /// Given in the store, not imported.
        pub ratings: u64,
    }

    /// What came of one model's recommendations. Each counts once for a shopper and film.
    #[derive(Default)]
    pub struct Funnel {
        /// A model, or `new`, `genre` or `popular` for the films that fill a list.
        pub model: String,
        pub impressions: u64,
        pub clicks: u64,
        pub purchases: u64,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Period {
    /// From 1 to 365. The default is 30.
    pub days: Option<u16>,
}
