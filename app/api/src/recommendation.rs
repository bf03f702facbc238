//! Recommendations and the home page's rows.

use crate::{Film, Node};

crate::wire! {
    pub struct Recommendation {
        pub film: Film,
        pub reason: Reason,
    }

    pub struct Reason {
        /// In English.
        pub text: String,
        pub source: Source,
        pub connection: Option<Connection>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Source {
        /// The list that training stored for this shopper.
        Model,
        Popular,
    }

    /// Something that the film has in common with one that the shopper likes. It is a fact of the
    /// graph, and need not be why the model picked the film.
    pub struct Connection {
        pub liked_title: String,
        pub relation: String,
        pub node: Node,
    }

    /// No film appears twice.
    pub struct Home {
        /// Empty for a visitor.
        pub for_you: Vec<Recommendation>,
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
