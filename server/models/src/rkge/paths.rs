//! Samples paths of three steps: from a user to an item that they like, then to a node or another
//! user, and then to the item in question.

use std::{collections::HashMap, sync::Arc};

use rand::{
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use reelgraph_recommend::{Feedback, Graph, Item, Node};

use crate::{math::Sparse, neighbours::likes_matrix};

pub const STEPS: usize = 4;
/// How many of a fan's likes are tried, to find one that the user shares.
const TRIES: usize = 8;

/// The graph's nodes keep their numbers. After them come the users, a stranger, and a blank, which
/// stands in the middle of a path that was not found.
pub type Path = [i32; STEPS];

pub struct Walker {
    graph: Arc<Graph>,
    likes: Sparse,
    fans: Sparse,
}

/// Where one user's paths can start.
pub struct Origin<'a> {
    walker: &'a Walker,
    user: usize,
    /// Sorted.
    likes: Vec<Item>,
    by_node: HashMap<Node, Vec<Item>>,
}

impl Walker {
    pub fn new(graph: Arc<Graph>, feedback: &Feedback) -> Self {
        let likes = likes_matrix(feedback);
        Self { graph, fans: likes.transposed(), likes }
    }

    pub fn entity_count(&self) -> usize {
        self.graph.node_count() + self.likes.height() + 2
    }

    pub fn from(&self, user: Option<usize>, likes: Vec<Item>) -> Origin<'_> {
        let mut by_node: HashMap<Node, Vec<Item>> = HashMap::new();
        for &item in &likes {
            self.graph
                .edges(item)
                .iter()
                .for_each(|edge| by_node.entry(edge.tail).or_default().push(item));
        }
        Origin {
            walker: self,
            user: user.unwrap_or(usize::MAX).min(self.likes.height()),
            likes,
            by_node,
        }
    }
}

impl Origin<'_> {
    /// Half are tried through other users, and the rest through the graph. None passes through
    /// `item` itself, which would give the answer away.
    pub fn paths(&self, item: Item, count: usize, rng: &mut SmallRng) -> Vec<Path> {
        let Walker { graph, likes, fans } = self.walker;
        let (first_user, blank) =
            (graph.node_count() as u32, self.walker.entity_count() as u32 - 1);
        let mut middles = Vec::new();
        for &(fan, _) in fans.row(item as usize).choose_multiple(rng, count / 2).collect::<Vec<_>>()
        {
            let tried = std::iter::repeat_with(|| likes.row(fan as usize).choose(rng))
                .take(TRIES)
                .flatten();
            let shared = tried
                .map(|like| like.0)
                .find(|like| *like != item && self.likes.binary_search(like).is_ok());
            middles.extend(
                shared.filter(|_| fan as usize != self.user).map(|seed| [seed, first_user + fan]),
            );
        }
        let mut nodes: Vec<_> = graph.edges(item).iter().map(|edge| edge.tail).collect();
        nodes.shuffle(rng);
        let through = |node| {
            let seeds = self.by_node.get(&node)?.choose_multiple(rng, 2);
            seeds.copied().find(|&seed| seed != item).map(|seed| [seed, node])
        };
        middles.extend(nodes.into_iter().filter_map(through).take(count - count / 2));
        middles.resize(count, [blank; 2]);
        middles
            .into_iter()
            .map(|[seed, node]| {
                [first_user + self.user as u32, seed, node, item].map(|entity| entity as i32)
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn every_path_is_real_and_none_passes_through_its_own_end() {
        let (graph, feedback) = crate::behaviour::two_tastes();
        let (graph, rng) = (Arc::new(graph), &mut SmallRng::seed_from_u64(1));
        let walker = Walker::new(graph.clone(), &feedback);
        let (origin, mut kinds) = (walker.from(Some(0), feedback.likes(0)), [0, 0]);
        for [user, seed, middle, item] in (0..40)
            .flat_map(|item| origin.paths(item, 4, rng))
            .map(|path| path.map(|entity| entity as u32))
        {
            if middle as usize == walker.entity_count() - 1 {
                continue;
            }
            assert!(user == 52 && seed != item && feedback.likes(0).contains(&seed));
            let links = |end: Item| match middle.checked_sub(52) {
                Some(fan) => fan != 0 && feedback.likes(fan as usize).contains(&end),
                None => graph.edges(end).iter().any(|edge| edge.tail == middle),
            };
            assert!(links(seed) && links(item));
            kinds[usize::from(middle >= 52)] += 1;
        }
        assert!(kinds[0] > 20 && kinds[1] > 20);
    }
}
