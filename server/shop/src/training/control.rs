//! The admin's hand on training, and the schedule.

use std::sync::Arc;

use reelgraph_api::{Code, Lineup, Schedule, Training, TrainingOrder};
use reelgraph_store::Lineups;

use super::{Ensemble, lineup::with_run, runs};
use crate::{Error, Result, Shop, jobs::Job, now};

const DAILY: Schedule = Schedule { every_hours: Some(24) };
const SHOWN_RUNS: usize = 50;

impl Shop {
    pub(crate) fn serving(&self) -> Arc<Ensemble> {
        self.0.ensemble.read().clone()
    }

    /// Loads the models that the store says should serve.
    pub(crate) async fn follow_lineup(&self) -> Result<()> {
        let _alone = self.0.lineup_turn.lock().await;
        let (held, lineup) = (self.serving(), self.store().lineups().await?.current);
        if held.lineup != lineup {
            *self.0.ensemble.write() =
                Arc::new(held.changed_to(lineup, self.store(), &self.0.settings.models).await?);
        }
        Ok(())
    }

    pub async fn training(&self) -> Result<Training> {
        let (store, (activity, events, outcome)) = (self.store(), self.0.jobs.report());
        let (Lineups { current, previous }, mut runs) =
            (store.lineups().await?, store.runs().await?);
        runs.truncate(SHOWN_RUNS);
        if let Some(run) =
            runs.first_mut().filter(|run| run.state == reelgraph_api::RunState::Running)
        {
            events.iter().for_each(|event| runs::note(run, event));
            run.seconds = (now() - run.started_at).max(0) as u64;
        }
        Ok(Training {
            models: self.0.settings.models.all().iter().map(|kind| kind.name.to_owned()).collect(),
            lineup: current,
            previous,
            schedule: store.schedule().await?.unwrap_or(DAILY),
            activity,
            outcome,
            runs,
        })
    }

    pub fn start_training(&self, by: &str, order: TrainingOrder) -> Result<()> {
        runs::check(&order, &*self.0.settings.models)?;
        self.start_job(by, Job::Train { order, only_if_changed: false })
    }

    /// The run fills "For you", and any other place that is its model's.
    pub async fn publish(&self, number: u64) -> Result<Lineup> {
        let _no_job = self.0.jobs.try_turn()?;
        let run = (self.store().runs().await?.into_iter().find(|run| run.number == number))
            .ok_or_else(|| Error::refused(Code::NotFound, "there is no such run"))?;
        if !run.kept {
            return Err(Error::refused(
                Code::Conflict,
                "this run has no stored weights; train again",
            ));
        }
        self.switch_to(with_run(self.store().lineups().await?.current, &run, true)).await
    }

    /// Rolling back twice returns to where it began.
    pub async fn roll_back(&self) -> Result<Lineup> {
        let _no_job = self.0.jobs.try_turn()?;
        let previous = self.store().lineups().await?.previous;
        self.switch_to(
            previous.ok_or_else(|| Error::refused(Code::Conflict, "nothing served before this"))?,
        )
        .await
    }

    async fn switch_to(&self, lineup: Lineup) -> Result<Lineup> {
        let before = self.store().lineups().await?.current;
        if lineup != before {
            let previous = before.for_you.map(|_| before);
            self.store().set_lineups(Lineups { current: lineup, previous }).await?;
            self.follow_lineup().await?;
        }
        Ok(lineup)
    }

    pub async fn set_schedule(&self, schedule: Schedule) -> Result<()> {
        if schedule.every_hours.is_some_and(|hours| !(1..=720).contains(&hours)) {
            return Err(Error::in_field(
                Code::Invalid,
                "every_hours",
                "must be from 1 to 720, or null",
            ));
        }
        Ok(self.store().set_schedule(schedule).await?)
    }

    /// Starts training if the schedule says so. A store with no model yet trains once it has a like.
    pub(crate) async fn train_if_due(&self) -> Result<()> {
        let Some(hours) = self.store().schedule().await?.unwrap_or(DAILY).every_hours else {
            return Ok(());
        };
        let last_run = self.store().runs().await?.first().map(|run| run.started_at);
        let last_look = last_run.max(*self.0.schedule_looked_at.lock());
        let due = match last_run {
            Some(_) => last_look.is_none_or(|last| now() - last >= i64::from(hours) * 3600),
            None => self.view().has_likes(),
        };
        let job = Job::Train {
            order: TrainingOrder::default(),
            only_if_changed: self.serving().is_whole(),
        };
        if due && self.start_job("the schedule", job).is_ok() {
            *self.0.schedule_looked_at.lock() = Some(now());
        }
        Ok(())
    }
}
