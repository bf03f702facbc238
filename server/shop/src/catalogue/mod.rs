//! The catalogue and its graph, read into memory.

mod building;
mod counts;
mod stock;
mod totals;
mod weights;

use std::{collections::HashMap, sync::Arc};

use reelgraph_api::{self as api, FilmId, FilmName, NodeId};
use reelgraph_recommend::{Graph, Item, Node};
use reelgraph_store::{FilmRecord, NodeRecord, Relation};

pub use self::{counts::Counts, totals::Totals};

pub const FILM: &str = "film";
pub const PERSON: &str = "person";
pub const GENRE: &str = "genre";
pub const COUNTRY: &str = "country";

/// In the graph the films come first, in the order of `films`, and then `nodes`.
pub struct Catalogue {
    pub films: Vec<FilmRecord>,
    pub film_ids: Arc<[FilmId]>,
    /// Each with its kind.
    nodes: Vec<(NodeRecord, Arc<str>)>,
    pub relations: Vec<Relation>,
    pub graph: Graph,
    /// For each film, the stored place of each of its edges.
    billing: Vec<Vec<u32>>,
    /// For each node, how many films on sale it has.
    film_counts: Vec<usize>,
    film_places: HashMap<FilmId, Item>,
    node_places: HashMap<NodeId, Node>,
}

impl Catalogue {
    pub fn find_film(&self, id: &FilmId) -> Option<Item> {
        self.film_places.get(id).copied()
    }

    pub fn find_node(&self, id: &NodeId) -> Option<Node> {
        self.node_places.get(id).copied()
    }

    /// A film or any other node. No two share an id.
    pub fn find(&self, id: &str) -> Option<Node> {
        self.film_places.get(id).or_else(|| self.node_places.get(id)).copied()
    }

    pub fn find_relation(&self, name: &str) -> Option<usize> {
        self.relations.iter().position(|relation| relation.name == name)
    }

    pub fn film(&self, film: Item) -> &FilmRecord {
        &self.films[film as usize]
    }

    pub fn film_name(&self, film: Item) -> FilmName {
        FilmName { id: self.film(film).id.clone(), title: self.film(film).title.clone() }
    }

    pub fn is_film(&self, node: Node) -> bool {
        (node as usize) < self.films.len()
    }

    pub fn all_films(&self) -> std::ops::Range<Item> {
        0..self.films.len() as Item
    }

    pub fn all_nodes(&self) -> std::ops::Range<Node> {
        self.films.len() as Node..self.graph.node_count() as Node
    }

    pub fn nodes_of_kind(&self, kind: &str) -> impl Iterator<Item = Node> {
        self.all_nodes().filter(move |&node| self.kind(node) == kind)
    }

    pub fn node(&self, node: Node) -> &NodeRecord {
        &self.nodes[node as usize - self.films.len()].0
    }

    /// This and the next two take a film too.
    pub fn kind(&self, node: Node) -> &str {
        if self.is_film(node) { FILM } else { &self.nodes[node as usize - self.films.len()].1 }
    }

    pub fn id(&self, node: Node) -> &str {
        if self.is_film(node) { self.film(node).id.as_str() } else { self.node(node).id.as_str() }
    }

    pub fn name(&self, node: Node) -> &str {
        if self.is_film(node) { &self.film(node).title } else { &self.node(node).name }
    }

    /// What a film or node is linked to, and by which relation.
    pub fn links(&self, node: Node) -> impl Iterator<Item = (&Relation, Node)> {
        (self.graph.edges(node).iter())
            .map(|&edge| (&self.relations[self.graph.stored_relation(edge)], edge.tail))
    }

    /// A film's links, each with its stored place in the billing.
    pub fn billed_links(&self, film: Item) -> impl Iterator<Item = (&Relation, Node, u32)> {
        self.links(film)
            .zip(&self.billing[film as usize])
            .map(|((relation, node), &place)| (relation, node, place))
    }

    /// The stored place of an edge, if it is there.
    pub fn place(&self, relation: &Relation, film: &FilmId, node: &NodeId) -> Option<u32> {
        let wanted = (relation, self.find_node(node)?);
        self.billed_links(self.find_film(film)?)
            .find(|link| (link.0, link.1) == wanted)
            .map(|link| link.2)
    }

    /// Each film once, though a person may have several credits on it.
    pub fn films_of(&self, node: Node) -> Vec<Item> {
        let mut films: Vec<_> = self.graph.edges(node).iter().map(|edge| edge.tail).collect();
        films.sort_unstable();
        films.dedup();
        films
    }

    pub fn genres(&self, film: Item) -> impl Iterator<Item = &str> {
        let genres = self.links(film).filter(|(relation, _)| relation.kind == GENRE);
        genres.map(|(_, genre)| self.node(genre).name.as_str())
    }

    pub fn show_node(&self, node: Node) -> api::Node {
        api::Node {
            id: self.node(node).id.clone(),
            kind: self.kind(node).to_owned(),
            name: self.node(node).name.clone(),
            film_count: self.film_counts[node as usize - self.films.len()],
        }
    }
}
