//! The admin's hand on training.

use std::sync::Arc;

use reelgraph_api::{Activity, Code, Lineup, Run, Schedule, Training, TrainingOrder};
use reelgraph_store::Lineups;

use super::{
    Ensemble,
    lineup::{replaced, with_run},
    runs,
    schedule::DAILY,
};
use crate::{
    Error, Result, Shop,
    jobs::{Job, Progress},
    now, uninterrupted,
};

const SHOWN_RUNS: usize = 50;

impl Shop {
    pub(crate) fn serving(&self) -> Arc<Ensemble> {
        self.0.ensemble.read().clone()
    }

    /// Loads the models that the store says should serve, and again any that did not load.
    pub(crate) async fn follow_lineup(&self) -> Result<()> {
        let _alone = self.0.lineup_turn.lock().await;
        let (held, lineup) = (self.serving(), self.store().lineups().await?.current);
        if held.lineup != lineup || !held.is_whole() {
            *self.0.ensemble.write() =
                Arc::new(held.changed_to(lineup, self.store(), &self.0.settings.models).await?);
            // Each edition holds on to the model that made it.
            self.0.editions.clear();
        }
        Ok(())
    }

    pub async fn training(&self) -> Result<Training> {
        let store = self.store();
        let (job, outcome) = store.job().await?;
        if job.is_none() && store.is_shared() {
            // What a worker has just published must be serving by the time that this says so.
            self.catch_up().await?;
        }
        let Progress { step, done, total, events } = match &job {
            Some(job) if job.holder.is_none() => {
                Progress { step: "Waiting for a worker".to_owned(), ..Progress::default() }
            }
            job => job
                .as_ref()
                .and_then(|job| serde_json::from_str(&job.progress).ok())
                .unwrap_or_default(),
        };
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
            outcome: outcome.filter(|_| job.is_none()),
            activity: job.map(|job| Activity { job: job.name, step, done, total }),
            runs,
        })
    }

    pub async fn start_training(&self, by: &str, order: TrainingOrder) -> Result<()> {
        runs::check(&order, &*self.0.settings.models)?;
        self.start_job(by, Job::Train { order, only_if_changed: false }, ()).await
    }

    /// The run fills "For you", and any other place that is its model's.
    pub async fn publish(&self, number: u64) -> Result<Lineup> {
        self.switch(move |lineups, runs| match runs.iter().find(|run| run.number == number) {
            None => Err(Error::refused(Code::NotFound, "there is no such run")),
            Some(run) if !run.kept => {
                Err(Error::refused(Code::Conflict, "this run has no stored weights; train again"))
            }
            Some(run) => Ok(with_run(lineups.current, run, true)),
        })
        .await
    }

    /// Rolling back twice returns to where it began.
    pub async fn roll_back(&self) -> Result<Lineup> {
        self.switch(|lineups, _| {
            lineups
                .previous
                .ok_or_else(|| Error::refused(Code::Conflict, "nothing served before this"))
        })
        .await
    }

    async fn switch(
        &self,
        choose: impl FnOnce(Lineups, &[Run]) -> Result<Lineup> + Send + 'static,
    ) -> Result<Lineup> {
        let shop = self.clone();
        uninterrupted(async move {
            let (store, no_job) =
                (shop.store(), shop.keep_jobs_out("publishing", "an admin").await?);
            let switched = async {
                let lineups = store.lineups().await?;
                let (before, lineup) = (lineups.current, choose(lineups, &store.runs().await?)?);
                if lineup != before {
                    store.set_lineups(replaced(before, lineup)).await?;
                    shop.follow_lineup().await?;
                }
                Ok(lineup)
            };
            let switched = switched.await;
            no_job.end(None).await;
            switched
        })
        .await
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
}
