//! `default`: several signals, blended by weights that are fitted to the validation data.
//!
//! - The untrained baseline, and what the history's items share with an item in facts and words.
//! - `taste`: a network trained listwise on the history itself, with graph-built item vectors.
//! - EASE, with the graph as side information. `unrated` carries it over to items with no ratings.
//! - `sessions`: what people rate at one sitting, at each time, and at each stage of a history.
//! - `returning`: what people have lately liked on coming back.
//! - What is known of each item alone, such as how many like it.
//!
//! A `combiner` turns an item's signals into its score, which is the logarithm of how much likelier
//! than the average unseen item it is to be liked. The visit under way has one, and later visits
//! another. Where the data cannot show that one beats the baseline, the baseline scores alone.

mod combiner;
mod counted;
mod explanation;
mod returning;
mod sessions;
mod settings;
mod signals;
mod taste;
#[cfg(test)]
mod tests;
mod unrated;

use rayon::prelude::*;
use reelgraph_recommend::{Cause, Item, Ranked, ScoreError, Scorer, Split, Taste, When};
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
    now: Option<Combiner>,
    later: Option<Combiner>,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    let looks_ahead = split.looks_ahead() && settings.recency;
    let count = |feedback: &_| Counted::of(feedback, run, &settings, looks_ahead);
    let learner =
        TasteLearner::new(&settings, run.graph(), split.training().item_count(), looks_ahead);
    let (descent, taste) =
        settings.network.then(|| Descent::fit(run, &split, &learner)).transpose()?.unzip();

    let blend = Blend { taste, counted: count(split.training())?, now: None, later: None };
    let fit = |when| {
        let mut lessons = split.lessons();
        lessons.retain(|(taste, _)| blend.counted.when(taste) == when);
        Combiner::fit(&blend, &lessons, settings.fallback, &mut run.rng())
    };
    let (now, later) = rayon::join(|| fit(When::Now), || fit(When::Later));
    run.conclude(split, Blend { now: now?, later: later?, ..blend }, |blend, whole| {
        drop(blend.counted);
        let taste = descent.map(|descent| descent.close(whole)).transpose()?;
        Ok(Blend { taste, counted: count(whole)?, ..blend })
    })
}

impl Blend {
    /// With none for the visit under way, the taste is asked as for a later one.
    fn asked(&self, taste: &Taste) -> (Taste, Option<&Combiner>) {
        match (self.counted.when(taste), &self.now) {
            (When::Now, Some(combiner)) => (taste.clone(), Some(combiner)),
            (When::Now, None) => (taste.clone().asked(When::Later), self.later.as_ref()),
            (When::Later, _) => (taste.clone(), self.later.as_ref()),
        }
    }
}

impl Scorer for Blend {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let (tastes, combiners): (Vec<_>, Vec<_>) =
            tastes.iter().map(|taste| self.asked(taste)).unzip();
        let logits = self.taste.as_ref().map(|model| model.logits(&tastes));
        let scores = |(place, taste): (usize, &Taste)| {
            let logits = logits.as_ref().map(|logits| logits.row(place));
            let mut scores = match combiners[place] {
                Some(combiner) => combiner.scores(&self.signals_with(taste, logits)),
                None => self.counted.baseline.scores_for(taste),
            };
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
        match self.asked(taste) {
            (taste, Some(combiner)) => self.contributions(combiner, &taste, items),
            (taste, None) => self.counted.baseline.explain(&taste, items),
        }
    }

    fn liked_with(&self, item: Item) -> Vec<Ranked> {
        let row = self.counted.liked_together.row(item as usize).iter();
        row.map(|&(item, score)| Ranked { item, score }).collect()
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}
