//! What a job says as it goes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Step {
        name: String,
        done: usize,
        total: usize,
    },
    Line(String),
    /// A training run's settings, as TOML.
    Settings(String),
    /// Something that training found.
    Note(String),
    Started {
        device: String,
        most_epochs: usize,
    },
    /// `validation` is the value of `measure`.
    Epoch {
        number: usize,
        loss: f32,
        measure: String,
        validation: Option<f64>,
    },
}

pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

impl Event {
    pub fn step(name: &str, done: usize, total: usize) -> Self {
        Self::Step { name: name.to_owned(), done, total }
    }
}
