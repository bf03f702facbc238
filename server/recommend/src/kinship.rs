//! How items are related through the graph alone, with no training.

use std::collections::HashMap;

use crate::{Graph, Item, Node, Ranked, ranking::best};

/// A node with more edges than this says too little about any of them to be worth walking.
const HUB_EDGES: usize = 2000;

/// Sharing a node means more the fewer items have it.
fn rarity(graph: &Graph, items: usize, node: Node) -> f32 {
    (items as f32 / graph.edges(node).len() as f32).ln().max(0.0)
}

/// The items that share the most with `item`, rare nodes counting most.
/// `weights` scales each stored relation, and `items` is how many of the nodes are items.
pub fn similar_items(
    graph: &Graph,
    items: usize,
    weights: &[f32],
    item: Item,
    length: usize,
) -> Vec<Item> {
    let mut shared: HashMap<Item, f32> = HashMap::new();
    for &edge in graph.edges(item) {
        let others = graph.edges(edge.tail);
        if others.len() > HUB_EDGES {
            continue;
        }
        let weight = weights[graph.stored_relation(edge)] * rarity(graph, items, edge.tail);
        for other in others.iter().filter(|other| other.tail != item) {
            *shared.entry(other.tail).or_default() += weight;
        }
    }
    let picks = shared.into_iter().filter(|&(other, _)| (other as usize) < items);
    // An item with a long list of facts shares something with everything, so length is damped.
    let picks = picks.map(|(item, weight)| Ranked {
        item,
        score: weight / (graph.edges(item).len() as f32 + 20.0).sqrt(),
    });
    best(picks, length).iter().map(|pick| pick.item).collect()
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

    /// Six items. Node 6 is a genre of 0 to 3, and node 7 directed 0 and 3.
    fn graph() -> Graph {
        let genre = (0..4).map(|head| Triple { head, relation: 0, tail: 6 });
        let director = [0, 3].map(|head| Triple { head, relation: 1, tail: 7 });
        Graph::new(8, 2, &genre.chain(director).collect::<Vec<_>>())
    }

    #[test]
    fn a_rare_link_outranks_a_common_one() {
        let graph = graph();
        assert_eq!(similar_items(&graph, 6, &[1.0, 1.0], 0, 5), [3, 1, 2]);

        let connections = Connections::of(&graph, &[0]);
        let shared: Vec<_> = connections.to(6, &[1.0, 1.0], 3).iter().map(|c| c.node).collect();
        assert_eq!(shared, [7, 6]);
        assert_eq!(connections.to(6, &[0.0, 1.0], 1), []);
    }
}
