//! Slow work on the database, with or without a server. Each job is safe to repeat, and completes
//! when run again after a kill.

mod events;
mod import;
mod queue;

use std::path::PathBuf;

use reelgraph_api::{Code, Credentials, Role, TrainingOrder};
use reelgraph_store::Store;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

pub(crate) use self::queue::Queue;
pub use self::{
    events::{Event, Listener},
    import::{Import, ImportReport, holds_starter, unfinished_imports},
};
use crate::{Error, Result, accounts::add_user, blocking, training};

/// Hears of a job's steps: which, how much of it is done, and how much there is.
pub type OnProgress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// An absolute path, since a server has another working folder.
    Import(PathBuf),
    Train {
        order: TrainingOrder,
        only_if_changed: bool,
    },
    AddUser(Credentials, Role),
}

/// Who asked for a job, and how they follow it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub by: &'a str,
    pub listener: Listener<'a>,
    /// Becomes true to cancel the job.
    pub stop: Option<&'a watch::Receiver<bool>>,
}

impl<'a> Watch<'a> {
    pub fn of_command_line(listener: Listener<'a>) -> Self {
        Self { by: "the command line", listener, stop: None }
    }

    pub(crate) async fn cancelled(self) {
        if let Some(stop) = self.stop
            && stop.clone().wait_for(|&stop| stop).await.is_ok()
        {
            return;
        }
        std::future::pending().await
    }
}

impl Job {
    /// `None` for a job that is quick, and may run beside another.
    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Import(_) => Some("import"),
            Self::Train { .. } => Some("training"),
            Self::AddUser(..) => None,
        }
    }

    fn writes_catalogue(&self) -> bool {
        matches!(self, Self::Import(_))
    }

    /// Returns what was done, in words.
    pub async fn run(
        self,
        store: &Store,
        models: &dyn training::Models,
        watch: Watch<'_>,
    ) -> Result<String> {
        let steps = |name: &str, done, total| (watch.listener)(Event::step(name, done, total));
        match self {
            Self::Import(folder) => {
                let import = blocking(move || Import::read_folder(&folder)).await??;
                tokio::select! {
                    report = import.write(store, &steps) => Ok(report?.to_string()),
                    () = watch.cancelled() => Err(Error::refused(
                        Code::Conflict,
                        "The import was cancelled. Run it again to complete it.",
                    )),
                }
            }
            Self::Train { order, only_if_changed } => {
                training::train(store, models, order, only_if_changed, watch).await
            }
            Self::AddUser(credentials, role) => {
                let account = add_user(store, credentials, role).await?;
                Ok(format!(
                    "Added {}{}.",
                    account.username,
                    if role == Role::Admin { " as an admin" } else { "" }
                ))
            }
        }
    }
}
