//! Work on a store that is asked for on the command line, and done by whichever process holds it.

use std::path::PathBuf;

use anyhow::Result;
use reelgraph_api::{Credentials, Role};
use reelgraph_models::Plan;
use reelgraph_shop::{
    Store,
    jobs::{self, Import, Snapshot},
};
use serde::{Deserialize, Serialize};

use crate::{
    progress::{Event, Listener},
    trainer,
};

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// An absolute path, since a server has another working folder.
    Import(PathBuf),
    Train(Plan),
    AddUser(Credentials, Role),
}

impl Job {
    /// Two imports, or two training runs, would undo each other's work.
    pub fn must_run_alone(&self) -> bool {
        !matches!(self, Self::AddUser(..))
    }

    /// Returns a line that says what was done.
    pub async fn run(self, store: &Store, listener: Listener<'_>) -> Result<String> {
        let steps = |name: &str, done, total| listener(Event::step(name, done, total));
        match self {
            Self::Import(folder) => {
                let import =
                    tokio::task::spawn_blocking(move || Import::read_folder(&folder)).await??;
                Ok(import.write(store, &steps).await?.to_string())
            }
            Self::Train(plan) => {
                let model = plan.model;
                let (snapshot, roster) = Snapshot::take(store).await?;
                let lists = trainer::run(plan, snapshot, listener).await?;
                roster.publish(store, &lists, &steps).await?;
                Ok(format!("Published {} lists from {model}.", lists.len()))
            }
            Self::AddUser(credentials, role) => {
                let account = jobs::add_user(store, credentials, role).await?;
                Ok(format!(
                    "Added {}{}.",
                    account.username,
                    if role == Role::Admin { " as an admin" } else { "" }
                ))
            }
        }
    }
}
