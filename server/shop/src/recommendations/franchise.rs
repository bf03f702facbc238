//! Tells which films are of one franchise.

use reelgraph_recommend::{Item, Node};

use crate::{
    catalogue::{Catalogue, PERSON},
    search::significant_words,
};

/// What tells a film's franchise. Few catalogues name it, so titles and crews stand in.
pub struct Kin {
    first_word: Option<String>,
    /// Both sorted.
    series: Vec<Node>,
    people: Vec<Node>,
}

impl Kin {
    pub fn of(catalogue: &Catalogue, film: Item) -> Self {
        let nodes = |kinds: &[&str]| {
            let links =
                catalogue.links(film).filter(|(relation, _)| kinds.contains(&&*relation.kind));
            let mut nodes: Vec<_> = links.map(|(_, node)| node).collect();
            nodes.sort_unstable();
            nodes.dedup();
            nodes
        };
        Self {
            first_word: significant_words(&catalogue.film(film).title).next(),
            series: nodes(&["series", "franchise", "collection"]),
            people: nodes(&[PERSON]),
        }
    }

    /// A maker may keep one crew for many films, so without `by_crew` that alone is no sign.
    pub fn is_related(&self, other: &Self, by_crew: bool) -> bool {
        let shared = |own: &[Node], others: &[Node]| {
            own.iter().filter(|node| others.binary_search(node).is_ok()).count()
        };
        let same_start = self.first_word.is_some() && self.first_word == other.first_word;
        let people = shared(&self.people, &other.people);
        shared(&self.series, &other.series) > 0
            || same_start && people >= 2
            || by_crew && people >= 5
    }
}
