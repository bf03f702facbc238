//! RippleNet as a learner.

use burn::{
    optim::GradientsParams,
    tensor::{Device, Tensor},
};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Split};

use super::{
    batch::Batch,
    examples::Examples,
    fused,
    network::Network,
    scoring::RippleNet,
    settings::{GraphLoss, Settings},
};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, differentiated, learn},
    run::Run,
};

/// Validation only compares epochs, which a smaller ripple set does as well and sooner.
const VALIDATION_RIPPLE_SIZE: usize = 64;

struct Rippling<'a> {
    run: &'a Run<'a>,
    settings: &'a Settings,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    learn(run, split, &Rippling { run, settings: &run.settings()? })
}

impl<'a> Learner for Rippling<'a> {
    type Network = Network;
    type Examples = Examples<'a>;
    type Batch = (Batch, Vec<f32>);
    type Model = RippleNet;

    fn schedule(&self) -> Schedule {
        let Settings { epochs, patience, learning_rate, learning_rate_decay, .. } = *self.settings;
        Schedule {
            epochs,
            patience,
            learning_rate,
            learning_rate_decay,
            weight_decay: 0.0,
            closing_share: 0.05,
        }
    }

    fn measure(&self) -> Measure {
        Measure::Auc
    }

    fn examples(&self, feedback: &Feedback) -> Examples<'a> {
        Examples::new(self.run.graph(), feedback, self.settings)
    }

    fn network(&self, _: &Examples, rng: &mut SmallRng, device: &Device) -> Network {
        Network::new(self.run.graph(), self.settings.dimension, rng, device)
    }

    fn epoch(&self, examples: &Examples, rng: &mut SmallRng, deal: &mut dyn FnMut(Self::Batch)) {
        examples.epoch(rng, deal);
    }

    fn loss(&self, network: &Network, (batch, signs): Self::Batch) -> Tensor<1> {
        network.loss(batch, signs, self.settings)
    }

    fn step(&self, network: &Network, batch: Self::Batch) -> (Tensor<1>, GradientsParams) {
        match self.settings.graph_loss == GraphLoss::Sigmoid && fused::fits(network, &batch.0) {
            true => fused::step(network, &batch.0, &batch.1, self.settings),
            false => differentiated(self.loss(network, batch), network),
        }
    }

    fn model(&self, network: Network, examples: &Examples) -> RippleNet {
        RippleNet::new(
            network,
            self.run.graph().clone(),
            &examples.sampler.feedback,
            self.settings,
            self.run.plan.seed,
        )
    }

    fn draft(&self, network: Network, examples: &Examples) -> RippleNet {
        let mut model = self.model(network, examples);
        model.ripple_size = model.ripple_size.min(VALIDATION_RIPPLE_SIZE);
        model
    }
}
