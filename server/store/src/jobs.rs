//! The one job that may be under way, and the lease by which a process holds it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode, encode},
};

/// A holder that says nothing for this long is taken to be dead.
pub const LEASE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobRecord {
    pub name: String,
    pub by: String,
    /// What a worker needs to run it. A job that has this waits for one, and outlives its holder.
    pub request: Option<String>,
    pub holder: Option<String>,
    /// How many workers have taken it up.
    pub claims: u32,
    pub progress: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Held,
    Cancelled,
    Lost,
}

/// Sets `$job`, and `$held`. Leases go by the database's clock, so the holders' need not agree.
pub(crate) fn read_job() -> String {
    format!(
        "LET $job = _job:current.*;
         LET $held = $job.holder != NONE AND $job.heard_at > time::now() - {}s;",
        LEASE.as_secs()
    )
}

impl Store {
    /// Returns false if another job is under way.
    pub async fn begin_job(&self, job: JobRecord) -> Result<bool> {
        let statement = format!(
            "{{
                {}
                IF $held OR $job.request {{ RETURN false }};
                UPSERT _job:current CONTENT object::extend($new, {{ heard_at: time::now() }}) RETURN NONE;
                RETURN true;
            }}",
            read_job()
        );
        decode(self.run(&statement, vars! { new: encode(job) }).await?)
    }

    /// Takes up a job that waits for a worker, or whose worker has died.
    pub async fn claim_job(&self, holder: &str) -> Result<Option<JobRecord>> {
        let statement = format!(
            "{{
                {}
                IF $held OR !$job.request {{ RETURN NONE }};
                RETURN UPDATE ONLY _job:current SET holder = $holder, heard_at = time::now(), claims += 1
                RETURN name, by, request, holder, claims, progress;
            }}",
            read_job()
        );
        decode(self.run(&statement, vars! { holder: holder.to_owned() }).await?)
    }

    pub async fn renew_job(&self, holder: &str, progress: String) -> Result<Standing> {
        let statement = "{
            IF _job:current.holder != $holder { RETURN 'lost' };
            UPDATE _job:current SET heard_at = time::now(), progress = $progress RETURN NONE;
            RETURN IF _job:current.cancelled { 'cancelled' } ELSE { 'held' };
        }";
        decode(self.run(statement, vars! { holder: holder.to_owned(), progress: progress }).await?)
    }

    pub async fn end_job(&self, holder: &str, outcome: Option<String>) -> Result<()> {
        let statement = "IF _job:current.holder = $holder {
            DELETE _job:current;
            IF $outcome { UPSERT _job:last SET outcome = $outcome RETURN NONE };
        }";
        self.run(statement, vars! { holder: holder.to_owned(), outcome: outcome }).await.map(drop)
    }

    /// A job that nobody holds ends at once, with `outcome`.
    pub async fn cancel_job(&self, outcome: &str) -> Result<()> {
        let statement = format!(
            "{{
                {}
                IF $held {{ UPDATE _job:current SET cancelled = true RETURN NONE }}
                ELSE IF $job {{ DELETE _job:current; UPSERT _job:last SET outcome = $outcome RETURN NONE }};
            }}",
            read_job()
        );
        self.run(&statement, vars! { outcome: outcome.to_owned() }).await.map(drop)
    }

    /// The job that is under way, with no `holder` while it waits, and what the last one said.
    pub async fn job(&self) -> Result<(Option<JobRecord>, Option<String>)> {
        let statement = format!(
            "{{
                {}
                RETURN [
                    IF $held OR $job.request {{ {{
                        name: $job.name, by: $job.by, request: $job.request, claims: $job.claims,
                        progress: $job.progress, holder: IF $held {{ $job.holder }},
                    }} }},
                    _job:last.outcome,
                ];
            }}",
            read_job()
        );
        decode(self.run(&statement, vars! {}).await?)
    }

    /// Refuses edits to the catalogue until it is unlocked or the job ends. Touching the log's head makes an edit
    /// that is already under way conflict.
    pub async fn lock_catalogue(&self, locked: bool) -> Result<()> {
        let statement = "{
            UPDATE _job:current SET locks_catalogue = $locked RETURN NONE;
            UPSERT _setting:last_change SET locks = (locks ?? 0) + 1 RETURN NONE;
        }";
        self.run(statement, vars! { locked: locked }).await.map(drop)
    }

    pub(crate) async fn forget_job(&self) -> Result<()> {
        self.run("DELETE _job:current", vars! {}).await.map(drop)
    }
}
