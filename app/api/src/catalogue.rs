//! Films, and the people and topics around them.

use serde::{Deserialize, Serialize};

use crate::{Cents, FilmId, NodeId, Page};

/// The widths in pixels that a poster can be asked for in.
pub const POSTER_WIDTHS: [u32; 4] = [100, 200, 400, 600];

crate::wire! {
    pub struct Film {
        pub id: FilmId,
        /// In natural order, with no year.
        pub title: String,
        pub year: Option<u16>,
        pub genres: Vec<String>,
        pub price_cents: Cents,
        /// A film with no poster of its own gets a generated one.
        pub poster_url: String,
        pub rating_average: Option<f32>,
        pub rating_count: u32,
        /// No longer on sale.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub withdrawn: bool,
    }

    pub struct FilmDetails {
        #[serde(flatten)]
        pub film: Film,
        pub alternative_titles: Vec<String>,
        pub runtime_minutes: Option<u16>,
        pub summary: Option<String>,
        pub still_url: Option<String>,
        pub trailer_url: Option<String>,
        /// How many ratings there are of half a star, one star, and so on up to five.
        pub histogram: Vec<u32>,
        pub credits: Vec<Credit>,
        pub similar: Vec<Film>,
    }

    /// Everyone or everything that a film has one relation to, in billing order.
    pub struct Credit {
        pub relation: String,
        pub nodes: Vec<Node>,
    }

    /// Anything in the graph but a film.
    pub struct Node {
        pub id: NodeId,
        /// `person`, `genre`, `studio`, `country` and so on.
        pub kind: String,
        pub name: String,
        pub film_count: usize,
    }

    pub struct NodeDetails {
        #[serde(flatten)]
        pub node: Node,
        /// The node's relations to films, the most frequent first.
        pub relations: Vec<Tally>,
    }

    pub struct Tally {
        pub name: String,
        pub film_count: usize,
    }

    /// What the catalogue can be filtered by.
    pub struct Facets {
        pub genres: Vec<Node>,
        pub countries: Vec<Node>,
        pub decades: Vec<u16>,
    }

    pub struct SearchResults {
        #[serde(flatten)]
        pub films: Page<Film>,
        /// On the first page only.
        pub people: Vec<Node>,
    }

    #[derive(Copy, Default, Eq, Hash)]
    #[serde(rename_all = "snake_case")]
    pub enum Sort {
        /// Most ratings of 4 or more.
        #[default]
        Popular,
        /// The average, pulled toward the store's for films with few ratings.
        TopRated,
        Newest,
        Oldest,
        Title,
        Cheapest,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct FilmQuery {
    /// A genre's name.
    pub genre: Option<String>,
    /// A country's name.
    pub country: Option<String>,
    /// A decade's first year, such as 1990.
    pub decade: Option<u16>,
    /// The lowest average rating, from 0 to 5.
    pub min_rating: Option<f32>,
    pub max_price_cents: Option<u32>,
    /// The id of a person, studio or other node that the films are linked to.
    pub node: Option<String>,
    /// With `node`: the relation that links them.
    pub relation: Option<String>,
    #[cfg_attr(feature = "openapi", param(inline))]
    pub sort: Option<Sort>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct SearchQuery {
    /// Up to 200 characters.
    pub q: String,
}
