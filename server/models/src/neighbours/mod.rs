//! Models in which each item of a history votes for others.

pub mod ease;
pub mod graph_features;
pub mod item_knn;
mod links;
pub mod user_knn;

use rayon::prelude::*;
use reelgraph_recommend::{Basis, Cause, Feedback, Item, ScoreError, Scorer, Taste};
use serde::{Deserialize, Serialize};

pub use self::links::{Dense, Links, strongest};
use crate::{
    math::{Sparse, add_scaled, dot, in_lanes, ln},
    model::saved,
};

/// A score is the sum of the links from the history.
#[derive(Serialize, Deserialize)]
pub struct Votes {
    links: Links,
    dislike_weight: f32,
    tie_breaks: Vec<f32>,
}

impl Votes {
    fn new(links: Links, dislike_weight: f32, feedback: &Feedback) -> Self {
        Self { links, dislike_weight, tie_breaks: tie_breaks(feedback) }
    }
}

impl Scorer for Votes {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let scores = |taste| {
            let mut votes = vec![0.0; self.tie_breaks.len()];
            self.links.add(&weighted(taste, self.dislike_weight), &mut votes);
            squash(&mut votes);
            add_scaled(&mut votes, 1.0, &self.tie_breaks);
            votes
        };
        ScoreError::unless_finite(tastes.par_iter().map(scores).collect())
    }

    fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        let likes = taste.likes();
        let basis = match self.links {
            Links::Graph(_) => Basis::Graph,
            Links::Sparse(_) => Basis::Users,
            // EASE may link two items that nobody likes together.
            Links::Dense(_) => Basis::Weights,
        };
        let explain = |&item: &Item| {
            Cause::largest(
                likes.iter().map(|&seed| (seed, self.links.between(seed, item), basis.clone())),
            )
        };
        items.iter().map(explain).collect()
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}

/// Too small to overturn a vote. They order the items that get none by popularity.
fn tie_breaks(feedback: &Feedback) -> Vec<f32> {
    feedback.like_counts().iter().map(|&likes| 1e-4 * (likes as f32).ln_1p()).collect()
}

/// A like counts 1, and any other rating `dislike_weight`.
pub fn weighted(taste: &Taste, dislike_weight: f32) -> Vec<(Item, f32)> {
    let weights = taste
        .ratings()
        .iter()
        .map(|entry| (entry.item, if entry.is_like() { 1.0 } else { dislike_weight }));
    weights.filter(|&(_, weight)| weight != 0.0).collect()
}

/// Users by items.
pub fn likes_matrix(feedback: &Feedback) -> Sparse {
    let likes = (0..feedback.user_count())
        .map(|user| feedback.likes(user).into_iter().map(|item| (item, 1.0)));
    Sparse::from_rows(feedback.item_count(), likes)
}

/// Puts one user's votes on the scale of everyone's, and draws in their long tail:
/// `asinh(scale·vote)`, where `scale`, which is returned, is 2 over their root mean square.
pub fn squash(votes: &mut [f32]) -> f32 {
    let scale = 2.0 / (dot(votes, votes) / votes.len() as f32).sqrt().max(1e-9);
    in_lanes(votes, |vote| {
        let size = (vote * scale).abs();
        ln(size + (size * size + 1.0).sqrt()).copysign(vote)
    });
    scale
}
