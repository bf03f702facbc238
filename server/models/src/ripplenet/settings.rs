//! RippleNet's settings, which `docs/models.md` lists for users.

use serde::Deserialize;

use crate::{Error, Model};

/// How the candidate's vector changes between hops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemUpdate {
    /// The paper: the next hop attends with `o`, and the first `v` is scored.
    Replace,
    /// The authors' code: `v` becomes `W(v + o)`, and the last `v` is scored.
    Transform,
}

/// The loss term that fits the vectors to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GraphLoss {
    /// The paper: `(I - t·Rh)²` over true triples (`I` = 1) and false ones (`I` = 0).
    Squared,
    /// The authors' code: `-sigmoid(t·Rh)` over true triples.
    Sigmoid,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub dimension: usize,
    pub hops: usize,
    /// Triples a hop, drawn anew at every step.
    pub ripple_size: usize,
    pub scoring_ripple_size: usize,
    /// Candidates that share one ripple set.
    pub group_size: usize,
    pub groups_per_batch: usize,
    pub epochs: usize,
    /// Epochs with no better validation AUC before training stops.
    pub patience: usize,
    pub learning_rate: f64,
    /// The learning rate's factor from one epoch to the next.
    pub learning_rate_decay: f64,
    pub graph_weight: f32,
    pub l2_weight: f32,
    pub item_update: ItemUpdate,
    pub graph_loss: GraphLoss,
    pub shortlist: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dimension: 16,
            hops: 2,
            ripple_size: 32,
            scoring_ripple_size: 256,
            group_size: 32,
            groups_per_batch: 256,
            epochs: 12,
            patience: 3,
            learning_rate: 0.05,
            learning_rate_decay: 0.85,
            graph_weight: 0.01,
            l2_weight: 1e-7,
            item_update: ItemUpdate::Transform,
            graph_loss: GraphLoss::Sigmoid,
            shortlist: 300,
        }
    }
}

impl Settings {
    /// The upper limits stand far above any useful value, so that a slip is refused at once
    /// and does not exhaust memory.
    pub fn check(&self) -> Result<(), Error> {
        let ranges = [
            ("dimension", self.dimension as f64, 1.0, 256.0),
            ("hops", self.hops as f64, 1.0, 6.0),
            ("ripple_size", self.ripple_size as f64, 1.0, 1024.0),
            ("scoring_ripple_size", self.scoring_ripple_size as f64, 1.0, 8192.0),
            ("group_size", self.group_size as f64, 1.0, 1024.0),
            ("groups_per_batch", self.groups_per_batch as f64, 1.0, 4096.0),
            ("epochs", self.epochs as f64, 1.0, 10_000.0),
            ("patience", self.patience as f64, 1.0, 10_000.0),
            ("learning_rate", self.learning_rate, 0.0, 10.0),
            ("learning_rate_decay", self.learning_rate_decay, 0.0, 1.0),
            ("graph_weight", self.graph_weight.into(), 0.0, 100.0),
            ("l2_weight", self.l2_weight.into(), 0.0, 1.0),
        ];
        match ranges.iter().find(|(_, value, low, high)| !(low..=high).contains(&value)) {
            None => Ok(()),
            Some((key, value, low, high)) => Err(Error::Setting {
                model: Model::RippleNet,
                reason: format!("{key} is {value}, but must be from {low} to {high}"),
            }),
        }
    }
}
