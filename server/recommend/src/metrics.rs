//! Measures of quality.

use serde::{Deserialize, Serialize};

use crate::{Item, Ranked};

/// The chance that a like outscores a non-like, ties counting half. `None` without both kinds.
pub fn auc(mut scored: Vec<(f32, bool)>) -> Option<f64> {
    scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut likes, mut others, mut wins) = (0.0, 0.0, 0.0);
    for tie in scored.chunk_by(|a, b| a.0 == b.0) {
        let tied_likes = tie.iter().filter(|(_, liked)| *liked).count() as f64;
        let tied_others = tie.len() as f64 - tied_likes;
        wins += tied_likes * (others + tied_others / 2.0);
        likes += tied_likes;
        others += tied_others;
    }
    (likes > 0.0 && others > 0.0).then(|| wins / (likes * others))
}

/// How good the first `depth` places of one list are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ListQuality {
    pub ndcg: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub average_precision: f64,
    pub reciprocal_rank: f64,
}

impl ListQuality {
    /// `wanted` must be sorted, and not empty.
    pub fn of(list: &[Ranked], wanted: &[Item], depth: usize) -> Self {
        let gain = |place: usize| 1.0 / (place as f64 + 2.0).log2();
        let hits: Vec<usize> = (0..list.len().min(depth))
            .filter(|&place| wanted.binary_search(&list[place].item).is_ok())
            .collect();
        let (found, possible) = (hits.len() as f64, wanted.len().min(depth));
        let precisions = hits.iter().zip(1..).map(|(&place, n)| f64::from(n) / (place + 1) as f64);
        Self {
            ndcg: hits.iter().map(|&place| gain(place)).sum::<f64>()
                / (0..possible).map(gain).sum::<f64>(),
            precision: found / depth as f64,
            recall: found / wanted.len() as f64,
            f1: 2.0 * found / (depth + wanted.len()) as f64,
            average_precision: precisions.sum::<f64>() / possible as f64,
            reciprocal_rank: hits.first().map_or(0.0, |&place| 1.0 / (place + 1) as f64),
        }
    }
}

/// By how much one way of ranking beats another, over the same users.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub users: usize,
    pub mean: f64,
    pub standard_error: f64,
}

impl Lead {
    /// With fewer users a standard error says little.
    pub const LEAST_USERS: usize = 30;

    pub fn of(differences: &[f64]) -> Self {
        let (users, (mean, deviation)) = (differences.len(), mean_and_deviation(differences));
        Self { users, mean, standard_error: deviation / (users.max(1) as f64).sqrt() }
    }

    /// Whether it is more than chance would often give.
    pub fn is_shown(self) -> bool {
        self.users >= Self::LEAST_USERS && self.mean > 1.5 * self.standard_error
    }
}

/// The mean and the sample standard deviation, each 0 where there are too few values.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().fold(0.0, |sum, value| sum + value) / count.max(1.0);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0).max(1.0)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn list_measures_match_cases_worked_by_hand() {
        let list: Vec<_> = (0..5).map(|item| Ranked { item, score: 0.0 }).collect();
        let (early, late) =
            (ListQuality::of(&list, &[0, 1, 9], 5), ListQuality::of(&list, &[3, 4, 9], 5));
        assert!((early.average_precision - 2.0 / 3.0).abs() < 1e-9);
        assert!((late.average_precision - 13.0 / 60.0).abs() < 1e-9);
        assert_eq!((late.precision, late.f1, late.reciprocal_rank), (0.4, 0.5, 0.25));
        assert!((late.recall - 2.0 / 3.0).abs() < 1e-9);
        assert!((early.ndcg - 1.63093 / 2.13093).abs() < 1e-5);
        assert_eq!(ListQuality::of(&list, &[3], 3), ListQuality::default());
    }

    #[test]
    fn auc_counts_ordered_pairs_and_half_of_the_ties() {
        assert_eq!(auc(vec![(0.9, true), (0.5, true), (0.5, false), (0.1, false)]), Some(0.875));
        assert_eq!(auc(vec![(0.1, true), (0.9, false)]), Some(0.0));
        assert_eq!(auc(vec![(0.1, true)]), None);
    }
}
