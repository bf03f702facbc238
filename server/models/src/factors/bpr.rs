//! BPR (Rendle et al., "Bayesian Personalized Ranking from Implicit Feedback", UAI 2009):
//! a liked item `i` should outscore an unseen one `j`, by `-ln sigmoid(u·i - u·j)`.

use burn::tensor::{Device, Tensor, activation::log_sigmoid};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Item, Split};

use super::{Factors, Tables, penalty, predict};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, learn},
    run::Run,
    sampler::{Sampler, in_batches},
    settings::settings,
};

settings! {
    dimension: usize = 64, 1..=512;
    batch_size: usize = 16_384, 1..=1_000_000;
    epochs: usize = 80, 1..=10_000;
    patience: usize = 8, 1..=10_000;
    learning_rate: f64 = 0.01, 0.0..=10.0;
    l2_weight: f64 = 0.003, 0.0..=100.0;
}

/// Users, and their liked items followed by the unseen ones.
pub struct Preferences {
    pub users: Vec<i32>,
    pub items: Vec<i32>,
}

impl Preferences {
    pub fn of(triples: &[(usize, Item, Item)]) -> Self {
        let (liked, unseen) =
            (triples.iter().map(|triple| triple.1), triples.iter().map(|triple| triple.2));
        Self {
            users: triples.iter().map(|triple| triple.0 as i32).collect(),
            items: liked.chain(unseen).map(|item| item as i32).collect(),
        }
    }
}

/// `items` has the rows of [`Preferences::items`].
pub fn pairwise_loss(users: Tensor<2>, items: Tensor<2>) -> Tensor<1> {
    let [pairs, width] = users.dims();
    let gaps = items.clone().narrow(0, 0, pairs) - items.narrow(0, pairs, pairs);
    // The user's own bias is the same for both items.
    -log_sigmoid(predict(users.clone(), gaps) - users.narrow(1, width - 1, 1)).mean()
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    learn(run, split, &run.settings::<Settings>()?)
}

impl Learner for Settings {
    type Network = Tables;
    type Examples = Sampler;
    type Batch = Preferences;
    type Model = Factors;

    fn schedule(&self) -> Schedule {
        Schedule::steady(self.epochs, self.patience, self.learning_rate)
    }

    fn measure(&self) -> Measure {
        Measure::Ndcg
    }

    fn examples(&self, feedback: &Feedback) -> Sampler {
        Sampler::new(feedback)
    }

    fn network(&self, sampler: &Sampler, rng: &mut SmallRng, device: &Device) -> Tables {
        Tables::new(
            sampler.users().len(),
            sampler.feedback.item_count(),
            self.dimension,
            rng,
            device,
        )
    }

    fn epoch(&self, sampler: &Sampler, rng: &mut SmallRng, deal: &mut dyn FnMut(Preferences)) {
        in_batches(sampler.preferences(rng), self.batch_size, rng, |triples, _| {
            deal(Preferences::of(triples))
        });
    }

    fn loss(&self, tables: &Tables, batch: Preferences) -> Tensor<1> {
        let (users, items) = tables.look_up(batch.users, batch.items);
        (penalty(&users) + penalty(&items) * 2.0) * self.l2_weight + pairwise_loss(users, items)
    }

    fn model(&self, tables: Tables, _: &Sampler) -> Factors {
        tables.into_factors(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Matrix;

    #[test]
    fn the_loss_matches_a_worked_case() {
        let rows = |values: &[f32]| {
            Matrix { height: values.len() / 2, width: 2, values: values.to_vec() }
                .into_tensor(&Device::flex())
        };
        // The liked item scores 2·1 + 0.5, and the other 2·0.5 - 0.5.
        let loss: f32 =
            pairwise_loss(rows(&[2.0, 9.0]), rows(&[1.0, 0.5, 0.5, -0.5])).into_scalar();
        assert!((loss - (-2.0_f32).exp().ln_1p()).abs() < 1e-6);
    }
}
