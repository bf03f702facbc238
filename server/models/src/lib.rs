//! Each model's training and scoring. This is the only crate that names burn, and it exposes
//! none of burn's types.

#[cfg(test)]
mod behaviour;
mod device;
mod plan;
mod popularity;
mod ripplenet;

use std::sync::Arc;

use reelgraph_recommend::{Graph, ScoreError, Scorer, Split};
use serde::{Deserialize, Serialize};

pub use device::DeviceChoice;
pub use plan::{Model, Plan};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no GPU was found; check its Vulkan, Metal or DirectX driver, or use --device cpu")]
    NoGpu,
    #[error("bad setting for {model}: {reason}")]
    Setting { model: Model, reason: String },
    #[error("there is nothing to learn from yet: nobody has liked anything")]
    NoLikes,
    #[error(transparent)]
    Score(#[from] ScoreError),
}

/// What training reports as it goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress {
    Started { device: String, most_epochs: usize },
    Epoch { number: usize, loss: f32, validation_auc: Option<f64> },
}

/// Trains the plan's model on the training part of `split`.
pub fn train(
    plan: &Plan,
    graph: &Arc<Graph>,
    split: &Split,
    progress: &mut dyn FnMut(Progress),
) -> Result<Box<dyn Scorer>, Error> {
    let device = plan.device.open()?;
    Ok(match plan.model {
        Model::RippleNet => Box::new(ripplenet::train(
            plan.settings()?,
            plan.seed,
            &device,
            graph,
            split,
            progress,
        )?),
        Model::Popularity => Box::new(popularity::train(plan.settings()?, split.training())),
    })
}
