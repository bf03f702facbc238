//! RKGE-CF: a recurrent encoder of paths (RKGE: Sun et al., "Recurrent Knowledge Graph Embedding
//! for Effective Recommendation", RecSys 2018), fused with user-based and item-based neighbours.
//!
//! Finding paths to every item is too dear, so the path model ranks a shortlist: the items that
//! the two neighbour models put first.

mod encoder;
mod fusion;
mod learning;
mod paths;

use reelgraph_recommend::{
    Feedback, Item, Ranked, Request, ScoreError, Scorer, Split, Taste, best,
};

use self::{
    fusion::Fusion,
    learning::{PathLearner, PathModel},
};
use crate::{
    Error, Trained,
    descent::Descent,
    neighbours::{Votes, item_knn, user_knn},
    run::Run,
    settings::settings,
};

settings! {
    fusion: Fusion = Fusion::Lef;
    /// r: a rating of this many stars or fewer is a negative example, and any other a positive one.
    threshold: usize = 3, 0..=4;
    dimension: usize = 16, 1..=256;
    paths: usize = 4, 1..=64;
    /// Of each user's examples, an epoch draws at most this many.
    examples_per_user: usize = 40, 1..=100_000;
    epochs: usize = 10, 1..=10_000;
    patience: usize = 2, 1..=10_000;
    learning_rate: f64 = 0.02, 0.0..=10.0;
    user_neighbours: usize = 50, 1..=10_000;
    item_neighbours: usize = 100, 1..=10_000;
    /// The length of each of the three lists.
    shortlist: usize = 10, 1..=1000;
}

struct RkgeCf {
    paths: PathModel,
    by_users: user_knn::UserKnn,
    by_items: Votes,
    settings: Settings,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.require_graph()?;
    let fuse = |paths, feedback: &Feedback| RkgeCf {
        paths,
        by_users: user_knn::Settings { neighbours: settings.user_neighbours, damping: true }
            .solve(feedback),
        by_items: item_knn::Settings { neighbours: settings.item_neighbours, damping: true }
            .solve(feedback),
        settings: settings.clone(),
    };
    let learner = PathLearner { run, settings: &settings };
    let (descent, paths) = Descent::fit(run, &split, &learner)?;
    let first = fuse(paths, split.training());
    run.conclude(split, first, |_, whole| Ok(fuse(descent.close(whole)?, whole)))
}

impl Scorer for RkgeCf {
    /// The fused list takes the highest scores, and the rest follow by the neighbours' votes.
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let (mut scores, by_items) = (self.by_users.screen(tastes)?, self.by_items.screen(tastes)?);
        let (length, mut lists, mut requests) = (self.settings.shortlist, Vec::new(), Vec::new());
        let top = |items: &mut dyn Iterator<Item = (Item, f32)>| -> Vec<Item> {
            best(items.map(|(item, score)| Ranked { item, score }), length)
                .iter()
                .map(|pick| pick.item)
                .collect()
        };
        for ((taste, scores), by_items) in tastes.iter().zip(&mut scores).zip(by_items) {
            let mut unseen = vec![true; scores.len()];
            taste.ratings().iter().for_each(|entry| unseen[entry.item as usize] = false);
            let pair = [&*scores, &by_items].map(|votes| {
                top(&mut (0..)
                    .zip(votes.iter().copied())
                    .filter(|&(item, _)| unseen[item as usize]))
            });
            requests.push(Request { taste: taste.clone(), items: fusion::in_turn(&pair) });
            lists.push(pair);
            scores
                .iter_mut()
                .zip(by_items)
                .for_each(|(score, vote)| *score = (*score + vote) / 2.0);
        }
        let by_paths = self.paths.score(&requests)?;
        for (((scores, [by_users, by_items]), request), by_paths) in
            scores.iter_mut().zip(lists).zip(&requests).zip(by_paths)
        {
            let by_paths = top(&mut request.items.iter().copied().zip(by_paths));
            let (fused, floor) = (
                self.settings.fusion.apply([by_users, by_items, by_paths]),
                scores.iter().copied().fold(0.0, f32::max),
            );
            (1..).zip(fused).for_each(|(place, item): (u16, _)| {
                scores[item as usize] = floor + f32::from(place).recip()
            });
        }
        Ok(scores)
    }
}

#[cfg(test)]
#[test]
fn each_switch_changes_the_scores() {
    crate::behaviour::assert_each_changes_the_scores(
        "rkge-cf",
        &[("fusion", "lcf"), ("fusion", "none"), ("threshold", "0")],
    );
}
