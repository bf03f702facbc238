//! Every item's signals for one taste.

use reelgraph_recommend::{Item, Taste, When};

use super::{
    Blend,
    counted::{DISLIKE_WEIGHT, PRIORS},
};
use crate::{
    math::{Matrix, add_scaled, in_lanes, ln, log_sum_exp, total},
    neighbours::{Links, squash, weighted},
};

/// The rows of [`Signals::values`].
pub const NETWORK: usize = 0;
pub const EASE: usize = 1;
pub const CONTENT: usize = 2;
pub const NEAR: usize = 3;
const RECENT_EASE: usize = 4;
const RECENT_NEAR: usize = 5;
/// On a later visit, these two hold `Returning`'s lifts: for anyone, and for a regular.
const TREND: usize = 6;
const STAGE: usize = 7;
pub const BASELINE: usize = 8;
pub const UNRATED: usize = 9;
pub const FIRST_PRIOR: usize = 10;
pub const SIGNALS: usize = FIRST_PRIOR + PRIORS;

/// Validation holds next to no unrated items to learn their order from. So the combiner sets only
/// their common level, and these weights of their signals order them.
pub const UNRATED_WEIGHTS: [(usize, f32); 2] = [(EASE, 1.5), (CONTENT, 0.02)];
/// Of an even share of the `near` votes. It keeps the logarithm of none finite.
const NEAR_FLOOR: f32 = 0.3;
/// In seconds.
const LATELY: f32 = 20.0 * 86_400.0;

pub struct Signals<'a> {
    /// Signals by items.
    pub values: Matrix,
    /// Added to the combiner's scores.
    pub offsets: Vec<f32>,
    /// The baseline's own scores.
    pub baseline: Vec<f32>,
    pub history_length: usize,
    pub votes: Vec<Vote<'a>>,
}

/// A signal that sums links from the history.
pub struct Vote<'a> {
    pub row: usize,
    pub links: &'a Links,
    pub seeds: Vec<(Item, f32)>,
    scale: f32,
}

impl Vote<'_> {
    fn is_share(&self) -> bool {
        matches!(self.row, NEAR | RECENT_NEAR)
    }

    /// How fast the signal grows with the sum of the links, where it stands at `value`.
    pub fn slope(&self, value: f32) -> f32 {
        self.scale / if self.is_share() { value.exp() } else { value.cosh() }
    }

    /// Turns the sums of the links into the signal.
    fn rescale(&mut self, sums: &mut [f32]) {
        if self.is_share() {
            let scale = sums.len() as f32 / total(sums).max(1e-9);
            in_lanes(sums, |sum| ln(sum * scale + NEAR_FLOOR));
            self.scale = scale;
        } else {
            self.scale = squash(sums);
        }
    }
}

/// The latest of `seeds`, each worth `1/e` of the one `fade` places later.
fn recent(seeds: &[(Item, f32)], fade: f32) -> Vec<(Item, f32)> {
    let latest = seeds.iter().rev().zip(0..(5.0 * fade) as u16);
    latest.map(|(&(item, weight), age)| (item, weight * (-f32::from(age) / fade).exp())).collect()
}

/// `seeds` follow the history. Each is worth `1/e` for every `LATELY` before its last rating.
fn lately(seeds: &[(Item, f32)], taste: &Taste) -> Vec<(Item, f32)> {
    let ages = taste
        .ratings()
        .iter()
        .map(|entry| taste.last_active().saturating_sub(entry.time) as f32 / LATELY);
    let recent = seeds.iter().zip(ages).filter(|&(_, age)| age < 5.0);
    recent.map(|(&(item, weight), age)| (item, weight * (-age).exp())).collect()
}

impl Blend {
    pub(super) fn signals(&self, taste: &Taste) -> Signals<'_> {
        let logits = self.taste.as_ref().map(|model| model.logits(std::slice::from_ref(taste)));
        self.signals_with(taste, logits.as_ref().map(|logits| logits.row(0)))
    }

    /// `logits` are the network's, which are cheaper for many tastes at once.
    pub(super) fn signals_with(&self, taste: &Taste, logits: Option<&[f32]>) -> Signals<'_> {
        let (counted, items) = (&self.counted, self.counted.priors.width);
        let mut values = Matrix::zeros(SIGNALS, items);
        values.values[FIRST_PRIOR * items..].copy_from_slice(&counted.priors.values);
        if let Some(logits) = logits {
            let row = values.row_mut(NETWORK);
            row.copy_from_slice(logits);
            let level = log_sum_exp(row) - (items as f32).ln();
            row.iter_mut().zip(logits).for_each(|(value, logit)| *value = logit - level);
        }
        let within_visit = counted.when(taste) == When::Now;
        match (&counted.sessions, &counted.returning) {
            (_, Some(returning)) if !within_visit => {
                let (lifts, returns) =
                    (returning.lifts(taste), taste.visits().skip(1).count() as f32);
                values.row_mut(TREND).copy_from_slice(lifts);
                add_scaled(values.row_mut(STAGE), returns / (returns + 1.0), lifts);
            }
            (Some(sessions), _) => {
                values.row_mut(TREND).copy_from_slice(&sessions.trend(taste, within_visit));
                if within_visit {
                    values.row_mut(STAGE).copy_from_slice(sessions.stage(taste));
                }
            }
            (None, _) => {}
        }

        let (graded, rated) = (weighted(taste, DISLIKE_WEIGHT), weighted(taste, 1.0));
        let (ease, near) =
            (counted.ease.as_ref(), counted.sessions.as_ref().map(|sessions| &sessions.near));
        let likes = weighted(taste, 0.0);
        let like_count = likes.len();
        let wanted = [
            (
                RECENT_EASE,
                ease.filter(|_| counted.looks_ahead),
                if within_visit { recent(&graded, 5.0) } else { lately(&graded, taste) },
            ),
            (RECENT_NEAR, near.filter(|_| within_visit), recent(&rated, 2.0)),
            (EASE, ease, graded),
            (NEAR, near, rated),
            (CONTENT, Some(&counted.content), likes),
        ];
        let vote = |(row, links, seeds): (_, Option<_>, _)| {
            Some(Vote { row, links: links?, seeds, scale: 0.0 })
        };
        let mut votes: Vec<_> = wanted.into_iter().filter_map(vote).collect();
        votes.iter().for_each(|vote| vote.links.add(&vote.seeds, values.row_mut(vote.row)));
        let baseline: Vec<_> = counted.baseline.scores(values.row(CONTENT), like_count).collect();
        let level = total(&baseline) / items as f32;
        values
            .row_mut(BASELINE)
            .iter_mut()
            .zip(&baseline)
            .for_each(|(value, score)| *value = score - level);
        votes.iter_mut().for_each(|vote| vote.rescale(values.row_mut(vote.row)));

        let mut offsets = vec![0.0; items];
        for item in counted.unrated.iter().map(|&item| item as usize) {
            offsets[item] =
                UNRATED_WEIGHTS.iter().map(|&(row, weight)| weight * values[(row, item)]).sum();
            (0..SIGNALS).for_each(|row| values[(row, item)] = f32::from(row == UNRATED));
        }
        Signals { values, offsets, baseline, history_length: taste.ratings().len(), votes }
    }
}
