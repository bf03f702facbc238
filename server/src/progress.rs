//! How a terminal shows what a job says.

use indicatif::{ProgressBar, ProgressStyle};
use reelgraph_models::Progress;
use reelgraph_shop::jobs::Event;

pub fn event(progress: Progress) -> Event {
    match progress {
        Progress::Settings(settings) => Event::Settings(settings),
        Progress::Note(note) => Event::Note(note),
        Progress::Started { device, most_epochs } => Event::Started { device, most_epochs },
        Progress::Epoch { number, loss, measure, validation } => {
            Event::Epoch { number, loss, measure, validation }
        }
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
            Event::Settings(_) => {}
            Event::Started { device, most_epochs } => {
                self.show(Event::Line(format!(
                    "Training on {device}, for up to {most_epochs} epochs"
                )));
            }
            Event::Epoch { number, loss, measure, validation } => {
                let figure = validation.map(|value| format!(", validation {measure} {value:.4}"));
                self.show(Event::Line(format!(
                    "Epoch {number}: loss {loss:.4}{}",
                    figure.unwrap_or_default()
                )));
            }
            Event::Line(line) | Event::Note(line) => self.0.suspend(|| eprintln!("{line}")),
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
