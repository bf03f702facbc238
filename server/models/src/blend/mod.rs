//! `default`: several signals, blended by weights that are fitted to the validation data.
//!
//! - `taste`: a network trained listwise on the history itself, with graph-built item vectors.
//! - EASE, with the graph as side information. `unrated` carries it over to items with no ratings.
//! - What the history's items share with an item in the graph.
//! - `sessions`: what people rate at one sitting, at each time, and at each stage of a history.
//! - What is known of each item alone, such as how many like it.
//!
//! `combiner` turns an item's signals into its score, which is the logarithm of how much likelier
//! than the average unseen item it is to be liked next.

mod combiner;
mod counted;
mod explanation;
mod sessions;
mod settings;
mod signals;
mod taste;
mod unrated;

use rayon::prelude::*;
use reelgraph_recommend::{Cause, Item, ScoreError, Scorer, Split, Taste};
use serde::{Deserialize, Serialize};

use self::{
    combiner::Combiner,
    counted::Counted,
    settings::Settings,
    taste::{TasteLearner, TasteModel},
};
use crate::{Error, Trained, descent::Descent, math::log_sum_exp, model::saved, run::Run};

#[derive(Serialize, Deserialize)]
pub struct Blend {
    taste: Option<TasteModel>,
    counted: Counted,
    combiner: Combiner,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    let looks_ahead = split.looks_ahead() && settings.recency;
    let count = |feedback: &_| Counted::of(feedback, run.graph(), &settings, looks_ahead);
    let learner =
        TasteLearner::new(&settings, run.graph(), split.training().item_count(), looks_ahead);
    let (descent, taste) =
        settings.network.then(|| Descent::fit(run, &split, &learner)).transpose()?.unzip();

    let mut blend =
        Blend { taste, counted: count(split.training())?, combiner: Combiner::untrained() };
    blend.combiner = Combiner::fit(&blend, &split.lessons(), &mut run.rng())?;
    run.conclude(split, blend, |Blend { combiner, counted, .. }, whole| {
        drop(counted);
        let taste = descent.map(|descent| descent.close(whole)).transpose()?;
        Ok(Blend { taste, counted: count(whole)?, combiner })
    })
}

impl Scorer for Blend {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let logits = self.taste.as_ref().map(|model| model.logits(tastes));
        let scores = |(place, taste): (usize, &Taste)| {
            let logits = logits.as_ref().map(|logits| logits.row(place));
            let mut scores = self.combiner.scores(&self.signals_with(taste, logits));
            let mut unseen = scores.clone();
            taste.ratings().iter().for_each(|entry| unseen[entry.item as usize] = -1e4);
            let choices = (scores.len() - taste.ratings().len()).max(1) as f32;
            let level = log_sum_exp(&mut unseen) - choices.ln();
            scores.iter_mut().for_each(|score| *score -= level);
            scores
        };
        ScoreError::unless_finite(tastes.par_iter().enumerate().map(scores).collect())
    }

    fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        self.contributions(taste, items)
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}
