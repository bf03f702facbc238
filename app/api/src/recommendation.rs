//! Recommendations, their reasons, and the home page's rows.

use serde::{Deserialize, Serialize};

use crate::{Film, FilmId, Node};

crate::wire! {
    pub struct Recommendation {
        pub film: Film,
        pub reason: Reason,
    }

    pub struct Reason {
        /// In English.
        pub text: String,
        pub source: Source,
        /// The film of the shopper's that the text names.
        pub liked: Option<FilmName>,
        /// What the shopper did with that film.
        pub interest: Option<Interest>,
        /// The fact of the graph that the text names.
        pub connection: Option<Connection>,
    }

    #[derive(Copy, Eq, Hash)]
    #[serde(rename_all = "snake_case")]
    pub enum Interest {
        /// Rated 4 stars or more.
        Liked,
        Bought,
        Wishlisted,
    }

    /// What put a film in the list.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Source {
        /// The model, from what other shoppers like.
        Shoppers,
        /// What films share in the graph and in their synopses.
        Graph,
        /// RippleNet's attention to paths from the shopper's likes.
        Ripple,
        /// The model, with no other shopper's likes or fact of the graph as the main cause.
        Model,
        /// Nobody has rated or chosen it, and it shares a maker with a liked film.
        New,
        /// Other shoppers have bought, wishlisted or liked it.
        Popular,
        /// It only fills the list.
        Catalogue,
    }

    pub struct FilmName {
        pub id: FilmId,
        pub title: String,
    }

    /// An edge from a liked film.
    pub struct Connection {
        pub relation: String,
        pub node: Node,
        /// The recommended film has the same edge.
        pub shared: bool,
    }

    /// All that can be said of one recommendation.
    pub struct Why {
        pub film: Film,
        pub reason: Reason,
        /// The weightiest first.
        pub threads: Vec<Thread>,
    }

    /// How one liked film bears on a recommendation. Under RippleNet this is a path that the model
    /// attended to. Under any other, `connection` is a fact of the graph and need not be the cause.
    pub struct Thread {
        pub liked: FilmName,
        /// Its part of what the shopper's likes added to the score, or of RippleNet's attention.
        pub share: Option<f32>,
        pub connection: Option<Connection>,
        /// Where RippleNet's path went on to.
        pub onward: Option<FilmName>,
    }

    #[derive(Copy, Default, Eq, Hash)]
    #[serde(rename_all = "snake_case")]
    pub enum List {
        #[default]
        ForYou,
        /// RippleNet's own row.
        Ripples,
    }

    #[derive(Copy, Default)]
    pub struct Tuning {
        /// From -2, for the most familiar films, to 2, for the most obscure.
        #[cfg_attr(feature = "openapi", schema(minimum = -2, maximum = 2))]
        pub discovery: i8,
    }

    /// No film appears twice, and none that the shopper has rated, owns or has dismissed.
    pub struct Home {
        /// Empty for a visitor.
        pub for_you: Vec<Recommendation>,
        pub ripples: Vec<Recommendation>,
        pub rows: Vec<Row>,
    }

    pub struct Row {
        pub theme: RowTheme,
        pub films: Vec<Film>,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum RowTheme {
        Popular,
        TopRated,
        Newest,
        Discover,
        Genre { genre: Node },
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ListQuery {
    #[cfg_attr(feature = "openapi", param(inline))]
    pub list: Option<List>,
}

/// What a shopper can say of a film, other than a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Wish,
    /// "Not interested": never recommend it.
    Dismissed,
    /// Recommend nothing because of it.
    Ignored,
}

impl Mark {
    /// Under `/me`.
    pub fn path(self) -> &'static str {
        match self {
            Self::Wish => "wishlist",
            Self::Dismissed => "dismissed",
            Self::Ignored => "ignored",
        }
    }
}
