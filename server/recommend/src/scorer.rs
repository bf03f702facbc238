//! The interface of a trained model.

use crate::Item;

/// Items to score for someone who likes `seeds`.
#[derive(Clone, Debug)]
pub struct Request {
    pub seeds: Vec<Item>,
    pub items: Vec<Item>,
}

#[derive(Debug, thiserror::Error)]
#[error("the model gave a score that is not a number; train it with a lower learning_rate")]
pub struct ScoreError;

/// Scores are log-odds or like them: higher is better. An item's score depends on the seeds
/// alone, never on what else is asked, and there may be no seeds.
pub trait Scorer: Sync {
    /// A score for each item of each request.
    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError>;

    /// For each set of seeds, a cheap score of every item that is good enough to pick a shortlist.
    fn screen(&self, seeds: &[Vec<Item>]) -> Result<Vec<Vec<f32>>, ScoreError>;

    /// How many of the best screened items deserve a full score.
    fn shortlist_length(&self) -> usize;
}
