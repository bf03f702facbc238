//! User-based neighbours (Resnick et al., 1994): the users whose likes are most like one's own,
//! by cosine, vote for all that they like.

use rayon::prelude::*;
use reelgraph_recommend::{
    Basis, Cause, Feedback, Item, Ranked, ScoreError, Scorer, Split, Taste, best,
};
use serde::{Deserialize, Serialize};

use super::{item_knn::add_cosines, likes_matrix, squash, tie_breaks, weighted};
use crate::{
    Error, Trained,
    math::{Sparse, add_scaled},
    model::saved,
    run::Run,
    settings::settings,
};

settings! {
    neighbours: usize = 100, 1..=10_000;
    /// An item counts `1 / ln(1 + n)`, where `n` users like it.
    damping: bool = false;
}

#[derive(Serialize, Deserialize)]
pub struct UserKnn {
    settings: Settings,
    likes: Sparse,
    fans: Sparse,
    tie_breaks: Vec<f32>,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.solve(split, |feedback| Ok(settings.solve(feedback)))
}

impl Settings {
    pub fn solve(&self, feedback: &Feedback) -> UserKnn {
        let likes = likes_matrix(feedback);
        UserKnn {
            settings: self.clone(),
            fans: likes.transposed(),
            likes,
            tie_breaks: tie_breaks(feedback),
        }
    }
}

impl UserKnn {
    fn nearest(&self, taste: &Taste) -> Vec<(u32, f32)> {
        let mut cosines = vec![0.0; self.likes.height()];
        add_cosines(
            &weighted(taste, 0.0),
            &self.fans,
            &self.likes,
            self.settings.damping,
            &mut cosines,
        );
        let near = (0..).zip(cosines).filter(|&(_, cosine)| cosine > 0.0);
        let nearest =
            best(near.map(|(item, score)| Ranked { item, score }), self.settings.neighbours);
        nearest.iter().map(|user| (user.item, user.score)).collect()
    }
}

impl Scorer for UserKnn {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let scores = |taste| {
            let mut votes = vec![0.0; self.tie_breaks.len()];
            self.likes.add_rows(&self.nearest(taste), &mut votes);
            squash(&mut votes);
            add_scaled(&mut votes, 1.0, &self.tie_breaks);
            votes
        };
        ScoreError::unless_finite(tastes.par_iter().map(scores).collect())
    }

    /// A neighbour's vote is shared among the likes that made them a neighbour.
    fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        let likes = taste.likes();
        let in_common = |&(user, cosine): &(u32, f32)| {
            let places: Vec<_> = (0..likes.len())
                .filter(|&at| self.likes.at(user as usize, likes[at]) > 0.0)
                .collect();
            (user as usize, cosine / places.len() as f32, places)
        };
        let neighbours: Vec<_> = self.nearest(taste).iter().map(in_common).collect();
        let explain = |&item: &Item| {
            let mut added = vec![0.0; likes.len()];
            for (_, share, places) in
                neighbours.iter().filter(|(user, ..)| self.likes.at(*user, item) > 0.0)
            {
                places.iter().for_each(|&at| added[at] += share);
            }
            Cause::largest(
                likes.iter().zip(added).map(|(&seed, added)| (seed, added, Basis::Users)),
            )
        };
        items.iter().map(explain).collect()
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}
