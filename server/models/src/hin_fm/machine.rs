//! The factorization machine over all groups:
//! `y = w₀ + Σ w_j x_j + Σ_{j<k} (v_j·v_k) x_j x_k + q·sqrt(user's mean × item's mean)`.
//!
//! Group lasso pulls the weights towards those that predict as FunkSVD does. Pulled towards zero,
//! they would lose more on the ratings' own group than the other groups add.

use std::ops::Range;

use burn::tensor::{Device, Tensor};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, ScoreError};

use super::{
    Settings,
    nmapg::{Problem, length},
};
use crate::{
    device::{column, rows},
    factors::{Factors, fm::fold_side, funk_svd::squared_error, mean_rating, predict},
    math::Matrix,
    sampler::{Pairs, Sampler},
};

/// A mean counts the overall one as this many more ratings.
const PRIOR_RATINGS: f32 = 5.0;

pub struct Features {
    /// The first is the ratings' own.
    names: Vec<String>,
    /// Of each group.
    width: usize,
    /// For users and then for items: all groups side by side.
    sides: [Matrix; 2],
    /// The same two, for the square root of each one's mean rating. They are 0 with no mean term.
    roots: [Vec<f32>; 2],
    mean: f32,
}

impl Features {
    pub fn new(groups: Vec<(String, Factors)>, feedback: &Feedback, mean_term: bool) -> Self {
        let (width, mean) = (groups[0].1.users.width, mean_rating(feedback));
        let heights = [feedback.user_count(), feedback.item_count()];
        let sides = [0, 1].map(|side| {
            Matrix::from_fn(heights[side], groups.len() * width, |row, at| {
                let Factors { users, items, .. } = &groups[at / width].1;
                [users, items][side][(row, at % width)]
            })
        });
        let mut sums = heights.map(|height| vec![(PRIOR_RATINGS * mean, PRIOR_RATINGS); height]);
        for (user, entry) in feedback.interactions() {
            for (sums, row) in sums.iter_mut().zip([user, entry.item as usize]) {
                sums[row] = (sums[row].0 + entry.value, sums[row].1 + 1.0);
            }
        }
        let root = |(sum, count): (f32, f32)| f32::from(mean_term) * (sum / count).max(0.0).sqrt();
        Self {
            names: groups.into_iter().map(|group| group.0).collect(),
            width,
            sides,
            roots: sums.map(|sums| sums.into_iter().map(root).collect()),
            mean,
        }
    }

    fn count(&self) -> usize {
        2 * self.sides[0].width
    }

    /// What the mean term is taken from, so that it is near 0.
    fn root_level(&self) -> f32 {
        if self.roots[0].iter().any(|&root| root > 0.0) { self.mean } else { 0.0 }
    }
}

/// `V` row by row, then `w`, then `w₀` and `q`. Users' features come before items'.
pub struct Machine {
    parameters: Vec<f32>,
    dimension: usize,
}

/// Both sides folded to vectors and biases, and `[w₀, q]`.
fn unpack(
    parameters: Tensor<2>,
    sides: &[Tensor<2>; 2],
    dimension: usize,
) -> ([Tensor<2>; 2], [Tensor<2>; 2]) {
    let count = 2 * sides[0].dims()[1];
    let part = |start, length| parameters.clone().narrow(0, start, length);
    let table = Tensor::cat(
        vec![
            part(0, count * dimension).reshape([count, dimension]),
            part(count * dimension, count),
        ],
        1,
    );
    let folded = [0, 1].map(|side| {
        let own = table.clone().narrow(0, side * count / 2, count / 2);
        fold_side(
            sides[side].clone().matmul(own.clone()),
            sides[side].clone().square().matmul(own.square()),
        )
    });
    (folded, [0, 1].map(|last| part(count * (dimension + 1) + last, 1)))
}

impl Machine {
    pub fn fit(
        features: &Features,
        ratings: &Feedback,
        settings: &Settings,
        rng: &mut SmallRng,
        device: &Device,
    ) -> Result<Self, ScoreError> {
        let mut machine = Self::like_the_ratings_group(features, settings.dimension);
        let pairs: Pairs = Sampler::new(ratings)
            .ratings()
            .into_iter()
            .map(|(user, item, stars)| (user, item, stars - features.mean))
            .collect();
        if pairs.users.is_empty() {
            return Ok(machine);
        }
        let device = device.clone().autodiff();
        let sides = features.sides.clone().map(|side| side.into_tensor(&device));
        let level = features.root_level();
        let term = |(&user, &item): (&i32, &i32)| {
            features.roots[0][user as usize] * features.roots[1][item as usize] - level
        };
        let terms = column(pairs.users.iter().zip(&pairs.items).map(term).collect(), &device);
        let shifted = |shift: &[f32]| -> Vec<f32> {
            machine.parameters.iter().zip(shift).map(|(weight, shift)| weight + shift).collect()
        };
        let smooth = |shift: &[f32]| {
            let parameters = column(shifted(shift), &device).require_grad();
            let ([users, items], [offset, q]) =
                unpack(parameters.clone(), &sides, settings.dimension);
            let predicted =
                predict(rows(users, pairs.users.clone()), rows(items, pairs.items.clone()))
                    + offset
                    + terms.clone() * q;
            let loss = squared_error(predicted, pairs.targets.clone());
            let gradient =
                parameters.grad(&loss.backward()).expect("the loss depends on the parameters");
            (loss.into_scalar(), Matrix::from(gradient).values)
        };
        let groups: Vec<_> = (0..2 * features.names.len())
            .flat_map(|group| machine.group(features, group))
            .collect();
        let problem =
            Problem { smooth: &smooth, groups: &groups, weight: settings.lasso_weight as f32 };
        let start = Matrix::random(1, machine.parameters.len(), 0.003, rng).values;
        let fitted = shifted(&problem.solve(start, settings.iterations));
        machine.parameters = ScoreError::unless_finite(vec![fitted])?.remove(0);
        Ok(machine)
    }

    /// Predicts as FunkSVD on the ratings would.
    fn like_the_ratings_group(features: &Features, dimension: usize) -> Self {
        let (count, rank) = (features.count(), features.width - 1);
        let mut parameters = vec![0.0; count * (dimension + 1) + 2];
        for first in [0, count / 2] {
            (0..rank.min(dimension)).for_each(|at| parameters[(first + at) * dimension + at] = 1.0);
            parameters[count * dimension + first + rank] = 1.0;
        }
        Self { parameters, dimension }
    }

    /// Where a group's part of `V` lies, and its part of `w`.
    fn group(&self, features: &Features, group: usize) -> [Range<usize>; 2] {
        let (first, end, linear) = (
            group * features.width,
            (group + 1) * features.width,
            features.count() * self.dimension,
        );
        [first * self.dimension..end * self.dimension, linear + first..linear + end]
    }

    pub fn survivors(&self, features: &Features) -> String {
        let groups = features.names.len();
        let weight = |group| {
            let parts = [group, groups + group].map(|side| self.group(features, side));
            parts.into_iter().flatten().map(|part| length(&self.parameters[part])).sum::<f32>()
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = (0..groups).partition(|&group| weight(group) > 0.0);
        let kept: Vec<_> = kept
            .iter()
            .map(|&group| format!("{} ({:.2})", features.names[group], weight(group)))
            .collect();
        let dropped: Vec<_> = dropped.iter().map(|&group| features.names[group].clone()).collect();
        let list = |names: Vec<String>| {
            if names.is_empty() { "none".to_owned() } else { names.join(", ") }
        };
        format!("Groups kept, with their weights: {}. Dropped: {}.", list(kept), list(dropped))
    }

    /// The mean term becomes one more dimension of each vector.
    pub fn factors(&self, features: &Features) -> Factors {
        let device = Device::flex();
        let sides = features.sides.clone().map(|side| side.into_tensor(&device));
        let ([users, items], scalars) =
            unpack(column(self.parameters.clone(), &device), &sides, self.dimension);
        let [offset, q] = scalars.map(|scalar| Matrix::from(scalar).values[0]);
        let [user_roots, item_roots] = features.roots.clone().map(|roots| column(roots, &device));
        let (users, items) =
            (Tensor::cat(vec![user_roots * q, users], 1), Tensor::cat(vec![item_roots, items], 1));
        Factors::new(users.into(), items.into(), features.mean + offset - q * features.root_level())
    }
}

#[cfg(test)]
#[test]
fn the_prediction_matches_a_worked_case() {
    use reelgraph_recommend::{Scorer, Taste};

    let side = |values: [f32; 2]| Matrix { height: 1, width: 2, values: values.into() };
    let features = Features {
        names: vec!["ratings".into()],
        width: 2,
        sides: [side([1.0, 2.0]), side([3.0, 4.0])],
        roots: [vec![2.0], vec![1.5]],
        mean: 3.5,
    };
    // v = 1, 0.5, -1, 0.25, so the products v·x are 1, 1, -3 and 1, whose pairs sum to -6.
    let machine = Machine {
        parameters: vec![1.0, 0.5, -1.0, 0.25, 0.1, 0.2, 0.3, 0.4, 0.7, 2.0],
        dimension: 1,
    };
    let stars =
        machine.factors(&features).screen(&[Taste::new(Some(0), Vec::new())]).unwrap()[0][0];
    assert!((stars - (3.5 + 0.7 + 3.0 - 6.0 + 2.0 * (3.0 - 3.5))).abs() < 1e-5);
}
