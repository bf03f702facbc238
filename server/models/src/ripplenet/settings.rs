//! RippleNet's settings, which `docs/models.md` lists for users.

use serde::{Deserialize, Serialize};

use crate::settings::settings;

/// How the candidate's vector changes between hops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemUpdate {
    /// The paper: the next hop attends with `o`, and the first `v` is scored.
    Replace,
    /// The authors' code: `v` becomes `W(v + o)`, and the last `v` is scored.
    Transform,
}

/// The loss term that fits the vectors to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GraphLoss {
    /// The paper: `(I - t·Rh)²` over true triples (`I` = 1) and false ones (`I` = 0).
    Squared,
    /// The authors' code: `-sigmoid(t·Rh)` over true triples.
    Sigmoid,
}

settings! {
    dimension: usize = 16, 1..=256;
    hops: usize = 2, 1..=6;
    /// Triples a hop, drawn anew at every step.
    ripple_size: usize = 32, 1..=1024;
    scoring_ripple_size: usize = 256, 1..=8192;
    /// Candidates that share one ripple set.
    group_size: usize = 32, 1..=1024;
    groups_per_batch: usize = 256, 1..=4096;
    epochs: usize = 12, 1..=10_000;
    patience: usize = 3, 1..=10_000;
    learning_rate: f64 = 0.05, 0.0..=10.0;
    learning_rate_decay: f64 = 0.85, 0.0..=1.0;
    graph_weight: f64 = 0.01, 0.0..=100.0;
    l2_weight: f64 = 1e-7, 0.0..=1.0;
    item_update: ItemUpdate = ItemUpdate::Transform;
    graph_loss: GraphLoss = GraphLoss::Sigmoid;
    shortlist: usize = 300, 1..=100_000;
}
