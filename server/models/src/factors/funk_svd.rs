//! FunkSVD (Funk, 2006; Koren, 2008): stars are `μ + b_u + b_i + p_u·q_i`, fitted to the known
//! ratings alone by squared error.

use burn::tensor::{Device, Tensor};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Split};

use super::{Factors, Tables, mean_rating, predict};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, learn},
    device::column,
    run::Run,
    sampler::{Pairs, Sampler, in_batches},
    settings::settings,
};

settings! {
    dimension: usize = 10, 1..=512;
    batch_size: usize = 8192, 1..=1_000_000;
    epochs: usize = 40, 1..=10_000;
    patience: usize = 4, 1..=10_000;
    learning_rate: f64 = 0.01, 0.0..=10.0;
    /// The weight of each vector's squared length, against a squared error for each rating.
    ridge: f64 = 12.0, 0.0..=1e6;
    bias_ridge: f64 = 5.0, 0.0..=1e6;
}

pub struct Ratings {
    pub sampler: Sampler,
    pub mean: f32,
    count: usize,
}

pub struct Batch {
    pub pairs: Pairs,
    /// One over the number of ratings, which is a penalty's weight beside their mean error.
    pub penalty_weight: f32,
}

impl Ratings {
    pub fn of(feedback: &Feedback) -> Self {
        Self {
            sampler: Sampler::new(feedback),
            mean: mean_rating(feedback),
            count: feedback.interactions().count(),
        }
    }

    /// The targets are the stars less their mean.
    pub fn deal(&self, size: usize, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        in_batches(self.sampler.ratings(), size, rng, |ratings, _| {
            let pairs = ratings
                .iter()
                .map(|&(user, item, stars)| (user, item, stars - self.mean))
                .collect();
            deal(Batch { pairs, penalty_weight: 1.0 / self.count as f32 });
        });
    }
}

pub fn squared_error(predicted: Tensor<2>, targets: Vec<f32>) -> Tensor<1> {
    let targets = column(targets, &predicted.device());
    (predicted - targets).square().mean()
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.require_stars(split.training())?;
    learn(run, split, &settings)
}

impl Settings {
    /// It is the same for everyone, so it holds a user with few ratings closest to the mean.
    pub fn penalty(&self, tables: &Tables) -> Tensor<1> {
        let of = |table: Tensor<2>| {
            let mut weights = vec![self.ridge as f32; table.dims()[1] - 1];
            weights.push(self.bias_ridge as f32);
            let weights = column(weights, &table.device());
            table.square().sum_dim(0).matmul(weights).sum()
        };
        of(tables.users.val()) + of(tables.items.val())
    }
}

impl Learner for Settings {
    type Network = Tables;
    type Examples = Ratings;
    type Batch = Batch;
    type Model = Factors;

    fn schedule(&self) -> Schedule {
        Schedule {
            learning_rate_decay: 0.95,
            ..Schedule {
                closing_share: 1.0,
                ..Schedule::steady(self.epochs, self.patience, self.learning_rate)
            }
        }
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
            ratings.sampler.feedback.item_count(),
            self.dimension,
            rng,
            device,
        )
    }

    fn epoch(&self, ratings: &Ratings, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        ratings.deal(self.batch_size, rng, deal);
    }

    fn loss(&self, tables: &Tables, Batch { pairs, penalty_weight }: Batch) -> Tensor<1> {
        let (users, items) = tables.look_up(pairs.users, pairs.items);
        squared_error(predict(users, items), pairs.targets) + self.penalty(tables) * penalty_weight
    }

    fn model(&self, tables: Tables, ratings: &Ratings) -> Factors {
        tables.into_factors(ratings.mean)
    }
}
