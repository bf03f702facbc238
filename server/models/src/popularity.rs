//! The bestseller list: everyone gets the most liked items.

use reelgraph_recommend::{Feedback, Item, Request, ScoreError, Scorer};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {}

pub struct Popularity {
    scores: Vec<f32>,
}

pub fn train(Settings {}: Settings, feedback: &Feedback) -> Popularity {
    // The logarithm keeps the order and is near to linear in the log-odds of a like.
    Popularity { scores: feedback.like_counts().iter().map(|&n| (n as f32).ln_1p()).collect() }
}

impl Scorer for Popularity {
    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let score = |&item: &Item| self.scores[item as usize];
        Ok(requests.iter().map(|request| request.items.iter().map(score).collect()).collect())
    }

    fn screen(&self, seeds: &[Vec<Item>]) -> Result<Vec<Vec<f32>>, ScoreError> {
        Ok(vec![self.scores.clone(); seeds.len()])
    }

    fn shortlist_length(&self) -> usize {
        0
    }
}
