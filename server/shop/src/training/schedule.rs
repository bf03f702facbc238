//! When training is due.

use parking_lot::Mutex;
use reelgraph_api::{Schedule, Timestamp, TrainingOrder};
use reelgraph_store::Store;

use super::Ensemble;
use crate::{Result, jobs::Job, now};

pub const DAILY: Schedule = Schedule { every_hours: Some(24) };

/// A run that finds the data unchanged leaves no record, so this remembers when one last started.
#[derive(Default)]
pub struct Scheduler(Mutex<Option<Timestamp>>);

impl Scheduler {
    pub const NAME: &str = "the schedule";

    /// A store with no model yet trains once it has a like.
    pub async fn is_due(&self, store: &Store) -> Result<bool> {
        let Some(hours) = store.schedule().await?.unwrap_or(DAILY).every_hours else {
            return Ok(false);
        };
        Ok(match store.runs().await?.first() {
            Some(run) => {
                now() - run.started_at.max(self.0.lock().unwrap_or(0)) >= i64::from(hours) * 3600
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
