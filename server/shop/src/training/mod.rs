//! Models in the store: training them, keeping them, and choosing which serve.

mod control;
mod lineup;
mod runs;
mod schedule;
mod serving;
mod snapshot;
mod verdict;

use std::{pin::Pin, sync::Arc};

use bytes::Bytes;
use reelgraph_api::Device;
use reelgraph_recommend::{Comparison, Scorer};
use serde::{Deserialize, Serialize};

pub use self::snapshot::{Snapshot, StoredList};
pub(crate) use self::{
    lineup::mend,
    runs::train,
    schedule::Scheduler,
    serving::{Ensemble, Serving},
};
use crate::jobs::Listener;

/// Fills "For you" unless the admin chooses otherwise, and stands in for a model that cannot.
const DEFAULT: &str = "default";
const RIPPLENET: &str = "ripplenet";

/// The models, which the shop knows only by name.
pub trait Models: Send + Sync {
    fn all(&self) -> Vec<ModelKind>;

    /// Dropping the future stops the training.
    fn train<'a>(
        &'a self,
        task: Task,
        snapshot: &'a Snapshot,
        listener: Listener<'a>,
    ) -> Pin<Box<dyn Future<Output = Result<Trained, String>> + Send + 'a>>;

    fn restore(&self, model: &str, weights: &[u8]) -> Result<Arc<dyn Scorer>, String>;
}

#[derive(Clone, Copy)]
pub struct ModelKind {
    pub name: &'static str,
    /// It scores anyone from their history, and not only those it was trained on.
    pub live: bool,
    pub reads_posters: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    pub model: String,
    pub device: Device,
    pub seed: u32,
    /// Each as `key=value`.
    pub settings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Trained {
    /// Empty for a model that is not live.
    pub weights: Bytes,
    /// A [`StoredList`] for each of the snapshot's shoppers.
    pub lists: Vec<Bytes>,
    pub figures: Option<Comparison>,
}

impl dyn Models + '_ {
    fn kind(&self, name: &str) -> Option<ModelKind> {
        self.all().into_iter().find(|kind| kind.name == name)
    }
}
