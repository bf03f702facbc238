//! What a job says as it goes, and how a terminal shows it.

use indicatif::{ProgressBar, ProgressStyle};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Step { name: String, done: usize, total: usize },
    Line(String),
}

pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

impl Event {
    pub fn step(name: &str, done: usize, total: usize) -> Self {
        Self::Step { name: name.to_owned(), done, total }
    }
}

impl From<reelgraph_models::Progress> for Event {
    fn from(progress: reelgraph_models::Progress) -> Self {
        Self::Line(match progress {
            reelgraph_models::Progress::Started { device, most_epochs } => {
                format!("Training on {device}, for up to {most_epochs} epochs")
            }
            reelgraph_models::Progress::Epoch { number, loss, validation_auc } => {
                let auc = validation_auc
                    .map(|auc| format!(", validation AUC {auc:.4}"))
                    .unwrap_or_default();
                format!("Epoch {number}: loss {loss:.4}{auc}")
            }
        })
    }
}

/// Shows events on standard error: steps as a bar on a terminal, and elsewhere as they finish.
pub struct Display(ProgressBar);

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:18} {bar:32} {human_pos}/{human_len}");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Line(line) => self.0.suspend(|| eprintln!("{line}")),
            Event::Step { name, done, total } if done == total => {
                self.0.suspend(|| eprintln!("{name}: {total}"))
            }
            Event::Step { name, done, total } => {
                self.0.set_length(total as u64);
                self.0.set_position(done as u64);
                self.0.set_message(name);
            }
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
