//! A factorization machine (Rendle, ICDM 2010) over the user's id, the item's id and the item's
//! facts: `y = μ + Σ w_j x_j + Σ_{j<k} (v_j·v_k) x_j x_k`, fitted to the stars.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Split};

use super::{
    Factors, Tables,
    funk_svd::{Batch, Ratings, Settings, squared_error},
    predict,
};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, learn},
    device::rows,
    math::{Products, Sparse},
    neighbours::graph_features::with_own_ids,
    run::Run,
};

struct Machine {
    settings: Settings,
    /// Items by features, and the same with each value squared.
    features: [Arc<Sparse>; 2],
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings = run.settings()?;
    run.require_stars(split.training())?;
    learn(run, split, &Machine::new(settings, with_own_ids(run.graph(), run.item_count)))
}

/// One side's part of a machine, as a vector and a bias. `sums` is `Σ x_j [v_j, w_j]`, and
/// `squares` is `Σ x_j² v_j²`. The bias is the linear term plus the pairs within that side.
pub fn fold_side(sums: Tensor<2>, squares: Tensor<2>) -> Tensor<2> {
    let dimension = sums.dims()[1] - 1;
    let vectors = sums.clone().narrow(1, 0, dimension);
    let within = (vectors.clone().square() - squares.narrow(1, 0, dimension)).sum_dim(1) / 2.0;
    Tensor::cat(vec![vectors, sums.narrow(1, dimension, 1) + within], 1)
}

impl Machine {
    fn new(settings: Settings, features: Sparse) -> Self {
        let squared =
            features.rows().map(|row| row.iter().map(|&(feature, value)| (feature, value * value)));
        let squared = Sparse::from_rows(features.width(), squared);
        Self { settings, features: [features, squared].map(Arc::new) }
    }

    fn items(&self, tables: &Tables) -> Tensor<2> {
        let table = tables.items.val();
        fold_side(
            self.features[0].times_tensor(table.clone()),
            self.features[1].times_tensor(table.square()),
        )
    }
}

impl Learner for Machine {
    type Network = Tables;
    type Examples = Ratings;
    type Batch = Batch;
    type Model = Factors;

    fn schedule(&self) -> Schedule {
        self.settings.schedule()
    }

    fn measure(&self) -> Measure {
        Measure::Rmse
    }

    fn examples(&self, feedback: &Feedback) -> Ratings {
        Ratings::of(feedback)
    }

    fn network(&self, ratings: &Ratings, rng: &mut SmallRng, device: &Device) -> Tables {
        Tables::new(
            ratings.sampler.users().len(),
            self.features[0].width(),
            self.settings.dimension,
            rng,
            device,
        )
    }

    fn epoch(&self, ratings: &Ratings, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        self.settings.epoch(ratings, rng, deal);
    }

    fn loss(&self, tables: &Tables, Batch { pairs, penalty_weight }: Batch) -> Tensor<1> {
        let predicted =
            predict(rows(tables.users.val(), pairs.users), rows(self.items(tables), pairs.items));
        squared_error(predicted, pairs.targets) + self.settings.penalty(tables) * penalty_weight
    }

    fn model(&self, tables: Tables, ratings: &Ratings) -> Factors {
        Factors::new(tables.users.val().into(), self.items(&tables).into(), ratings.mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Matrix;

    #[test]
    fn folding_the_items_side_gives_the_sum_over_all_pairs() {
        let table = |values: &[f32]| {
            Matrix { height: values.len() / 2, width: 2, values: values.to_vec() }
                .into_weights(&Device::flex())
        };
        // The user has v = 2 and w = 0.5. The item's features are 1 and 0.5, with v = 3 and 4, and w = 1 and 2.
        let tables = Tables { users: table(&[2.0, 0.5]), items: table(&[3.0, 1.0, 4.0, 2.0]) };
        let machine =
            Machine::new(Settings::default(), Sparse::from_rows(2, [[(0, 1.0), (1, 0.5)]]));
        let (linear, pairs) = (0.5 + 1.0 + 1.0, 2.0 * 3.0 + 2.0 * 2.0 + 3.0 * 2.0);
        assert_eq!(
            Matrix::from(predict(tables.users.val(), machine.items(&tables))).values,
            [linear + pairs]
        );
    }
}
