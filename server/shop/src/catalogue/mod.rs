//! The catalogue and its graph, read into memory.

mod totals;

use std::collections::HashMap;

use reelgraph_api::{self as api, FilmId, NodeId};
use reelgraph_recommend::{Graph, Item, Node, Triple};
use reelgraph_store::{FilmRecord, NodeRecord, Relation, Store};

pub use self::totals::Totals;
use crate::Result;

pub const PERSON: &str = "person";
pub const GENRE: &str = "genre";
pub const COUNTRY: &str = "country";

/// In the graph the films come first, in the order of `films`, and then `nodes`.
pub struct Catalogue {
    pub films: Vec<FilmRecord>,
    /// Each with its kind.
    nodes: Vec<(NodeRecord, String)>,
    pub relations: Vec<Relation>,
    pub graph: Graph,
    film_places: HashMap<FilmId, Item>,
    node_places: HashMap<NodeId, Node>,
}

impl Catalogue {
    pub async fn load(store: &Store) -> Result<Self> {
        let (films, relations) = (store.films().await?, store.relations().await?);
        let mut nodes = Vec::new();
        for kind in relations
            .iter()
            .map(|relation| &relation.kind)
            .collect::<std::collections::BTreeSet<_>>()
        {
            nodes.extend(store.nodes(kind).await?.into_iter().map(|node| (node, kind.clone())));
        }
        let film_places: HashMap<_, _> =
            films.iter().map(|film| film.id.clone()).zip(0..).collect();
        let node_places: HashMap<_, _> =
            nodes.iter().map(|(node, _)| node.id.clone()).zip(films.len() as Node..).collect();

        let mut facts = Vec::new();
        for (relation, number) in relations.iter().zip(0..) {
            let add = |edge: reelgraph_store::EdgeRecord| {
                if let (Some(&head), Some(&tail)) =
                    (film_places.get(&edge.film), node_places.get(&edge.node))
                {
                    facts.push((edge.place, Triple { head, relation: number, tail }));
                }
            };
            store.each_edge(relation, add).await?;
        }
        facts.sort_by_key(|&(place, _)| place);
        let facts: Vec<_> = facts.into_iter().map(|(_, fact)| fact).collect();
        let graph = Graph::new(films.len() + nodes.len(), relations.len(), &facts);
        Ok(Self { films, nodes, relations, graph, film_places, node_places })
    }

    pub fn find_film(&self, id: &FilmId) -> Option<Item> {
        self.film_places.get(id).copied()
    }

    pub fn find_node(&self, id: &NodeId) -> Option<Node> {
        self.node_places.get(id).copied()
    }

    pub fn film(&self, film: Item) -> &FilmRecord {
        &self.films[film as usize]
    }

    pub fn all_films(&self) -> std::ops::Range<Item> {
        0..self.films.len() as Item
    }

    pub fn nodes_of_kind(&self, kind: &str) -> impl Iterator<Item = Node> {
        (self.films.len() as Node..)
            .zip(&self.nodes)
            .filter(move |(_, (_, its))| its == kind)
            .map(|(node, _)| node)
    }

    pub fn node(&self, node: Node) -> &NodeRecord {
        &self.nodes[node as usize - self.films.len()].0
    }

    pub fn kind(&self, node: Node) -> &str {
        &self.nodes[node as usize - self.films.len()].1
    }

    /// What a film or node is linked to, and by which relation.
    pub fn links(&self, node: Node) -> impl Iterator<Item = (&Relation, Node)> {
        (self.graph.edges(node).iter())
            .map(|&edge| (&self.relations[self.graph.stored_relation(edge)], edge.tail))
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
        let (record, kind) = (self.node(node), self.kind(node));
        let film_count =
            if kind == PERSON { self.films_of(node).len() } else { self.graph.edges(node).len() };
        api::Node {
            id: record.id.clone(),
            kind: kind.to_owned(),
            name: record.name.clone(),
            film_count,
        }
    }

    /// How much sharing each relation says about two films, by its number in the graph.
    pub fn kinship_weights(&self) -> Vec<f32> {
        let weight = |relation: &Relation| match relation.name.as_str() {
            "director" => 1.5,
            "has_genre" | "has_subgenre" | "has_subject" => 1.0,
            "actor" | "writer" | "has_studio" => 0.7,
            "has_country" | "has_language" | "has_category" => 0.4,
            _ => 0.3,
        };
        self.relations.iter().map(weight).collect()
    }
}
