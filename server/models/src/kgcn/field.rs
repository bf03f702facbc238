//! Each entity's `K` neighbours.

use std::cmp::Reverse;

use rand::{rngs::SmallRng, seq::SliceRandom};
use reelgraph_recommend::{Edge, Graph, Node};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sampling {
    /// The neighbours that share most neighbours with the entity. Where films link only to their
    /// attributes every such count is 0, so of equals the better connected comes first, which has
    /// more to pass on, and of those the seed decides.
    Common,
    Uniform,
}

pub struct Field {
    pub size: usize,
    /// `size` edges for each node. With too few they repeat, and with none the node leads to itself.
    edges: Vec<Edge>,
}

impl Field {
    pub fn new(graph: &Graph, size: usize, sampling: Sampling, rng: &mut SmallRng) -> Self {
        let nodes = 0..graph.node_count() as Node;
        let tails = |node| {
            let mut tails: Vec<_> = graph.edges(node).iter().map(|edge| edge.tail).collect();
            tails.sort_unstable();
            tails.dedup();
            tails
        };
        let tails: Vec<_> = nodes.clone().map(tails).collect();
        let in_common = |one: Node, other: Node| {
            let [one, other] = [one, other].map(|node| &tails[node as usize]);
            let (fewer, more) = if one.len() < other.len() { (one, other) } else { (other, one) };
            fewer.iter().filter(|node| more.binary_search(node).is_ok()).count()
        };
        let mut edges = Vec::with_capacity(size * tails.len());
        for node in nodes {
            let mut own = graph.edges(node).to_vec();
            own.shuffle(rng);
            if sampling == Sampling::Common {
                own.sort_by_cached_key(|edge| {
                    Reverse((in_common(node, edge.tail), tails[edge.tail as usize].len()))
                });
            }
            own.extend(
                own.is_empty().then_some(Edge { relation: graph.self_relation(), tail: node }),
            );
            edges.extend(own.iter().cycle().take(size));
        }
        Self { size, edges }
    }

    /// The neighbours of each of `nodes` in turn, and their relations.
    pub fn around(&self, nodes: &[i32]) -> (Vec<i32>, Vec<i32>) {
        let edges =
            nodes.iter().flat_map(|&node| &self.edges[node as usize * self.size..][..self.size]);
        edges.map(|edge| (edge.tail as i32, edge.relation as i32)).unzip()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use reelgraph_recommend::Triple;

    use super::*;

    #[test]
    fn those_that_share_most_neighbours_come_first_and_too_few_repeat() {
        // Of node 0's neighbours, 1 shares two with it, 2 and 3 share one, and 4 none. Node 3 also has 5.
        let facts = [(0, 4), (0, 2), (0, 3), (0, 1), (1, 2), (1, 3), (3, 5)]
            .map(|(head, tail)| Triple { head, relation: 0, tail });
        let field = Field::new(
            &Graph::new(7, 1, &facts),
            3,
            Sampling::Common,
            &mut SmallRng::seed_from_u64(1),
        );
        assert_eq!(field.around(&[0, 4, 6]).0, [1, 3, 2, 0, 0, 0, 6, 6, 6]);
    }
}
