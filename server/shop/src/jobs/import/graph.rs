//! The films' facts, as nodes and edges.

use std::collections::{HashMap, HashSet};

use reelgraph_import::movielens::PEOPLE_RELATIONS;
use reelgraph_store::{EdgeRecord, NodeRecord, Relation, Store};

use super::{
    AdminsEdits, Import,
    chunks::{CHUNK, write_all},
};
use crate::{
    Result,
    catalogue::{Catalogue, PERSON},
    editing::node_id,
    jobs::OnProgress,
};

/// What the files have and the store does not: nodes by kind, and edges by relation.
#[derive(Default)]
struct Additions {
    nodes: HashMap<String, Vec<NodeRecord>>,
    edges: HashMap<Relation, Vec<EdgeRecord>>,
}

impl Import {
    /// Returns how many edges were new.
    pub(super) async fn write_graph(
        &self,
        store: &Store,
        before: &Catalogue,
        edits: &AdminsEdits,
        progress: OnProgress<'_>,
    ) -> Result<usize> {
        let Additions { nodes, edges } = self.additions(before, edits);
        for relation in edges.keys() {
            store.add_relation(relation).await?;
        }
        let mut writes = Vec::new();
        for (kind, nodes) in &nodes {
            writes.extend(nodes.chunks(CHUNK).map(|nodes| {
                let (store, kind, nodes) = (store.clone(), kind.clone(), nodes.to_vec());
                (nodes.len(), async move { store.add_nodes(&kind, nodes).await })
            }));
        }
        write_all(
            "People and topics",
            nodes.values().map(Vec::len).sum(),
            writes.into_iter(),
            progress,
        )
        .await?;

        let mut writes = Vec::new();
        for (relation, edges) in &edges {
            writes.extend(edges.chunks(CHUNK).map(|edges| {
                let (store, relation, edges) = (store.clone(), relation.clone(), edges.to_vec());
                (edges.len(), async move { store.add_edges(&relation, &edges).await })
            }));
        }
        let new_edges = edges.values().map(Vec::len).sum();
        write_all("Facts", new_edges, writes.into_iter(), progress).await?;
        Ok(new_edges)
    }

    fn additions(&self, before: &Catalogue, edits: &AdminsEdits) -> Additions {
        let (mut additions, mut added_nodes) = (Additions::default(), HashSet::new());
        for (&movie, film) in &self.files.films {
            let film_id = self.film_id(movie);
            let known = before.find_film(&film_id).into_iter().flat_map(|film| before.links(film));
            let known: HashSet<_> =
                known.map(|(relation, node)| (relation, &before.node(node).id)).collect();
            for ((relation, name), place) in film.facts.iter().zip(0..) {
                let relation = relation_named(relation);
                let node = node_id(&relation.kind, name);
                if edits.deleted_edge(&film_id, &relation, &node) {
                    continue;
                }
                if before.find_node(&node).is_none() && added_nodes.insert(node.clone()) {
                    let record = NodeRecord { id: node.clone(), name: name.clone() };
                    additions.nodes.entry(relation.kind.clone()).or_default().push(record);
                }
                if !known.contains(&(&relation, &node)) {
                    let edge = EdgeRecord { film: film_id.clone(), node, place };
                    additions.edges.entry(relation).or_default().push(edge);
                }
            }
        }
        additions
    }
}

/// Nodes and edges both live in tables, so the relation to a `genre` must have another name.
fn relation_named(name: &str) -> Relation {
    match PEOPLE_RELATIONS.contains(&name) {
        true => Relation { name: name.to_owned(), kind: PERSON.to_owned() },
        false => Relation { name: format!("has_{name}"), kind: name.to_owned() },
    }
}
