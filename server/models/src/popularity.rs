//! The bestseller list: everyone gets the most liked items.

use reelgraph_recommend::{Feedback, ScoreError, Scorer, Split, Taste};
use serde::{Deserialize, Serialize};

use crate::{Error, Trained, model::saved, run::Run, settings::settings};

settings! {}

#[derive(Serialize, Deserialize)]
pub struct Popularity {
    scores: Vec<f32>,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let Settings {} = run.settings()?;
    run.solve(split, |feedback| Ok(Popularity::of(feedback)))
}

impl Popularity {
    pub fn of(feedback: &Feedback) -> Self {
        // The logarithm keeps the order and is near to linear in the log-odds of a like.
        Self { scores: feedback.like_counts().iter().map(|&n| (n as f32).ln_1p()).collect() }
    }
}

impl Scorer for Popularity {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        Ok(vec![self.scores.clone(); tastes.len()])
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}
