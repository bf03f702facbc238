//! The right to run a job. Two at once would undo each other's work, so the database grants it to
//! one process at a time, for as long as that goes on reporting.

use std::{
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reelgraph_store::{JobRecord, LEASE, Standing, Store};
use serde::{Deserialize, Serialize};
use tokio::{sync::watch, task::JoinHandle};

use super::{Event, Job, Listener, Watch};
use crate::{Error, Result, training::Models, unique};

const BETWEEN_REPORTS: Duration = Duration::from_millis(400);

/// How far a job has got, for any web node to show.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    pub step: String,
    pub done: usize,
    pub total: usize,
    /// What the current training run has said.
    pub events: Vec<Event>,
}

impl Progress {
    fn hear(&mut self, event: &Event) {
        match event {
            Event::Line(line) => *self = Self { step: line.clone(), ..Self::default() },
            Event::Step { name, done, total } => {
                (self.step, self.done, self.total) = (name.clone(), *done, *total)
            }
            Event::Started { most_epochs, .. } => self.total = *most_epochs,
            Event::Epoch { number, .. } => {
                (self.done, self.total) = (*number, self.total.max(*number))
            }
            Event::Settings(_) | Event::Note(_) => {}
        }
        self.events.extend((!matches!(event, Event::Step { .. })).then(|| event.clone()));
    }
}

pub struct Lease {
    store: Store,
    holder: String,
    by: String,
    state: Arc<State>,
    reporter: JoinHandle<()>,
}

struct State {
    progress: Mutex<Progress>,
    stop: watch::Sender<bool>,
    /// When the last report that the database took was sent. `None` once another has the job.
    confirmed: Mutex<Option<Instant>>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.reporter.abort();
    }
}

fn record(
    name: &str,
    by: &str,
    request: Option<&Job>,
    holder: Option<String>,
) -> Result<JobRecord> {
    let request = request.map(serde_json::to_string).transpose().map_err(Error::fault)?;
    let claims = holder.is_some().into();
    Ok(JobRecord {
        name: name.to_owned(),
        by: by.to_owned(),
        request,
        holder,
        claims,
        progress: String::new(),
    })
}

impl Lease {
    /// `None` while another job is under way. With a `request`, a worker takes over if this dies.
    pub async fn begin(
        store: &Store,
        name: &str,
        by: &str,
        request: Option<&Job>,
    ) -> Result<Option<Self>> {
        let (holder, asked) = (unique::random(16), Instant::now());
        let begun = store.begin_job(record(name, by, request, Some(holder.clone()))?).await?;
        Ok(begun.then(|| Self::held(store, holder, by, asked)))
    }

    /// Leaves the job for a worker. Returns false while another is under way.
    pub async fn offer(store: &Store, by: &str, job: &Job) -> Result<bool> {
        Ok(store.begin_job(record(job.name().unwrap_or_default(), by, Some(job), None)?).await?)
    }

    /// A job that waits for a worker, or whose worker has died.
    pub async fn claim(store: &Store) -> Result<Option<(Self, JobRecord)>> {
        let (holder, asked) = (unique::random(16), Instant::now());
        Ok(store
            .claim_job(&holder)
            .await?
            .map(|job| (Self::held(store, holder, &job.by, asked), job)))
    }

    fn held(store: &Store, holder: String, by: &str, since: Instant) -> Self {
        let (progress, stop) = Default::default();
        let state = Arc::new(State { progress, stop, confirmed: Mutex::new(Some(since)) });
        let reporter = tokio::spawn(report(store.clone(), holder.clone(), state.clone()));
        Self { store: store.clone(), holder, by: by.to_owned(), state, reporter }
    }

    pub fn cancel(&self) {
        self.state.stop.send_replace(true);
    }

    /// Nobody can take over the job of an embedded store, however long a report takes.
    fn is_lost(&self) -> bool {
        self.state
            .confirmed
            .lock()
            .is_none_or(|since| self.store.is_shared() && since.elapsed() >= LEASE)
    }

    /// The job gets no further once the lease may have passed to another, even after a long pause.
    pub async fn run(
        &self,
        job: Job,
        models: &dyn Models,
        listener: Listener<'_>,
    ) -> Result<String> {
        let listener = |event: Event| {
            self.state.progress.lock().hear(&event);
            listener(event);
        };
        let (stop, mut ticks) =
            (self.state.stop.subscribe(), tokio::time::interval(BETWEEN_REPORTS));
        let lost = std::future::poll_fn(|context| {
            while ticks.poll_tick(context).is_ready() {}
            if self.is_lost() { Poll::Ready(()) } else { Poll::Pending }
        });
        tokio::select! {
            biased;
            () = lost => Err(Error::Unavailable("the job was given up, as the database lost touch with it".to_owned())),
            outcome = job.run(&self.store, models, Watch { by: &self.by, listener: &listener, stop: Some(&stop) }) => outcome,
        }
    }

    /// If this cannot be written, the lease runs out by itself.
    pub async fn end(self, outcome: Option<&Result<String>>) {
        self.reporter.abort();
        let said =
            outcome.map(|outcome| outcome.as_ref().map_or_else(ToString::to_string, Clone::clone));
        if let Err(error) = self.store.end_job(&self.holder, said).await {
            tracing::warn!("cannot record the end of a job: {error}");
        }
    }
}

async fn report(store: Store, holder: String, state: Arc<State>) {
    loop {
        tokio::time::sleep(BETWEEN_REPORTS).await;
        let (progress, sent) =
            (serde_json::to_string(&*state.progress.lock()).unwrap_or_default(), Instant::now());
        match store.renew_job(&holder, progress).await {
            Ok(Standing::Lost) => return *state.confirmed.lock() = None,
            Ok(standing) => {
                *state.confirmed.lock() = Some(sent);
                if standing == Standing::Cancelled {
                    state.stop.send_replace(true);
                }
            }
            Err(_) => {}
        }
    }
}
