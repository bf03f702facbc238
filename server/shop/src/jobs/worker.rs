//! Jobs outside a server: one for the command line, or every training for a worker.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reelgraph_store::Store;

use super::{Event, Job, Lease, Listener, Watch};
use crate::{
    Error, Result,
    training::{Ensemble, Models, Scheduler},
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// A job that has outlived this many workers may be what kills them.
const MOST_CLAIMS: u32 = 3;
const COMMAND_LINE: &str = "the command line";

/// Waits for any other job to end. `None` for a job that need not.
pub(super) async fn await_turn(
    store: &Store,
    job: &Job,
    listener: Listener<'_>,
) -> Result<Option<Lease>> {
    let Some(name) = job.name() else { return Ok(None) };
    let mut notice = Some(Event::Line("Waiting for another job to finish".to_owned()));
    loop {
        if let Some(lease) = Lease::begin(store, name, COMMAND_LINE, None).await? {
            return Ok(Some(lease));
        }
        notice.take().into_iter().for_each(listener);
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

pub async fn run_in_turn(
    store: &Store,
    models: &dyn Models,
    job: Job,
    listener: Listener<'_>,
) -> Result<String> {
    let Some(lease) = await_turn(store, &job, listener).await? else {
        return job.run(store, models, Watch { by: COMMAND_LINE, listener, stop: None }).await;
    };
    let outcome = lease.run(job, models, listener).await;
    lease.end(Some(&outcome)).await;
    outcome
}

/// Trains whatever admins ask for, and what is due, which it looks at each `tick`.
pub async fn work(store: &Store, models: Arc<dyn Models>, tick: Duration) {
    let (scheduler, mut ticked) = (Scheduler::default(), Instant::now());
    loop {
        let turn = async {
            if ticked.elapsed() >= tick {
                ticked = Instant::now();
                if scheduler.is_due(store).await? {
                    let lineup = store.lineups().await?.current;
                    let job = Scheduler::job(
                        &Ensemble::default().changed_to(lineup, store, &models).await?,
                    );
                    if Lease::offer(store, Scheduler::NAME, &job).await? {
                        scheduler.note_started();
                    }
                }
            }
            take_a_job(store, &*models).await
        };
        match turn.await {
            // The store has said so already, once.
            Ok(()) | Err(Error::Unavailable(_)) => {}
            Err(error) => tracing::error!("{error}"),
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

async fn take_a_job(store: &Store, models: &dyn Models) -> Result<()> {
    let Some((lease, record)) = Lease::claim(store).await? else { return Ok(()) };
    tracing::info!(by = record.by, claims = record.claims, "took up a job");
    let outcome = match serde_json::from_str(&record.request.unwrap_or_default()) {
        _ if record.claims > MOST_CLAIMS => {
            Err(Error::fault("Three workers in turn stopped while running this job."))
        }
        Err(_) => Err(Error::fault("The worker is of another release than the web nodes.")),
        Ok(job) => lease.run(job, models, &|_| {}).await,
    };
    // Left as it is, the job is taken up again once the database is back.
    if !matches!(outcome, Err(Error::Unavailable(_))) {
        lease.end(Some(&outcome)).await;
    }
    log(&outcome);
    Ok(())
}

/// On one line, as an outcome may quote a file.
pub(super) fn log(outcome: &Result<String>) {
    let on_one_line = |text: &str| {
        text.lines().take(3).collect::<Vec<_>>().join(" ").replace(char::is_control, " ")
    };
    match outcome {
        Ok(summary) => tracing::info!("{}", on_one_line(summary)),
        Err(error) => tracing::warn!("{}", on_one_line(&error.to_string())),
    }
}
