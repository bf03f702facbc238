//! Feedback held out from training, for a model to tune and measure itself on.

use rand::{SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use crate::{
    Calibration, Feedback, Item, Lead, Request, Scale, ScoreError, Scorer, SetAside, Taste,
    best_unseen,
    holdout::{HeldOut, VALIDATING_USERS, hold_out},
    mean_and_deviation,
    metrics::{self, ListQuality},
};

const RANKED_EACH_EPOCH: usize = 1200;

/// A model's quality on held-out feedback.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// The users who had a like held out.
    pub users: usize,
    /// Over the whole catalogue.
    pub ndcg: f64,
    pub ndcg_standard_error: f64,
    pub recall: f64,
}

/// A model beside its rivals, at 10 places.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub model: Figures,
    pub popularity: Figures,
    pub baseline: Figures,
    /// In NDCG, over the baseline.
    pub lead: Lead,
}

impl Figures {
    fn of(lists: &[ListQuality]) -> Option<Self> {
        let (ndcg, recall): (Vec<_>, Vec<_>) =
            lists.iter().map(|list| (list.ndcg, list.recall)).unzip();
        let Lead { users, mean, standard_error } = Lead::of(&ndcg);
        let recall = mean_and_deviation(&recall).0;
        (users > 0).then_some(Self {
            users,
            ndcg: mean,
            ndcg_standard_error: standard_error,
            recall,
        })
    }
}

/// Training feedback and held-out feedback.
pub struct Split {
    training: Feedback,
    /// Both parts together, unless the held-out one was kept apart by someone else.
    whole: Option<Feedback>,
    looks_ahead: bool,
    /// Each request lists a user's held-out items first, and then, for ratings, unseen items to
    /// tell the likes from.
    requests: Vec<Request>,
    /// The values of each request's held-out items.
    answers: Vec<Vec<f32>>,
}

impl Split {
    pub fn set_aside(feedback: &Feedback, part: SetAside, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let looks_ahead = part == SetAside::Latest && feedback.is_timed();
        let held_out = hold_out(feedback, looks_ahead, &mut rng);
        let mut kept: Vec<_> =
            (0..feedback.user_count()).map(|user| feedback.history(user).to_vec()).collect();
        for HeldOut { user, answers, .. } in &held_out {
            kept[*user].retain(|entry| !answers.contains(entry));
        }
        let split = Self::asking(feedback.with(kept), held_out, &mut rng);
        Self { whole: Some(feedback.clone()), looks_ahead, ..split }
    }

    /// Validates on feedback that was kept apart already. Both must number users alike.
    pub fn new(training: Feedback, held_out: &Feedback, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let able: Vec<_> =
            (0..held_out.user_count()).filter(|&user| !held_out.history(user).is_empty()).collect();
        let asked = |&user: &usize| HeldOut {
            user,
            taste: training.taste(user),
            answers: held_out.history(user).to_vec(),
        };
        let held_out = able.choose_multiple(&mut rng, VALIDATING_USERS).map(asked).collect();
        Self::asking(training, held_out, &mut rng)
    }

    fn asking(training: Feedback, held_out: Vec<HeldOut>, rng: &mut SmallRng) -> Self {
        let ask = |HeldOut { user, taste, mut answers }: HeldOut| {
            answers.sort_unstable_by_key(|entry| entry.item);
            let (mut items, values): (Vec<_>, Vec<_>) =
                answers.iter().map(|entry| (entry.item, entry.value)).unzip();
            if training.scale() == Scale::Stars {
                let unseen = answers.iter().filter_map(|_| training.sample_unseen(user, rng));
                items.extend(unseen.filter(|item| {
                    answers.binary_search_by_key(item, |entry| entry.item).is_err()
                }));
            }
            (Request { taste, items }, values)
        };
        let (requests, answers) = held_out.into_iter().map(ask).unzip();
        Self { training, whole: None, looks_ahead: false, requests, answers }
    }

    pub fn training(&self) -> &Feedback {
        &self.training
    }

    /// Whether it knows when each list is wanted, and most answers follow what they are predicted from.
    pub fn looks_ahead(&self) -> bool {
        self.looks_ahead
    }

    /// Each validating user's taste and held-out likes, to fit a few weights to.
    pub fn lessons(&self) -> Vec<(&Taste, Vec<Item>)> {
        let scale = self.training.scale();
        let lessons = self.requests.iter().zip(&self.answers).map(|(request, values)| {
            let liked =
                request.items.iter().zip(values).filter(|&(_, &value)| scale.is_like(value));
            (&request.taste, liked.map(|(&item, _)| item).collect::<Vec<_>>())
        });
        lessons.filter(|(_, likes)| !likes.is_empty()).collect()
    }

    /// How well held-out likes are told from negative labels or, for ratings, from unseen items.
    /// `None`, here and below, means that too little was held out.
    pub fn auc(&self, scorer: &dyn Scorer) -> Result<Option<f64>, ScoreError> {
        let scale = self.training.scale();
        let mut scored = Vec::new();
        for (scores, values) in scorer.score(&self.requests)?.iter().zip(&self.answers) {
            let (held_out, unseen) = scores.split_at(values.len());
            let judged = held_out.iter().zip(values).map(|(&s, &value)| (s, scale.is_like(value)));
            scored.extend(judged.filter(|&(_, liked)| liked || scale == Scale::Labels));
            scored.extend(unseen.iter().map(|&score| (score, false)));
        }
        Ok(metrics::auc(scored))
    }

    /// For a model whose scores are stars.
    pub fn rmse(&self, scorer: &dyn Scorer) -> Result<Option<f64>, ScoreError> {
        let squares: Vec<_> = self
            .pairs(scorer)?
            .iter()
            .map(|(score, value)| f64::from(score - value).powi(2))
            .collect();
        Ok((!squares.is_empty()).then(|| mean_and_deviation(&squares).0.sqrt()))
    }

    /// Ranks the whole catalogue for enough users to compare epochs, and judges the first `depth` places.
    pub fn ranking(
        &self,
        scorer: &dyn Scorer,
        depth: usize,
    ) -> Result<Option<Figures>, ScoreError> {
        Ok(Figures::of(&self.lists(
            scorer,
            depth,
            self.requests.len().div_ceil(RANKED_EACH_EPOCH),
        )?))
    }

    pub fn compare(
        &self,
        model: &dyn Scorer,
        popularity: &dyn Scorer,
        baseline: &dyn Scorer,
    ) -> Result<Option<Comparison>, ScoreError> {
        let (model, baseline) = (self.lists(model, 10, 1)?, self.lists(baseline, 10, 1)?);
        let gains: Vec<_> =
            model.iter().zip(&baseline).map(|(own, rival)| own.ndcg - rival.ndcg).collect();
        let figures = Figures::of(&model)
            .zip(Figures::of(&self.lists(popularity, 10, 1)?))
            .zip(Figures::of(&baseline));
        Ok(figures.map(|((model, popularity), baseline)| Comparison {
            model,
            popularity,
            baseline,
            lead: Lead::of(&gains),
        }))
    }

    fn lists(
        &self,
        scorer: &dyn Scorer,
        depth: usize,
        one_in: usize,
    ) -> Result<Vec<ListQuality>, ScoreError> {
        let (tastes, wanted): (Vec<_>, Vec<_>) = self
            .lessons()
            .into_iter()
            .step_by(one_in.max(1))
            .map(|(taste, likes)| (taste.clone(), likes))
            .unzip();
        let items: Vec<_> = (0..self.training.item_count() as Item).collect();
        let lists = best_unseen(scorer, &tastes, &|_| Vec::new(), &items, depth)?;
        Ok(std::iter::zip(lists, wanted)
            .map(|(list, wanted)| ListQuality::of(&list, &wanted, depth))
            .collect())
    }

    pub fn calibrate(&self, scorer: &dyn Scorer) -> Result<Calibration, ScoreError> {
        let range = (self.training.interactions())
            .map(|(_, entry)| (entry.value, entry.value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.5, 5.0));
        Ok(Calibration::fit(self.training.scale(), range, &self.pairs(scorer)?))
    }

    /// Gives up the held-out feedback for a last round of training. Taking `self` ends all
    /// measuring, which would flatter a model from here on. `None` when that feedback was kept
    /// apart by someone else.
    pub fn into_whole(self) -> Option<Feedback> {
        self.whole
    }

    /// The score and value of each held-out interaction.
    fn pairs(&self, scorer: &dyn Scorer) -> Result<Vec<(f32, f32)>, ScoreError> {
        Ok(std::iter::zip(scorer.score(&self.requests)?, &self.answers)
            .flat_map(|(scores, values)| scores.into_iter().zip(values.iter().copied()))
            .collect())
    }
}
