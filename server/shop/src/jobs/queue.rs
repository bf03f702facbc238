//! Jobs in a server: one at a time, as two would undo each other's work.

use std::sync::Arc;

use parking_lot::Mutex;
use reelgraph_api::{Activity, Code};
use tokio::sync::{OwnedMutexGuard, watch};

use super::{Event, Job, Listener, Watch};
use crate::{Error, Result, Shop};

type Turn = OwnedMutexGuard<()>;

#[derive(Default)]
pub struct Queue {
    turn: Arc<tokio::sync::Mutex<()>>,
    stop: watch::Sender<bool>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    activity: Option<Activity>,
    /// What the current training run has said.
    events: Vec<Event>,
    outcome: Option<String>,
}

impl Queue {
    pub fn try_turn(&self) -> Result<Turn> {
        (self.turn.clone().try_lock_owned()).map_err(|_| {
            Error::refused(Code::Conflict, "a job is running; wait for it, or cancel it")
        })
    }

    pub fn report(&self) -> (Option<Activity>, Vec<Event>, Option<String>) {
        let state = self.state.lock();
        (state.activity.clone(), state.events.clone(), state.outcome.clone())
    }

    fn begin(&self, job: &Job) {
        let job = job.name().unwrap_or_default().to_owned();
        self.stop.send_replace(false);
        *self.state.lock() = State {
            activity: Some(Activity { job, step: String::new(), done: 0, total: 0 }),
            ..State::default()
        };
    }

    fn hear(&self, event: &Event) {
        let State { activity: Some(activity), events, .. } = &mut *self.state.lock() else {
            return;
        };
        match event {
            Event::Line(line) => {
                (activity.step, activity.done, activity.total) = (line.clone(), 0, 0);
                events.clear();
            }
            Event::Step { name, done, total } => {
                (activity.step, activity.done, activity.total) = (name.clone(), *done, *total)
            }
            Event::Started { most_epochs, .. } => activity.total = *most_epochs,
            Event::Epoch { number, .. } => {
                (activity.done, activity.total) = (*number, activity.total.max(*number))
            }
            Event::Settings(_) | Event::Note(_) => {}
        }
        events.extend((!matches!(event, Event::Step { .. })).then(|| event.clone()));
    }
}

impl Shop {
    /// For the command line: waits for its turn, and for the job to end.
    pub async fn run_job(&self, job: Job, listener: Listener<'_>) -> Result<String> {
        let watch = Watch::of_command_line(listener);
        if job.name().is_none() {
            return job.run(self.store(), &*self.0.settings.models, watch).await;
        }
        let turn = match self.0.jobs.try_turn() {
            Ok(turn) => turn,
            Err(_) => {
                listener(Event::Line("Waiting for the server to finish another job".to_owned()));
                self.0.jobs.turn.clone().lock_owned().await
            }
        };
        self.0.jobs.begin(&job);
        self.perform(job, turn, watch).await
    }

    /// Starts a job in the background, unless another is running.
    pub(crate) fn start_job(&self, by: &str, job: Job) -> Result<()> {
        let (turn, shop, by) = (self.0.jobs.try_turn()?, self.clone(), by.to_owned());
        self.0.jobs.begin(&job);
        tokio::spawn(async move {
            shop.perform(job, turn, Watch { by: &by, listener: &|_| {}, stop: None }).await
        });
        Ok(())
    }

    pub fn cancel_job(&self) {
        self.0.jobs.stop.send_replace(true);
    }

    /// Cancels any job, and waits until it has written how it ended.
    pub(crate) async fn finish_jobs(&self) {
        self.cancel_job();
        drop(self.0.jobs.turn.lock().await);
    }

    async fn perform(&self, job: Job, turn: Turn, watch: Watch<'_>) -> Result<String> {
        let (queue, stop) = (&self.0.jobs, self.0.jobs.stop.subscribe());
        let listener = |event: Event| {
            queue.hear(&event);
            (watch.listener)(event);
        };
        let no_edits =
            if job.writes_catalogue() { Some(self.0.catalogue_turn.lock().await) } else { None };
        let watch = Watch { listener: &listener, stop: Some(&stop), ..watch };
        let outcome = job.run(self.store(), &*self.0.settings.models, watch).await;
        // A job that failed may have done part of its work.
        let followed = self.follow_changes().await.and(self.follow_lineup().await);
        let outcome = outcome.and_then(|summary| followed.map(|()| summary));
        match &outcome {
            Ok(summary) => tracing::info!("{summary}"),
            Err(error) => tracing::warn!("{error}"),
        }
        let said = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
        let mut state = queue.state.lock();
        *state = State { outcome: Some(said), ..State::default() };
        drop((no_edits, turn));
        outcome
    }
}
