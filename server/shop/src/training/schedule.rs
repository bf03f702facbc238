//! When training is due.

use parking_lot::Mutex;
use reelgraph_api::{RunState, Schedule, Timestamp, TrainingOrder};
use reelgraph_store::Store;

use super::{DEFAULT, Ensemble};
use crate::{Result, jobs::Job, now};

pub const DAILY: Schedule = Schedule { every_hours: Some(24) };

/// A run that finds the data unchanged leaves no record, so this remembers when one last started.
#[derive(Default)]
pub struct Scheduler(Mutex<Option<Timestamp>>);

impl Scheduler {
    pub const NAME: &str = "the schedule";

    /// A store with no model trains once it has a like, and after an upgrade has retired its model.
    pub async fn is_due(&self, store: &Store) -> Result<bool> {
        let Some(hours) = store.schedule().await?.unwrap_or(DAILY).every_hours else {
            return Ok(false);
        };
        let (runs, started) = (store.runs().await?, *self.0.lock());
        let is_retired = started.is_none()
            && runs.iter().any(|run| run.model == DEFAULT && run.state == RunState::Trained)
            && !runs.iter().any(|run| run.model == DEFAULT && run.kept)
            && store.lineups().await?.current.for_you.is_none();
        Ok(match runs.first() {
            Some(_) if is_retired => true,
            Some(run) => {
                now() - run.started_at.max(started.unwrap_or(0)) >= i64::from(hours) * 3600
            }
            None => store.has_likes().await?,
        })
    }

    /// If a model that should serve did not load, it is trained again even on the same data.
    pub fn job(serving: &Ensemble) -> Job {
        Job::Train { order: TrainingOrder::default(), only_if_changed: serving.is_whole() }
    }

    pub fn note_started(&self) {
        *self.0.lock() = Some(now());
    }
}
