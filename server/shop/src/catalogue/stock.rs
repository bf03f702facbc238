//! The catalogue as an import sees it.

use reelgraph_import::catalogue::Stock;
use reelgraph_store::{FilmRecord, Relation};

use super::Catalogue;

impl Stock for Catalogue {
    fn films(&self) -> &[FilmRecord] {
        &self.films
    }

    fn film(&self, id: &str) -> Option<&FilmRecord> {
        self.film_places.get(id).map(|&film| &self.films[film as usize])
    }

    fn relations(&self) -> &[Relation] {
        &self.relations
    }

    fn node(&self, id: &str) -> Option<(&str, &str)> {
        self.node_places.get(id).map(|&node| (self.kind(node), self.name(node)))
    }
}
