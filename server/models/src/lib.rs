//! Each model's training and scoring. This is the only crate that names burn, and it exposes
//! none of burn's types.

#[cfg(test)]
mod behaviour;
mod blend;
mod cke;
mod descent;
mod device;
mod factors;
mod hin_fm;
mod kgcn;
mod math;
mod model;
mod neighbours;
mod popularity;
mod ripplenet;
mod rkge;
mod run;
mod sampler;
mod settings;

use reelgraph_recommend::ScoreError;

pub use self::{
    device::DeviceChoice,
    model::Model,
    run::{Assessment, Knowledge, Plan, Progress, Trained, train},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no GPU was found; check its Vulkan, Metal or DirectX driver, or use --device cpu")]
    NoGpu,
    #[error("bad setting for {model}: {reason}")]
    Setting { model: Model, reason: String },
    #[error("there is nothing to learn from yet: nobody has liked anything")]
    NoLikes,
    #[error("{model} needs {what}, and this data has none")]
    Lacks { model: Model, what: &'static str },
    #[error("the weights of {0} are cut short or damaged")]
    Weights(Model),
    #[error(transparent)]
    Score(#[from] ScoreError),
}
