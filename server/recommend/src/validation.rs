//! Feedback held out from training, for a model to tune and measure itself on.

use rand::{
    SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use serde::{Deserialize, Serialize};

use crate::{
    Calibration, Feedback, Interaction, Item, Request, Scale, ScoreError, Scorer, Taste,
    best_unseen, mean_and_deviation,
    metrics::{self, ListQuality},
};

/// More users would slow every epoch, and take more from training, for little more precision.
const VALIDATING_USERS: usize = 1500;
/// A validating user gives up one interaction in this many.
const ONE_IN: usize = 10;
/// One validating user in this many is taken as they were when new.
const NEWCOMER_ONE_IN: usize = 3;
const LONGEST_NEWCOMER_HISTORY: usize = 10;
/// How many of a newcomer's next ratings are held out.
const NEWCOMER_ANSWERS: usize = 20;

/// Which part of a history is held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetAside {
    #[default]
    Latest,
    Random,
}

/// A model's quality on held-out feedback.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// The users who had a like held out.
    pub users: usize,
    /// At 10 places, over the whole catalogue.
    pub ndcg: f64,
    pub ndcg_standard_error: f64,
    pub recall: f64,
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
    /// Holds out a tenth of the histories of up to half of the users.
    pub fn set_aside(feedback: &Feedback, part: SetAside, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let looks_ahead = part == SetAside::Latest && feedback.is_timed();
        let mut kept: Vec<_> =
            (0..feedback.user_count()).map(|user| feedback.history(user).to_vec()).collect();
        let (mut held_out, mut newcomers) = (vec![Vec::new(); kept.len()], Vec::new());
        // Looking ahead, the last rating of a short history is of the same sitting, and would teach
        // that new users are easy to predict.
        let mut users = validating_users(
            feedback,
            if looks_ahead { LONGEST_NEWCOMER_HISTORY + 2 } else { 3 },
            &mut rng,
        );
        users.truncate(feedback.user_count() / 2);
        for (place, user) in users.into_iter().enumerate() {
            let history = &mut kept[user];
            history.shuffle(&mut rng);
            let mut hidden = history.len() - history.len().div_ceil(ONE_IN)..history.len();
            if looks_ahead {
                history.sort_by_key(|entry| entry.time);
                let untimed = history.partition_point(|entry| entry.time == 0);
                let cut = untimed + 1 + place / NEWCOMER_ONE_IN % LONGEST_NEWCOMER_HISTORY;
                if place % NEWCOMER_ONE_IN == 0 && cut < history.len() {
                    hidden = cut..history.len().min(cut + NEWCOMER_ANSWERS);
                    newcomers.push((user, history[untimed..cut].to_vec()));
                }
            }
            held_out[user] = history.drain(hidden).collect();
        }
        let mut split = Self::new(feedback.with(kept), &feedback.with(held_out), seed);
        for (user, history) in newcomers {
            let request =
                split.requests.iter_mut().find(|request| request.taste.user == Some(user));
            request.expect("a newcomer validates").taste =
                Taste::new(Some(user), feedback.with(vec![history]).taste(0).ratings().to_vec());
        }
        Self { whole: Some(feedback.clone()), looks_ahead, ..split }
    }

    /// Validates on feedback that was kept apart already. Both must number users alike.
    pub fn new(training: Feedback, held_out: &Feedback, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let (mut requests, mut answers) = (Vec::new(), Vec::new());
        for user in validating_users(held_out, 1, &mut rng) {
            let history: &[Interaction] = held_out.history(user);
            let mut items: Vec<_> = history.iter().map(|entry| entry.item).collect();
            if training.scale() == Scale::Stars {
                let unseen = history.iter().filter_map(|_| training.sample_unseen(user, &mut rng));
                items.extend(unseen.filter(|&item| !held_out.has_seen(user, item)));
            }
            requests.push(Request { taste: training.taste(user), items });
            answers.push(history.iter().map(|entry| entry.value).collect());
        }
        Self { training, whole: None, looks_ahead: false, requests, answers }
    }

    pub fn training(&self) -> &Feedback {
        &self.training
    }

    /// Whether the held-out ratings come after the ones that they are predicted from.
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

    /// Ranks the whole catalogue for each validating user, and judges the first `depth` places.
    pub fn ranking(
        &self,
        scorer: &dyn Scorer,
        depth: usize,
    ) -> Result<Option<Figures>, ScoreError> {
        let (tastes, wanted): (Vec<_>, Vec<_>) =
            self.lessons().into_iter().map(|(taste, likes)| (taste.clone(), likes)).unzip();
        let items: Vec<_> = (0..self.training.item_count() as Item).collect();
        let lists = best_unseen(scorer, &tastes, &|_| Vec::new(), &items, depth)?;
        let (ndcg, recall): (Vec<_>, Vec<_>) = std::iter::zip(lists, wanted)
            .map(|(list, wanted)| ListQuality::of(&list, &wanted, depth))
            .map(|quality| (quality.ndcg, quality.recall))
            .unzip();
        let (users, (ndcg, deviation)) = (ndcg.len(), mean_and_deviation(&ndcg));
        Ok((users > 0).then(|| Figures {
            users,
            ndcg,
            ndcg_standard_error: deviation / (users as f64).sqrt(),
            recall: mean_and_deviation(&recall).0,
        }))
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

fn validating_users(feedback: &Feedback, least_history: usize, rng: &mut SmallRng) -> Vec<usize> {
    let able: Vec<_> = (0..feedback.user_count())
        .filter(|&user| feedback.history(user).len() >= least_history)
        .collect();
    able.choose_multiple(rng, VALIDATING_USERS).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn held_out_ratings_are_in_no_taste_and_follow_all_that_is() {
        let history = |length: u32| {
            (0..length)
                .map(|item| Interaction { item, value: 5.0, time: 1 + i64::from(item) })
                .collect()
        };
        let mut histories = vec![history(40); 20];
        histories.push(history(2));
        let feedback = Feedback::new(Scale::Stars, 90, histories);
        let split = Split::set_aside(&feedback, SetAside::Latest, 1);

        assert_eq!(split.training().likes(20), [0, 1], "a short history stays whole");
        let mut shapes = Vec::new();
        for (taste, likes) in split.lessons() {
            let known = taste.ratings().len() as Item;
            assert_eq!(taste.likes(), Vec::from_iter(0..known));
            assert_eq!(likes, Vec::from_iter(known..known + likes.len() as Item));
            assert!(
                likes.iter().all(|&item| !split.training().has_seen(taste.user.unwrap(), item))
            );
            shapes.push((known, likes.len()));
        }
        shapes.sort_unstable();
        assert_eq!(shapes, [&[(1, 20), (2, 20), (3, 20), (4, 20)][..], &[(36, 4); 6]].concat());
        assert_eq!(split.into_whole().unwrap().interactions().count(), 802);
    }
}
