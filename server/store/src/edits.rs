//! Edits to the catalogue, each a record before and after, and the statement that makes them.

use std::{collections::BTreeMap, fmt::Write};

use reelgraph_api::{FilmId, NodeId};
use serde::{Deserialize, Serialize};
use surrealdb_types::{RecordId, Value, Variables};

use crate::{
    EdgeRecord, FilmRecord, NodeRecord, Relation, Result,
    catalogue::quoted,
    records::{encode, id, pair_id},
};

/// `None` stands for a record that is not there. A set of edits has at most one for each record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Film {
        id: FilmId,
        before: Option<Box<FilmRecord>>,
        after: Option<Box<FilmRecord>>,
    },
    /// Before and after are its name.
    Node {
        kind: String,
        id: NodeId,
        before: Option<String>,
        after: Option<String>,
    },
    /// Before and after are its place in the billing.
    Edge {
        relation: Relation,
        film: FilmId,
        node: NodeId,
        before: Option<u32>,
        after: Option<u32>,
    },
    Relation {
        relation: Relation,
        added: bool,
    },
}

impl Edit {
    pub fn reversed(mut self) -> Self {
        match &mut self {
            Self::Film { before, after, .. } => std::mem::swap(before, after),
            Self::Node { before, after, .. } => std::mem::swap(before, after),
            Self::Edge { before, after, .. } => std::mem::swap(before, after),
            Self::Relation { added, .. } => *added = !*added,
        }
        self
    }

    pub fn deleted_film(&self) -> Option<&FilmId> {
        match self {
            Self::Film { id, after: None, .. } => Some(id),
            _ => None,
        }
    }

    pub fn changes_nothing(&self) -> bool {
        match self {
            Self::Film { before, after, .. } => before == after,
            Self::Node { before, after, .. } => before == after,
            Self::Edge { before, after, .. } => before == after,
            Self::Relation { .. } => false,
        }
    }
}

/// The statements that make `edits`, to be run in one block.
/// `define` gives those that define a table, from its quoted name and whether it holds edges.
pub(crate) fn statements(
    edits: &[Edit],
    define: fn(&str, bool) -> String,
) -> Result<(String, Variables)> {
    let mut text = String::new();
    let (mut removed_edges, mut removed): (Vec<RecordId>, Vec<RecordId>) = Default::default();
    let mut replaced: Vec<Vec<Value>> = Vec::new();
    // Nodes sort before the edges that lead to them.
    let mut added: BTreeMap<(bool, &str), Vec<Value>> = BTreeMap::new();
    for edit in edits {
        let (table, key, existed, record) = match edit {
            Edit::Film { id, before, after } => {
                ("film", id.as_str(), before.is_some(), after.clone().map(encode))
            }
            Edit::Node { kind, id, before, after } => {
                let record = after.clone().map(|name| encode(NodeRecord { id: id.clone(), name }));
                (&**kind, id.as_str(), before.is_some(), record)
            }
            Edit::Edge { relation, film, node, before, after } => {
                removed_edges.extend(before.map(|_| pair_id(&relation.name, film, node)));
                if let Some(place) = *after {
                    let edge = EdgeRecord { film: film.clone(), node: node.clone(), place };
                    added.entry((true, &relation.name)).or_default().push(edge.to_value(relation));
                }
                continue;
            }
            Edit::Relation { relation, added } => {
                if *added {
                    text += &(define(&quoted(&relation.kind)?, false)
                        + &define(&quoted(&relation.name)?, true));
                }
                ("_relation", &*relation.name, true, added.then(|| encode(relation.clone())))
            }
        };
        match (existed, record) {
            (true, Some(record)) => replaced.push(vec![Value::RecordId(id(table, key)), record]),
            (false, Some(record)) => added.entry((false, table)).or_default().push(record),
            (_, None) => removed.push(id(table, key)),
        }
    }
    let mut variables = Variables::new();
    variables.insert("removed", [removed_edges, removed].concat());
    variables.insert("replaced", replaced);
    text +=
        "DELETE $removed; FOR $pair IN $replaced { UPSERT $pair[0] CONTENT $pair[1] RETURN NONE };";
    for (number, ((edges, table), records)) in added.into_iter().enumerate() {
        let relation = if edges { "RELATION" } else { "" };
        _ = write!(text, "INSERT {relation} INTO {} $added{number} RETURN NONE;", quoted(table)?);
        variables.insert(format!("added{number}"), records);
    }
    Ok((text, variables))
}
