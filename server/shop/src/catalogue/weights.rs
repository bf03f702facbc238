//! How much each relation is worth saying. Each list is by the relations' numbers.

use reelgraph_recommend::{Following, Meaning, Node};

use super::Catalogue;

impl Catalogue {
    pub fn meanings(&self) -> impl Iterator<Item = Meaning> {
        self.relations.iter().map(|relation| Meaning::of(&relation.name))
    }

    pub fn is_telling(&self, node: Node) -> bool {
        self.graph.is_telling(node, self.films.len())
    }

    pub fn telling_weights(&self) -> Vec<f32> {
        self.meanings().map(|meaning| meaning.salience).collect()
    }

    /// Only of those whose films people follow.
    pub fn maker_weights(&self) -> Vec<f32> {
        self.meanings()
            .map(|meaning| meaning.salience * f32::from(meaning.following == Following::Maker))
            .collect()
    }
}
