//! Typed queries.

use crate::{Edits, Subgraph};

crate::wire! {
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum QueryLanguage {
        #[default]
        Gql,
        SurrealQl,
    }

    pub struct GraphQuery {
        pub language: QueryLanguage,
        /// Up to 20,000 bytes.
        pub query: String,
        /// Allows a write, which is previewed and not yet made.
        #[serde(default)]
        pub write: bool,
    }

    pub struct QueryResult {
        /// Those of the last statement.
        pub rows: Vec<serde_json::Value>,
        /// More than there are `rows` when the result was cut.
        pub total_rows: usize,
        /// The nodes that the rows name, and the edges between them.
        pub graph: Subgraph,
        pub milliseconds: u64,
        /// What a write would change.
        pub preview: Option<Preview>,
    }

    pub struct Preview {
        /// For committing it.
        pub id: String,
        pub edits: Edits,
    }

    pub struct NamedQuery {
        /// Empty in the history.
        pub name: String,
        pub language: QueryLanguage,
        pub query: String,
    }

    pub struct Notebook {
        /// Shared by all admins.
        pub saved: Vec<NamedQuery>,
        /// The caller's own, the latest first.
        pub history: Vec<NamedQuery>,
    }
}
