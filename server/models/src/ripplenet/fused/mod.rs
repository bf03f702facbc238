//! The network and its gradients as one operation, with a kernel for each backend. Tests compare
//! both with `network`'s tensor code.

mod cpu;
mod gpu;

use burn::{optim::GradientsParams, tensor::Tensor};

use super::{
    batch::Batch,
    network::Network,
    settings::{ItemUpdate, Settings},
};
use crate::math::Matrix;

/// The factor of each term of the loss.
#[derive(Clone, Copy)]
struct Weights {
    example: f32,
    triple: f32,
    l2: f32,
}

/// False where a GPU cannot bind the operation's buffers, each of which holds every hop.
pub fn fits(network: &Network, batch: &Batch) -> bool {
    network.is_on_cpu() || gpu::fits(network, batch)
}

/// `[groups, width]`
pub fn logits(network: &Network, batch: &Batch, update: ItemUpdate) -> Matrix {
    match network.is_on_cpu() {
        true => cpu::logits(network, batch, update),
        false => gpu::logits(network, batch, update),
    }
}

/// [`Network::loss`] with the sigmoid graph term, and its gradients.
pub fn step(
    network: &Network,
    batch: &Batch,
    signs: &[f32],
    settings: &Settings,
) -> (Tensor<1>, GradientsParams) {
    let weights = Weights {
        example: 1.0 / signs.iter().filter(|&&sign| sign != 0.0).count() as f32,
        triple: settings.graph_weight as f32 / (batch.groups * batch.size) as f32,
        l2: settings.l2_weight as f32,
    };
    let step = if network.is_on_cpu() { cpu::step } else { gpu::step };
    let (loss, by_table) = step(network, batch, settings.item_update, signs, weights);
    let used = if settings.item_update == ItemUpdate::Transform { 3 } else { 2 };
    let mut gradients = GradientsParams::new();
    for (table, gradient) in network.tables().into_iter().zip(by_table).take(used) {
        gradients.register(table.id, gradient);
    }
    (loss, gradients)
}
