//! KGCN with common-neighbour sampling (KGCN: Wang et al., "Knowledge Graph Convolutional Networks
//! for Recommender Systems", WWW 2019).
//!
//! Each entity has `K` neighbours. For a user `u`, a neighbour by relation `r` weighs
//! `softmax(u·r)`, and an aggregator joins the entity with that weighted sum. After `L` layers the
//! item's vector `v` scores `u·v`, here plus a bias of the item's own.

mod field;
mod network;

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{Feedback, Request, ScoreError, Scorer, Split, Taste};
use serde::{Deserialize, Serialize};

use self::{
    field::{Field, Sampling},
    network::Network,
};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, learn, logistic_loss, score_in_chunks},
    factors::Factors,
    run::Run,
    sampler::{Pairs, Sampler, in_batches},
    settings::settings,
};

/// The entities that one batch looks up, which bounds memory however wide the field is.
const ENTITIES_PER_BATCH: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregator {
    /// `σ(W(e + n) + b)`
    Sum,
    /// `σ(W[e, n] + b)`
    Concat,
    /// `σ(Wn + b)`
    Neighbour,
}

settings! {
    dimension: usize = 32, 1..=256;
    /// K
    neighbours: usize = 4, 1..=128;
    /// L
    layers: usize = 2, 1..=4;
    aggregator: Aggregator = Aggregator::Sum;
    sampling: Sampling = Sampling::Common;
    epochs: usize = 30, 1..=10_000;
    patience: usize = 4, 1..=10_000;
    learning_rate: f64 = 0.002, 0.0..=10.0;
    l2_weight: f64 = 0.01, 0.0..=100.0;
    shortlist: usize = 200, 1..=100_000;
}

struct Convolving<'a> {
    run: &'a Run<'a>,
    settings: Settings,
    field: Arc<Field>,
}

struct Kgcn {
    network: Network,
    field: Arc<Field>,
    settings: Settings,
    /// The model with every neighbour weighing the same, which picks a shortlist.
    even: Factors,
}

impl Settings {
    fn pairs_per_batch(&self) -> usize {
        (ENTITIES_PER_BATCH / self.neighbours.pow(self.layers as u32)).clamp(1, 4096)
    }
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.require_graph()?;
    if settings.neighbours.pow(settings.layers as u32) > ENTITIES_PER_BATCH {
        return Err(Error::Setting {
            model: run.plan.model,
            reason: "neighbours to the power of layers must be at most 131072".to_owned(),
        });
    }
    let field = Field::new(
        run.graph(),
        settings.neighbours,
        settings.sampling,
        &mut SmallRng::seed_from_u64(run.plan.seed),
    );
    learn(run, split, &Convolving { run, settings, field: Arc::new(field) })
}

impl Learner for Convolving<'_> {
    type Network = Network;
    type Examples = Sampler;
    type Batch = Pairs;
    type Model = Kgcn;

    fn schedule(&self) -> Schedule {
        Schedule::steady(self.settings.epochs, self.settings.patience, self.settings.learning_rate)
    }

    fn measure(&self) -> Measure {
        Measure::Auc
    }

    fn examples(&self, feedback: &Feedback) -> Sampler {
        Sampler::new(feedback)
    }

    fn network(&self, sampler: &Sampler, rng: &mut SmallRng, device: &Device) -> Network {
        Network::new(&sampler.feedback, self.run.graph(), &self.settings, rng, device)
    }

    fn epoch(&self, sampler: &Sampler, rng: &mut SmallRng, deal: &mut dyn FnMut(Pairs)) {
        let examples = sampler.users().flat_map(|user| sampler.labelled(user, true, rng)).collect();
        in_batches(examples, self.settings.pairs_per_batch(), rng, |examples, _| {
            deal(examples.iter().copied().collect())
        });
    }

    fn loss(&self, network: &Network, pairs: Pairs) -> Tensor<1> {
        let (logits, penalty) =
            network.logits(&self.field, self.settings.aggregator, pairs.users, pairs.items);
        logistic_loss(logits, pairs.targets) + penalty * self.settings.l2_weight
    }

    fn model(&self, network: Network, _: &Sampler) -> Kgcn {
        let even = network.even(&self.field, &self.settings, self.run.item_count);
        Kgcn {
            network: network.with_users(even.users.clone()),
            field: self.field.clone(),
            settings: self.settings.clone(),
            even,
        }
    }
}

impl Scorer for Kgcn {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        self.even.screen(tastes)
    }

    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let stranger = self.even.users.height - 1;
        let pairs = requests.iter().flat_map(|request| {
            request
                .items
                .iter()
                .map(|&item| (request.taste.user.unwrap_or(stranger).min(stranger), item, 0.0))
        });
        score_in_chunks(
            requests,
            &pairs.collect::<Vec<_>>(),
            self.settings.pairs_per_batch(),
            &self.network.device(),
            |pairs| {
                let Pairs { users, items, .. } = pairs.iter().copied().collect();
                self.network.logits(&self.field, self.settings.aggregator, users, items).0
            },
        )
    }

    fn shortlist_length(&self) -> usize {
        self.settings.shortlist
    }
}

#[cfg(test)]
#[test]
fn each_switch_changes_the_scores() {
    let switches = [
        ("sampling", "uniform"),
        ("neighbours", "2"),
        ("layers", "1"),
        ("aggregator", "concat"),
        ("aggregator", "neighbour"),
    ];
    crate::behaviour::assert_each_changes_the_scores("kgcn-pn", &switches);
}
