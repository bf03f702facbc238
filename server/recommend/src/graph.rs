//! The knowledge graph as compact adjacency lists.

use rand::{Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

/// A node's place in a [`Graph`].
pub type Node = u32;

/// Something to recommend. Items are a graph's first nodes, so an item is also a [`Node`].
pub type Item = Node;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Triple {
    pub head: Node,
    pub relation: u32,
    pub tail: Node,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub relation: u32,
    pub tail: Node,
}

/// Every fact can be followed both ways: with `n` relations, `r + n` is `r` in reverse.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    relations: u32,
    starts: Vec<usize>,
    edges: Vec<Edge>,
}

impl Graph {
    /// A node's edges keep the order of `facts`, which is how credits keep their billing.
    pub fn new(nodes: usize, relations: usize, facts: &[Triple]) -> Self {
        let relations = relations as u32;
        let mut starts = vec![0; nodes + 1];
        for fact in facts {
            starts[fact.head as usize + 1] += 1;
            starts[fact.tail as usize + 1] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut next = starts.clone();
        let mut edges = vec![Edge::default(); 2 * facts.len()];
        let mut add = |head: Node, relation, tail| {
            edges[next[head as usize]] = Edge { relation, tail };
            next[head as usize] += 1;
        };
        for fact in facts {
            add(fact.head, fact.relation, fact.tail);
            add(fact.tail, fact.relation + relations, fact.head);
        }
        Self { relations, starts, edges }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// Whether sharing a node says anything of two items, which it does not if most have it.
    pub fn is_telling(&self, node: Node, items: usize) -> bool {
        let edges = self.edges(node);
        // A maker may have several credits on one item.
        let held_by =
            |first: &Edge| edges.iter().filter(|edge| edge.relation == first.relation).count();
        2 * edges.len() <= items
            || edges.first().is_none_or(|first| 2 * held_by(first) <= items.max(4))
    }

    pub fn relation_count(&self) -> usize {
        self.relations as usize
    }

    /// Each fact once, in the direction in which it was given.
    pub fn facts(&self) -> impl Iterator<Item = Triple> {
        (0..self.node_count() as Node).flat_map(move |head| {
            let given = self.edges(head).iter().filter(move |edge| edge.relation < self.relations);
            given.map(move |edge| Triple { head, relation: edge.relation, tail: edge.tail })
        })
    }

    /// A graph that says nothing true: each relation's tails are dealt out again among its heads,
    /// so every node keeps its number of edges.
    pub fn shuffled(&self, rng: &mut impl Rng) -> Self {
        let mut facts: Vec<_> = self.facts().collect();
        facts.sort_by_key(|fact| fact.relation);
        for facts in facts.chunk_by_mut(|a, b| a.relation == b.relation) {
            let mut tails: Vec<_> = facts.iter().map(|fact| fact.tail).collect();
            tails.shuffle(rng);
            facts.iter_mut().zip(tails).for_each(|(fact, tail)| fact.tail = tail);
        }
        Self::new(self.node_count(), self.relation_count(), &facts)
    }

    /// The graph of a smaller catalogue, in which `kept` of the first `items` nodes are numbered in turn.
    pub fn with_only(&self, kept: &[Item], items: usize) -> Self {
        let renumbered = |node: Node| match (node as usize).checked_sub(items) {
            Some(other) => Some((kept.len() + other) as Node),
            None => kept.binary_search(&node).ok().map(|item| item as Node),
        };
        let facts = self.facts().filter_map(|fact| {
            Some(Triple { head: renumbered(fact.head)?, tail: renumbered(fact.tail)?, ..fact })
        });
        Self::new(
            self.node_count() - items + kept.len(),
            self.relation_count(),
            &Vec::from_iter(facts),
        )
    }

    /// The relation that an edge was stored under, whichever way it runs.
    pub fn stored_relation(&self, edge: Edge) -> usize {
        (edge.relation % self.relations) as usize
    }

    /// The number of a relation when it is followed the other way.
    pub fn reversed(&self, relation: u32) -> u32 {
        (relation + self.relations) % (2 * self.relations)
    }

    /// The relation by which a node with no edges leads to itself. It is numbered last.
    pub fn self_relation(&self) -> u32 {
        2 * self.relations
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_run_both_ways_in_their_given_order() {
        let fact = |head, relation, tail| Triple { head, relation, tail };
        let edge = |relation, tail| Edge { relation, tail };
        let graph = Graph::new(5, 2, &[fact(0, 1, 3), fact(1, 0, 3), fact(0, 0, 2)]);
        assert_eq!(graph.edges(0), [edge(1, 3), edge(0, 2)]);
        assert_eq!(graph.edges(3), [edge(3, 0), edge(2, 1)]);
        assert_eq!(graph.stored_relation(edge(3, 0)), 1);
        assert_eq!(graph.edges(4), []);
    }
}
