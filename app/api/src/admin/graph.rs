//! Exploring and editing the graph.

use serde::{Deserialize, Serialize};

use crate::Page;

crate::wire! {
    /// A film or any other node.
    pub struct Vertex {
        pub id: String,
        pub kind: String,
        pub name: String,
        /// A film's.
        pub year: Option<u16>,
        pub degree: usize,
    }

    /// Every edge leads from a film.
    #[derive(Eq, Hash)]
    pub struct Link {
        pub film: String,
        pub relation: String,
        pub node: String,
    }

    #[derive(Default)]
    pub struct Subgraph {
        pub vertices: Vec<Vertex>,
        pub links: Vec<Link>,
    }

    pub struct VertexDetails {
        #[serde(flatten)]
        pub vertex: Vertex,
        /// The most frequent first.
        pub relations: Vec<Count>,
    }

    pub struct Count {
        pub name: String,
        pub count: usize,
    }

    pub struct Neighbours {
        #[serde(flatten)]
        pub page: Page<Vertex>,
        pub links: Vec<Link>,
    }

    /// A sample of what lies one and two hops from a shopper's likes, drawn as RippleNet draws it.
    pub struct Ripples {
        /// The first holds the seeds alone.
        pub hops: Vec<Subgraph>,
        /// All of the shopper's likes, shown or not.
        pub seed_count: usize,
    }

    pub struct Schema {
        pub kinds: Vec<Count>,
        pub relations: Vec<RelationShown>,
        pub film_fields: Vec<String>,
    }

    pub struct RelationShown {
        pub name: String,
        /// The kind of node that it leads to.
        pub kind: String,
        pub count: usize,
    }

    #[serde(tag = "action", rename_all = "snake_case")]
    pub enum GraphEdit {
        AddNode { kind: String, name: String },
        RenameNode { id: String, name: String },
        /// A film too. Its edges go with it.
        DeleteNode { id: String },
        /// Moves the edges of `id` to `into`, and deletes it.
        MergeNodes { id: String, into: String },
        AddEdge { edge: Link },
        ChangeEdge { edge: Link, to: Link },
        DeleteEdge { edge: Link },
        /// `kind` may be new too.
        AddRelation { name: String, kind: String },
    }

    pub struct Edited {
        /// Its number in the audit log, or null if all was as asked already.
        pub change: Option<u64>,
        /// The node that was added or renamed, or merged into.
        pub vertex: Option<Vertex>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Lookup {
    /// Up to 200 characters.
    #[serde(default)]
    pub q: String,
    /// Only things of this kind. Accounts are `admin`, `shopper` or `imported`; films `withdrawn`.
    pub kind: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Expansion {
    pub relation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct PathQuery {
    pub from: String,
    pub to: String,
    /// The path passes through no node with more edges. The default is 100; films are never hubs.
    pub hub_edges: Option<usize>,
}
