//! The rule that serves until a trained model is shown to be better. It needs no training run.
//!
//! An item's score is `ln(popularity) + ln(lift)`. Its lift is how like the user's likes it is,
//! over how like it is to the average like, shrunk toward 1.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Basis, Cause, Content, Item, ScoreError, Scorer, Taste};

/// Every item starts with this many likes, so that the first few sales do not decide everything.
const PRIOR_POPULARITY: f32 = 1.0;
/// Every user starts with this many average likes.
const PRIOR_LIKES: f32 = 5.0;
/// Any two items are this alike, which bounds the lift of one that resembles little else.
const LEAST_SIMILARITY: f32 = 0.01;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    content: Arc<Content>,
    popularity: Vec<f32>,
    /// Each item's similarity to the average like of another.
    usual: Vec<f32>,
}

impl Baseline {
    /// `likes` has each item's number of them.
    pub fn new(content: Arc<Content>, likes: &[u32]) -> Self {
        let popularity: Vec<_> =
            likes.iter().map(|&likes| likes as f32 + PRIOR_POPULARITY).collect();
        let total: f32 = popularity.iter().sum();
        let shares: Vec<_> = (0..).zip(popularity.iter().map(|likes| likes / total)).collect();
        let others_only = |(&(_, share), features): (&(Item, f32), &[(u32, f32)])| {
            LEAST_SIMILARITY - share * features.iter().map(|cell| cell.1 * cell.1).sum::<f32>()
        };
        let mut usual: Vec<_> =
            shares.iter().zip(content.features().rows()).map(others_only).collect();
        content.add(&shares, &mut usual);
        Self { content, popularity, usual }
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Each item's score, from its summed similarity to that many likes.
    pub fn scores(&self, similarities: &[f32], likes: usize) -> impl Iterator<Item = f32> {
        let (likes, known) = (likes as f32, self.popularity.iter().zip(&self.usual));
        similarities.iter().zip(known).map(move |(sum, (popularity, usual))| {
            let lift =
                ((sum + likes * LEAST_SIMILARITY) / usual + PRIOR_LIKES) / (likes + PRIOR_LIKES);
            (popularity * lift).ln()
        })
    }

    pub fn scores_for(&self, taste: &Taste) -> Vec<f32> {
        let likes: Vec<_> = taste.likes().into_iter().map(|item| (item, 1.0)).collect();
        let mut similarities = vec![0.0; self.usual.len()];
        self.content.add(&likes, &mut similarities);
        self.scores(&similarities, likes.len()).collect()
    }
}

impl Scorer for Baseline {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        ScoreError::unless_finite(tastes.par_iter().map(|taste| self.scores_for(taste)).collect())
    }

    /// A like counts by how much more it resembles the item than the average one does.
    fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        let likes = taste.likes();
        let explain = |&item: &Item| {
            let added = |seed| self.content.between(seed, item) - self.usual[item as usize];
            Cause::largest(likes.iter().map(|&seed| (seed, added(seed), Basis::Graph)))
        };
        items.iter().map(explain).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Graph, Triple};

    #[test]
    fn sales_order_a_strangers_list_and_likes_lift_their_own_kind() {
        let facts: Vec<_> =
            (0..40).map(|head| Triple { head, relation: 0, tail: 40 + head / 4 }).collect();
        let content = Content::of(&Graph::new(50, 1, &facts), 40, &["director"], &[""]);
        let mut likes = [0; 40];
        (likes[20], likes[30]) = (2, 60);
        let baseline = Baseline::new(Arc::new(content), &likes);
        let [stranger, fan] =
            [&[][..], &[0, 1, 2]].map(|likes| baseline.scores_for(&Taste::of_likes(likes)));
        assert!(
            stranger[30] > stranger[20] && stranger[20] > stranger[3] && stranger[3] == stranger[9]
        );
        assert!(fan[30] > fan[3] && fan[3] > fan[20] && fan[20] > fan[9]);
        let causes = baseline.explain(&Taste::of_likes(&[0, 10]), &[3, 30]);
        assert_eq!(causes, [vec![Cause { seed: 0, share: 1.0, basis: Basis::Graph }], vec![]]);
    }
}
