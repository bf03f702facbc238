//! Meta-graphs: routes from a user to an item, whose matrices are products of adjacency matrices.
//!
//! One is written as its steps, with spaces between them. `likes` leads from a user to items,
//! `liked_by` back, and `friends` to other users. A relation's name leads from an item to those
//! that share a node by it. `a&b` branches into both and joins again, as a Hadamard product.

use std::cmp::Reverse;

use rand::{SeedableRng, rngs::SmallRng, seq::SliceRandom};
use rayon::prelude::*;
use reelgraph_recommend::{Feedback, Graph, Interaction, Item, Scale};

use crate::{
    Error,
    math::Sparse,
    neighbours::{likes_matrix, strongest},
    run::Run,
};

/// FunkSVD is given a sample of this many of each user's cells that are not 0.
const CELLS_PER_USER: usize = 60;
/// The most items that one is joined to where a meta-graph branches.
const BRANCH_NEIGHBOURS: usize = 500;
const CHOSEN_RELATIONS: usize = 5;

#[derive(Debug, PartialEq)]
enum Step {
    Likes,
    LikedBy,
    Friends,
    Shares(Vec<usize>),
}

pub struct MetaGraph {
    pub name: String,
    steps: Vec<Step>,
}

impl MetaGraph {
    pub fn all(written: &[String], run: &Run) -> Result<Vec<Self>, Error> {
        let names = if written.is_empty() { Self::chosen(run)? } else { written.to_vec() };
        let parse = |name: String| {
            let fault = |fault| Error::Setting {
                model: run.plan.model,
                reason: format!("in meta_graphs, {name:?} {fault}"),
            };
            let steps = parse(&name, &run.knowledge.relations).map_err(fault)?;
            run.require(
                !steps.contains(&Step::Friends) || !run.knowledge.friends.is_empty(),
                "friendships",
            )?;
            Ok(Self { name, steps })
        };
        names.into_iter().map(parse).collect()
    }

    /// Other users, friends, the relations that link most items to others, and a branch of two.
    fn chosen(run: &Run) -> Result<Vec<String>, Error> {
        run.require_graph()?;
        let (graph, names) = (run.graph(), &run.knowledge.relations);
        let reach = |relation| {
            adjacency(graph, run.item_count, relation).rows().filter(|row| !row.is_empty()).count()
        };
        let mut relations: Vec<_> =
            (0..names.len()).filter(|&relation| !names[relation].contains([' ', '&'])).collect();
        relations.sort_by_cached_key(|&relation| Reverse(reach(relation)));
        let relations: Vec<_> =
            relations.iter().take(CHOSEN_RELATIONS).map(|&relation| &names[relation]).collect();
        let mut chosen = vec!["likes liked_by likes".to_owned()];
        chosen.extend((!run.knowledge.friends.is_empty()).then(|| "friends likes".to_owned()));
        chosen.extend(relations.iter().map(|name| format!("likes {name}")));
        chosen.extend(
            relations.first_chunk().map(|[first, second]| format!("likes {first}&{second}")),
        );
        Ok(chosen)
    }

    /// The logarithms of a sample of its cells, as if they were ratings.
    pub fn matrix(&self, feedback: &Feedback, run: &Run) -> Feedback {
        let factors = factors(&self.steps, feedback, run.graph(), &run.knowledge.friends);
        let sample = |user: usize| {
            let (mut cells, mut rng) =
                (row(&factors, user), SmallRng::seed_from_u64(run.plan.seed ^ user as u64));
            let sampled = cells.partial_shuffle(&mut rng, CELLS_PER_USER).0.iter();
            sampled
                .map(|&(item, paths)| Interaction { item, value: paths.ln_1p(), time: 0 })
                .collect()
        };
        Feedback::new(
            Scale::Stars,
            feedback.item_count(),
            (0..feedback.user_count()).into_par_iter().map(sample).collect(),
        )
    }
}

fn parse(text: &str, relations: &[String]) -> Result<Vec<Step>, String> {
    let (mut at_user, mut steps) = (true, Vec::new());
    for word in text.split_whitespace() {
        let relation = |name| {
            relations
                .iter()
                .position(|known| known == name)
                .ok_or_else(|| format!("names {name}, which is no relation"))
        };
        let (from_user, to_user, step) = match word {
            "likes" => (true, false, Step::Likes),
            "liked_by" => (false, true, Step::LikedBy),
            "friends" => (true, true, Step::Friends),
            _ => (
                false,
                false,
                Step::Shares(word.split('&').map(relation).collect::<Result<_, _>>()?),
            ),
        };
        if std::mem::replace(&mut at_user, to_user) != from_user {
            return Err(format!("has {word} where it does not follow on"));
        }
        steps.push(step);
    }
    if at_user { Err("must end at an item".to_owned()) } else { Ok(steps) }
}

/// Items by nodes.
fn adjacency(graph: &Graph, items: usize, relation: usize) -> Sparse {
    let row = |item| {
        graph
            .edges(item)
            .iter()
            .filter(move |&&edge| graph.stored_relation(edge) == relation)
            .map(|edge| (edge.tail, 1.0))
    };
    Sparse::from_rows(graph.node_count(), (0..items as Item).map(row))
}

/// The matrices whose product is the meta-graph's.
fn factors(
    steps: &[Step],
    feedback: &Feedback,
    graph: &Graph,
    friends: &[(u32, u32)],
) -> Vec<Sparse> {
    let (users, items) = (feedback.user_count(), feedback.item_count());
    let there_and_back = |&relation: &usize| {
        let there = adjacency(graph, items, relation);
        let back = there.transposed();
        [there, back]
    };
    let factors = |step: &Step| match step {
        Step::Likes => vec![likes_matrix(feedback)],
        Step::LikedBy => vec![likes_matrix(feedback).transposed()],
        Step::Friends => {
            let mut rows = vec![Vec::new(); users];
            friends.iter().for_each(|&(user, friend)| rows[user as usize].push((friend, 1.0)));
            vec![Sparse::from_rows(users, rows)]
        }
        Step::Shares(relations) if relations.len() == 1 => there_and_back(&relations[0]).into(),
        Step::Shares(relations) => {
            let branches: Vec<_> = relations.iter().map(there_and_back).collect();
            vec![strongest(items, BRANCH_NEIGHBOURS, |item, joined| {
                joined.fill(1.0);
                for [there, back] in &branches {
                    let mut paths = vec![0.0; items];
                    back.add_rows(there.row(item), &mut paths);
                    joined.iter_mut().zip(paths).for_each(|(cell, paths)| *cell *= paths);
                }
            })]
        }
    };
    steps.iter().flat_map(factors).collect()
}

/// One row of the product, without its zeros.
fn row(factors: &[Sparse], user: usize) -> Vec<(u32, f32)> {
    factors.iter().fold(vec![(user as u32, 1.0)], |reached, factor| {
        let mut next = vec![0.0; factor.width()];
        factor.add_rows(&reached, &mut next);
        (0..).zip(next).filter(|&(_, paths)| paths > 0.0).collect()
    })
}

#[cfg(test)]
mod tests {
    use reelgraph_recommend::Triple;

    use super::*;

    #[test]
    fn products_and_branches_match_a_worked_case() {
        // Items 0, 1 and 2 share genre 3. Items 0 and 1 also share actors 4 and 5.
        let facts = [(0, 0, 3), (1, 0, 3), (2, 0, 3), (0, 1, 4), (1, 1, 4), (0, 1, 5), (1, 1, 5)];
        let graph =
            Graph::new(6, 2, &facts.map(|(head, relation, tail)| Triple { head, relation, tail }));
        let likes = |items: &[Item]| {
            items.iter().map(|&item| Interaction { item, value: 5.0, time: 0 }).collect()
        };
        let feedback = Feedback::new(Scale::Stars, 3, vec![likes(&[0]), likes(&[0, 2])]);
        let names = ["genre".to_owned(), "actor".to_owned()];
        let first_row =
            |text| row(&factors(&parse(text, &names).unwrap(), &feedback, &graph, &[(0, 1)]), 0);
        assert_eq!(first_row("likes genre"), [(0, 1.0), (1, 1.0), (2, 1.0)]);
        assert_eq!(first_row("likes genre&actor"), [(1, 2.0)]);
        assert_eq!(first_row("likes liked_by likes"), [(0, 2.0), (2, 1.0)]);
        assert_eq!(first_row("friends likes"), [(0, 1.0), (2, 1.0)]);
        for (text, fault) in [
            ("likes likes", "does not follow"),
            ("friends", "must end"),
            ("likes colour", "no relation"),
        ] {
            assert!(parse(text, &names).unwrap_err().contains(fault));
        }
    }
}
