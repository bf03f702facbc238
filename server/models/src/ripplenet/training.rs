//! The training loop.

use std::sync::{Arc, mpsc};

use burn::{
    module::Module,
    optim::{AdamConfig, GradientsParams},
    tensor::{Device, Tensor},
};
use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{Graph, ScoreError, Split};

use super::{examples::Examples, network::Network, scoring::RippleNet, settings::Settings};
use crate::{Error, Progress, device};

/// Validation only compares epochs, which a smaller ripple set does as well and sooner.
const VALIDATION_RIPPLE_SIZE: usize = 64;

/// Returns the weights of the epoch with the best validation AUC, or of the last epoch when too
/// little was held out to tell.
pub fn train(
    settings: Settings,
    seed: u64,
    device: &Device,
    graph: &Arc<Graph>,
    split: &Split,
    progress: &mut dyn FnMut(Progress),
) -> Result<RippleNet, Error> {
    settings.check()?;
    let examples = Examples::new(graph, split.training(), &settings);
    if examples.is_empty() {
        return Err(Error::NoLikes);
    }
    progress(Progress::Started { device: device::describe(device), most_epochs: settings.epochs });

    let mut rng = SmallRng::seed_from_u64(seed);
    let mut network = Network::new(graph, settings.dimension, &mut rng, &device.clone().autodiff());
    let mut optimizer = AdamConfig::new().with_epsilon(1e-8).init();
    let mut model =
        RippleNet::new(network.valid(), graph.clone(), split.training(), &settings, seed);
    model.ripple_size = settings.scoring_ripple_size.min(VALIDATION_RIPPLE_SIZE);
    let (mut best_network, mut best_auc, mut best_epoch) = (network.valid(), None, 0);

    for epoch in 1..=settings.epochs {
        let rate = settings.learning_rate * settings.learning_rate_decay.powi(epoch as i32 - 1);
        // Losses stay on the device until the epoch ends: reading one back would stall a GPU.
        let mut losses = Vec::new();
        network = std::thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(2);
            let (examples, rng) = (&examples, &mut rng);
            scope.spawn(move || examples.epoch(rng).all(|batch| sender.send(batch).is_ok()));
            batches.into_iter().fold(network, |network, (batch, signs)| {
                let loss = network.loss(batch, signs, &settings);
                let gradients = GradientsParams::from_grads(loss.backward(), &network);
                losses.push(loss.without_autodiff());
                optimizer.step(rate, network, gradients)
            })
        });
        let loss: f32 = Tensor::cat(losses, 0).mean().into_scalar();
        if !loss.is_finite() {
            return Err(ScoreError.into());
        }

        model.network = network.valid();
        let validation_auc = split.auc(&model)?;
        progress(Progress::Epoch { number: epoch, loss, validation_auc });
        if validation_auc >= best_auc {
            (best_network, best_auc, best_epoch) = (network.valid(), validation_auc, epoch);
        } else if epoch - best_epoch >= settings.patience {
            break;
        }
    }
    model.network = best_network;
    model.ripple_size = settings.scoring_ripple_size;
    Ok(model)
}
