//! Gathers edits, filling in what each record now is.

use reelgraph_api::{Code, FilmId, NodeId};
use reelgraph_import::{ids::node_id, tidy_name};
use reelgraph_recommend::{Item, Node};
use reelgraph_store::{Edit, FilmRecord, Relation};

use super::Proposal;
use crate::{Error, Result, catalogue::Catalogue, unique};

pub struct Draft<'a> {
    pub catalogue: &'a Catalogue,
    edits: Vec<Edit>,
}

pub(super) fn tidy(field: &str, name: &str) -> Result<String> {
    tidy_name(name).map_err(|fault| Error::in_field(Code::Invalid, field, fault))
}

impl<'a> Draft<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, edits: Vec::new() }
    }

    pub fn propose(self, summary: String) -> Proposal {
        Proposal::new(summary, self.edits)
    }

    pub fn put_film(&mut self, film: FilmRecord) {
        let before = self
            .catalogue
            .find_film(&film.id)
            .map(|found| Box::new(self.catalogue.film(found).clone()));
        self.edits.push(Edit::Film { id: film.id.clone(), before, after: Some(Box::new(film)) });
    }

    pub fn add_relation(&mut self, relation: Relation) {
        let edit = Edit::Relation { relation, added: true };
        if !self.edits.contains(&edit) {
            self.edits.push(edit);
        }
    }

    /// Another node may have the name already, as two people can. Within one draft a name is added once.
    pub fn add_node(&mut self, kind: &str, name: String) -> NodeId {
        let added = self.edits.iter().find_map(|edit| match edit {
            Edit::Node { kind: its, id, before: None, after: Some(same) }
                if its == kind && *same == name =>
            {
                Some(id.clone())
            }
            _ => None,
        });
        added.unwrap_or_else(|| {
            let usual = node_id(kind, &name);
            let id = self
                .catalogue
                .find_node(&usual)
                .map_or(usual, |_| node_id(kind, &format!("{name} {}", unique::random(4))));
            self.edits.push(Edit::Node {
                kind: kind.to_owned(),
                id: id.clone(),
                before: None,
                after: Some(name),
            });
            id
        })
    }

    /// `None` removes the node, whose edges the caller sees to.
    pub fn name_node(&mut self, node: Node, after: Option<String>) {
        let (kind, record) = (self.catalogue.kind(node).to_owned(), self.catalogue.node(node));
        self.edits.push(Edit::Node {
            kind,
            id: record.id.clone(),
            before: Some(record.name.clone()),
            after,
        });
    }

    /// `None` removes the edge.
    pub fn set_edge(
        &mut self,
        relation: &Relation,
        film: &FilmId,
        node: &NodeId,
        after: Option<u32>,
    ) {
        let before = self.catalogue.place(relation, film, node);
        self.edits.push(Edit::Edge {
            relation: relation.clone(),
            film: film.clone(),
            node: node.clone(),
            before,
            after,
        });
    }

    /// Removes a film or node, and its edges.
    pub fn remove(&mut self, vertex: Node) {
        let catalogue = self.catalogue;
        for (relation, other) in catalogue.links(vertex) {
            let (film, node): (Item, Node) = (vertex.min(other), vertex.max(other));
            self.set_edge(relation, &catalogue.film(film).id, &catalogue.node(node).id, None);
        }
        match catalogue.is_film(vertex) {
            false => self.name_node(vertex, None),
            true => {
                let film = catalogue.film(vertex);
                self.edits.push(Edit::Film {
                    id: film.id.clone(),
                    before: Some(Box::new(film.clone())),
                    after: None,
                });
            }
        }
    }
}
