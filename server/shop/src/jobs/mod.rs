//! Slow work on the database, with or without a server. Each job is safe to repeat, and completes
//! when run again after a kill.

mod chunks;
mod enrich;
mod events;
mod export;
mod import;
mod lease;
mod queue;
mod upload;
mod worker;

use std::path::PathBuf;

use reelgraph_api::{
    Code, Credentials, EnrichOrder, ExportFormat, FetchOrder, ImportOptions, Role, TrainingOrder,
};
use reelgraph_import::services::Addresses;
use reelgraph_store::Store;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

pub use self::upload::guess_columns;
pub(crate) use self::{
    chunks::Chunks,
    enrich::{TMDB_SOURCE, tmdb_findings},
    import::STARTER_SOURCE,
    lease::{Lease, Progress},
    queue::Queue,
};
pub use self::{
    events::{Event, Listener},
    import::{holds_starter, needs_starter, unfinished_imports},
    worker::{run_in_turn, work},
};
use crate::{Error, Result, accounts, training};

/// Paths are absolute, since a server has another working folder.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Messages call `path` by `name`.
    Import {
        path: PathBuf,
        name: PathBuf,
        options: ImportOptions,
    },
    ImportStarter,
    Fetch(FetchOrder, Addresses),
    Enrich(EnrichOrder, Addresses),
    Export(PathBuf, ExportFormat),
    Train {
        order: TrainingOrder,
        only_if_changed: bool,
    },
    AddUser(Credentials, Role),
    SetPassword(Credentials),
}

/// Who asked for a job, and how they follow it.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    pub by: &'a str,
    pub listener: Listener<'a>,
    /// Becomes true to cancel the job.
    pub stop: Option<&'a watch::Receiver<bool>>,
}

impl Watch<'_> {
    pub async fn cancelled(self) {
        if let Some(stop) = self.stop
            && stop.clone().wait_for(|&stop| stop).await.is_ok()
        {
            return;
        }
        std::future::pending().await
    }

    async fn unless_cancelled<T>(self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            outcome = work => outcome,
            () = self.cancelled() => {
                Err(Error::refused(Code::Conflict, "The job was cancelled. Run it again to complete it."))
            }
        }
    }

    fn say(self, line: &str) {
        (self.listener)(Event::Line(line.to_owned()));
    }

    fn step(self, name: &str, done: usize, total: usize) {
        (self.listener)(Event::step(name, done, total));
    }
}

impl Job {
    /// `None` for a job that may run beside another.
    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Import { .. } | Self::ImportStarter | Self::Fetch(..) => Some("import"),
            Self::Enrich(..) => Some("enrichment"),
            Self::Train { .. } => Some("training"),
            Self::Export(..) | Self::AddUser(..) | Self::SetPassword(_) => None,
        }
    }

    /// Returns what was done, in words.
    async fn run(
        self,
        store: &Store,
        models: &dyn training::Models,
        watch: Watch<'_>,
    ) -> Result<String> {
        match self {
            Self::Import { path, name, options } => {
                import::files(store, path, name, options, watch).await
            }
            Self::ImportStarter => import::starter(store, watch).await,
            Self::Fetch(order, addresses) => import::fetched(store, order, addresses, watch).await,
            Self::Enrich(order, addresses) => enrich::enrich(store, order, addresses, watch).await,
            Self::Export(folder, format) => export::export(store, folder, format).await,
            Self::Train { order, only_if_changed } => {
                training::train(store, models, order, only_if_changed, watch).await
            }
            Self::AddUser(credentials, role) => {
                let account = accounts::add_user(store, credentials, role).await?;
                Ok(format!(
                    "Added {}{}.",
                    account.username,
                    if role == Role::Admin { " as an admin" } else { "" }
                ))
            }
            Self::SetPassword(credentials) => {
                let account = accounts::recover(store, credentials).await?;
                Ok(format!("Set the password of {}, and ended their sign-ins.", account.username))
            }
        }
    }
}
