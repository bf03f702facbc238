//! What an item has in common with others, in the graph.

use std::collections::HashMap;

use crate::{Graph, Item, Node};

/// Sharing a node means more the fewer items have it, and nothing if most do.
fn rarity(graph: &Graph, items: usize, node: Node) -> f32 {
    let rarity = (items as f32 / graph.edges(node).len() as f32).ln().max(0.1);
    if graph.is_telling(node, items) { rarity } else { 0.0 }
}

/// A seed and another item both have `relation` to `node`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Connection {
    pub seed: Item,
    pub relation: usize,
    pub node: Node,
    /// The relation's weight times the node's rarity.
    pub strength: f32,
}

/// What a set of seeds touches, for finding what other items have in common with them.
pub struct Connections<'a> {
    graph: &'a Graph,
    seed_by_edge: HashMap<(u32, Node), Item>,
}

impl<'a> Connections<'a> {
    /// Where several seeds share an edge, the earliest in `seeds` is the one named.
    pub fn of(graph: &'a Graph, seeds: &[Item]) -> Self {
        let edges = |&seed: &Item| {
            graph.edges(seed).iter().map(move |edge| ((edge.relation, edge.tail), seed))
        };
        Self { graph, seed_by_edge: seeds.iter().rev().flat_map(edges).collect() }
    }

    /// What `item` shares with the seeds, the most telling first. A weight of 0 rules a relation out.
    pub fn to(&self, items: usize, weights: &[f32], item: Item) -> Vec<Connection> {
        let connections = self.graph.edges(item).iter().filter_map(|&edge| {
            let seed = *self.seed_by_edge.get(&(edge.relation, edge.tail))?;
            let relation = self.graph.stored_relation(edge);
            let strength = weights[relation] * rarity(self.graph, items, edge.tail);
            let connection = Connection { seed, relation, node: edge.tail, strength };
            (strength > 0.0 && seed != item).then_some(connection)
        });
        let mut connections: Vec<_> = connections.collect();
        // Of equals the first listed leads, which among a cast is the better billed.
        connections.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        connections
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Triple;

    #[test]
    fn a_rare_link_leads_and_one_that_most_items_have_is_none() {
        // Of eight items, four have genre 8, two director 9, and seven genre 10.
        let fact = |relation, tail| move |head| Triple { head, relation, tail };
        let facts =
            (0..4).map(fact(0, 8)).chain([0, 3].map(fact(1, 9))).chain((0..7).map(fact(0, 10)));
        let graph = Graph::new(11, 2, &Vec::from_iter(facts));
        let connections = Connections::of(&graph, &[0]);
        let shared: Vec<_> = connections.to(8, &[1.0, 1.0], 3).iter().map(|c| c.node).collect();
        assert_eq!(shared, [9, 8]);
        assert_eq!(connections.to(8, &[0.0, 1.0], 1), []);
        assert_eq!(connections.to(8, &[1.0, 1.0], 6), []);
    }
}
