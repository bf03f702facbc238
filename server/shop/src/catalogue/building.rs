//! Builds a catalogue from the store, or from another and some edits. Both ways give the same one.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use reelgraph_api::{FilmId, NodeId};
use reelgraph_recommend::{Graph, Node, Triple};
use reelgraph_store::{EdgeRecord, Edit, FilmRecord, NodeRecord, Relation, Store};

use super::Catalogue;
use crate::Result;

/// An edge's place, relation, film and node, which is the order that edges are kept in.
type Fact = (u32, u32, Node, Node);

impl Catalogue {
    pub async fn load(store: &Store) -> Result<Self> {
        let (films, relations) = (store.films().await?, store.relations().await?);
        let mut nodes = Vec::new();
        for kind in relations.iter().map(|relation| relation.kind.as_str()).collect::<BTreeSet<_>>()
        {
            let shared: Arc<str> = kind.into();
            nodes.extend(store.nodes(kind).await?.into_iter().map(|node| (node, shared.clone())));
        }
        let catalogue = Self::without_edges(films, nodes, relations);
        let mut facts = Vec::new();
        for (number, relation) in catalogue.relations.iter().enumerate() {
            let add = |edge: EdgeRecord| {
                facts.extend(catalogue.fact(number, &edge.film, &edge.node, edge.place))
            };
            store.each_edge(relation, add).await?;
        }
        Ok(catalogue.with_edges(facts))
    }

    /// Edges that `edits` leave with a missing end are dropped. A catalogue that was loaded while
    /// they were made, and has some of them, comes out right too.
    pub fn edited(&self, edits: &[Edit]) -> Self {
        let (mut films, mut nodes, mut relations) =
            (Vec::new(), Vec::new(), self.relations.clone());
        let (mut replaced, mut cut) = (HashSet::new(), HashSet::new());
        for edit in edits {
            match edit {
                Edit::Film { id, after, .. } => {
                    replaced.extend(self.find_film(id));
                    films.extend(after.as_deref().cloned());
                }
                Edit::Node { kind, id, after, .. } => {
                    replaced.extend(self.find_node(id));
                    nodes.extend(
                        after.clone().map(|name| {
                            (NodeRecord { id: id.clone(), name }, kind.as_str().into())
                        }),
                    );
                }
                Edit::Edge { relation, film, node, .. } => {
                    cut.extend(
                        self.find_relation(&relation.name)
                            .and_then(|number| self.fact(number, film, node, 0)),
                    );
                }
                Edit::Relation { relation, added } => {
                    relations.retain(|other| other != relation);
                    relations.extend(added.then(|| relation.clone()));
                }
            }
        }
        films.extend(
            self.all_films()
                .filter(|film| !replaced.contains(film))
                .map(|film| self.film(film).clone()),
        );
        nodes.extend(
            self.all_nodes()
                .zip(&self.nodes)
                .filter(|(node, _)| !replaced.contains(node))
                .map(|(_, node)| node.clone()),
        );
        let new = Self::without_edges(films, nodes, relations);

        let films = self.film_ids.iter().map(|id| new.find_film(id));
        let renumbered: Vec<_> =
            films.chain(self.nodes.iter().map(|(node, _)| new.find_node(&node.id))).collect();
        let relations: Vec<_> =
            self.relations.iter().map(|relation| new.find_relation(&relation.name)).collect();
        let mut facts = Vec::new();
        for film in self.all_films() {
            let kept = |(edge, &place): (&reelgraph_recommend::Edge, &u32)| {
                let (relation, head, tail) = (
                    relations[edge.relation as usize]?,
                    renumbered[film as usize]?,
                    renumbered[edge.tail as usize]?,
                );
                (!cut.contains(&(0, edge.relation, film, edge.tail))).then_some((
                    place,
                    relation as u32,
                    head,
                    tail,
                ))
            };
            facts.extend(
                self.graph.edges(film).iter().zip(&self.billing[film as usize]).filter_map(kept),
            );
        }
        facts.extend(edits.iter().filter_map(|edit| match edit {
            Edit::Edge { relation, film, node, after, .. } => {
                new.fact(new.find_relation(&relation.name)?, film, node, (*after)?)
            }
            _ => None,
        }));
        new.with_edges(facts)
    }

    /// The edits that make this catalogue from an empty one.
    pub fn as_edits(&self) -> impl Iterator<Item = Edit> + Send {
        let relations = self
            .relations
            .iter()
            .map(|relation| Edit::Relation { relation: relation.clone(), added: true });
        let films = self.films.iter().map(|film| Edit::Film {
            id: film.id.clone(),
            before: None,
            after: Some(Box::new(film.clone())),
        });
        let nodes = self.nodes.iter().map(|(node, kind)| Edit::Node {
            kind: kind.to_string(),
            id: node.id.clone(),
            before: None,
            after: Some(node.name.clone()),
        });
        let edges = self.all_films().flat_map(move |film| {
            self.billed_links(film).map(move |(relation, node, place)| Edit::Edge {
                relation: relation.clone(),
                film: self.film(film).id.clone(),
                node: self.node(node).id.clone(),
                before: None,
                after: Some(place),
            })
        });
        relations.chain(films).chain(nodes).chain(edges)
    }

    fn fact(&self, relation: usize, film: &FilmId, node: &NodeId, place: u32) -> Option<Fact> {
        Some((place, relation as u32, self.find_film(film)?, self.find_node(node)?))
    }

    fn without_edges(
        mut films: Vec<FilmRecord>,
        mut nodes: Vec<(NodeRecord, Arc<str>)>,
        mut relations: Vec<Relation>,
    ) -> Self {
        films.sort_by(|a, b| a.id.cmp(&b.id));
        nodes.sort_by(|a, b| (&a.1, &a.0.id).cmp(&(&b.1, &b.0.id)));
        relations.sort_by(|a, b| a.name.cmp(&b.name));
        let film_ids: Arc<[FilmId]> = films.iter().map(|film| film.id.clone()).collect();
        let node_places: HashMap<_, _> =
            nodes.iter().map(|(node, _)| node.id.clone()).zip(films.len() as Node..).collect();
        Self {
            film_places: film_ids.iter().cloned().zip(0..).collect(),
            graph: Graph::new(0, 0, &[]),
            billing: vec![Vec::new(); films.len()],
            film_counts: Vec::new(),
            films,
            film_ids,
            nodes,
            relations,
            node_places,
        }
    }

    fn with_edges(mut self, mut facts: Vec<Fact>) -> Self {
        facts.sort_unstable();
        facts.iter().for_each(|&(place, _, film, _)| self.billing[film as usize].push(place));
        let triples: Vec<_> = facts
            .into_iter()
            .map(|(_, relation, head, tail)| Triple { head, relation, tail })
            .collect();
        self.graph =
            Graph::new(self.films.len() + self.nodes.len(), self.relations.len(), &triples);
        let on_sale = |node| {
            self.films_of(node).into_iter().filter(|&film| !self.film(film).withdrawn).count()
        };
        self.film_counts = self.all_nodes().map(on_sale).collect();
        self
    }
}
