//! What admins have changed, which an import leaves as it is.

use std::collections::{HashMap, HashSet};

use reelgraph_api::{FilmId, NodeId};
use reelgraph_store::{Edit, FilmRecord, Relation, Store};
use serde_json::{Value, json};

use crate::{Error, Result};

#[derive(Default)]
pub struct AdminsEdits {
    /// For each edited field of a film, what it held before the first edit and after the last.
    fields: HashMap<FilmId, HashMap<String, [Value; 2]>>,
    deleted_films: HashSet<FilmId>,
    /// For each edited node, its name before the first edit and after the last.
    nodes: HashMap<NodeId, [Option<String>; 2]>,
    deleted_edges: HashSet<(FilmId, Relation, NodeId)>,
}

impl AdminsEdits {
    /// An undo is in the log too, and so cancels what it undid.
    pub async fn load(store: &Store) -> Result<Self> {
        let mut all = Self::default();
        for number in 1..=store.last_change().await? {
            store.edits(number).await?.into_iter().flatten().for_each(|edit| all.note(edit));
        }
        Ok(all)
    }

    fn note(&mut self, edit: Edit) {
        match edit {
            Edit::Film { id, before: Some(before), after: Some(after) } => {
                let (before, after) = (json!(before), json!(after));
                let fields = self.fields.entry(id).or_default();
                for field in [&before, &after].into_iter().flat_map(field_names) {
                    if before[field] != after[field] {
                        let first = || [before[field].clone(), Value::Null];
                        fields.entry(field.clone()).or_insert_with(first)[1] = after[field].clone();
                    }
                }
            }
            Edit::Film { id, after: None, .. } => _ = self.deleted_films.insert(id),
            Edit::Film { id, .. } => _ = self.deleted_films.remove(&id),
            Edit::Edge { film, relation, node, after: None, .. } => {
                self.deleted_edges.insert((film, relation, node));
            }
            Edit::Edge { film, relation, node, .. } => {
                self.deleted_edges.remove(&(film, relation, node));
            }
            Edit::Node { id, before, after, .. } => {
                self.nodes.entry(id).or_insert([before, None])[1] = after
            }
            Edit::Relation { .. } => {}
        }
    }

    pub fn deleted_film(&self, film: &FilmId) -> bool {
        self.deleted_films.contains(film)
    }

    pub fn touched_node(&self, node: &NodeId) -> bool {
        self.nodes.get(node).is_some_and(|[first, last]| first != last)
    }

    pub fn deleted_edge(&self, film: &FilmId, relation: &Relation, node: &NodeId) -> bool {
        self.deleted_film(film)
            || !self.deleted_edges.is_empty()
                && self.deleted_edges.contains(&(film.clone(), relation.clone(), node.clone()))
    }

    /// `film`, with each edited field as the admin left it.
    pub fn laid_over(&self, film: FilmRecord) -> Result<FilmRecord> {
        let Some(fields) = self.fields.get(&film.id) else { return Ok(film) };
        let mut record = json!(film);
        for (field, [_, last]) in fields.iter().filter(|(_, [first, last])| first != last) {
            record[field] = last.clone();
        }
        serde_json::from_value(record).map_err(Error::fault)
    }
}

fn field_names(record: &Value) -> impl Iterator<Item = &String> {
    record.as_object().into_iter().flat_map(|fields| fields.keys())
}
