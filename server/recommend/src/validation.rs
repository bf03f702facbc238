//! Feedback held out from training, for a model to measure itself on.

use rand::{
    SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{Calibration, Feedback, Interaction, Request, Scale, ScoreError, Scorer, metrics};

/// More users would slow every epoch, and take more from training, for little more precision.
const VALIDATING_USERS: usize = 1000;
/// A validating user gives up one interaction in this many.
const ONE_IN: usize = 10;

/// Which part of a history is held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetAside {
    #[default]
    Latest,
    Random,
}

/// Training feedback and held-out feedback. The held-out part is private and only measurements
/// come out of it, so it cannot reach a seed set or a popularity count.
pub struct Split {
    training: Feedback,
    /// Seeds come from `training`. Each request lists a user's held-out items first, and then,
    /// for ratings, unseen items to tell the likes from.
    requests: Vec<Request>,
    /// The values of each request's held-out items.
    answers: Vec<Vec<f32>>,
}

impl Split {
    /// Holds out a tenth of some users' histories.
    pub fn set_aside(feedback: &Feedback, part: SetAside, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut kept: Vec<_> =
            (0..feedback.user_count()).map(|user| feedback.history(user).to_vec()).collect();
        let mut held_out = vec![Vec::new(); kept.len()];
        for user in validating_users(feedback, ONE_IN, &mut rng) {
            let history = &mut kept[user];
            history.shuffle(&mut rng);
            if part == SetAside::Latest {
                history.sort_by_key(|entry| entry.time);
            }
            held_out[user] = history.split_off(history.len() - history.len() / ONE_IN);
        }
        let rebuilt = |histories| Feedback::new(feedback.scale(), feedback.item_count(), histories);
        Self::new(rebuilt(kept), &rebuilt(held_out), seed)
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
            requests.push(Request { seeds: training.likes(user), items });
            answers.push(history.iter().map(|entry| entry.value).collect());
        }
        Self { training, requests, answers }
    }

    pub fn training(&self) -> &Feedback {
        &self.training
    }

    /// How well held-out likes are told from negative labels or, for ratings, from unseen items.
    /// `None` when too little was held out.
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

    pub fn calibrate(&self, scorer: &dyn Scorer) -> Result<Calibration, ScoreError> {
        let pairs: Vec<_> = std::iter::zip(scorer.score(&self.requests)?, &self.answers)
            .flat_map(|(scores, values)| scores.into_iter().zip(values.iter().copied()))
            .collect();
        let range = (0..self.training.user_count())
            .flat_map(|user| self.training.history(user))
            .map(|entry| (entry.value, entry.value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.5, 5.0));
        Ok(Calibration::fit(self.training.scale(), range, &pairs))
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
    fn the_latest_ratings_are_held_out_of_training_and_of_every_seed_set() {
        let history = |length: u32| {
            (0..length).map(|item| Interaction { item, value: 5.0, time: item.into() }).collect()
        };
        let feedback = Feedback::new(Scale::Stars, 50, vec![history(20), history(3)]);
        let split = Split::set_aside(&feedback, SetAside::Latest, 1);

        let kept: Vec<_> = (0..18).collect();
        assert_eq!(split.training().likes(0), kept);
        assert_eq!(split.training().likes(1), [0, 1, 2], "a short history stays whole");
        assert_eq!(split.requests.len(), 1);
        assert_eq!(split.requests[0].seeds, kept);
        assert_eq!(split.requests[0].items[..2], [18, 19]);
        assert!(split.requests[0].items[2..].iter().all(|&item| item >= 20));
    }
}
