//! Documents, graph and change log in SurrealDB. This is the only crate that names it, and it
//! exposes none of its types.
//!
//! Films and the other nodes have a table for each kind, and edges one for each relation. Every
//! other table starts with an underscore, so no kind or relation can take its name.

// The engine's futures nest deeper than the default allows.
#![recursion_limit = "256"]

mod accounts;
mod backup;
mod catalogue;
mod changes;
mod credit;
mod deeds;
mod edits;
mod engine;
mod erasure;
mod figures;
mod findings;
mod histories;
mod images;
mod jobs;
mod migrations;
mod notebook;
mod overrides;
mod ratings;
mod records;
mod recounts;
mod replies;
mod runs;
mod sandbox;
mod schema;
mod sessions;
mod writes;

pub use accounts::{Login, Totp};
pub use backup::Backup;
pub use catalogue::{EdgeRecord, NodeRecord};
pub use changes::{Change, Commit, Effect, Source};
pub use deeds::{Deed, DeedKind};
pub use edits::Edit;
pub use engine::{Location, OPEN_TABLES, STACK_BYTES, Server, Store};
pub use figures::Tally;
pub use histories::{Entry, FilmState, ImportRecord, Said, Step};
pub use images::ImageRecord;
pub use jobs::{JobRecord, LEASE, Standing};
pub use overrides::{Override, Part};
pub use ratings::RatingRecord;
pub use recounts::{KEPT_MILLISECONDS, Pulse, Recount};
pub use reelgraph_api::{FilmRecord, Relation};
pub use replies::ReplyRecord;
pub use runs::Lineups;
pub use sandbox::{Answer, Sandbox};
pub use schema::FORMAT;
pub use sessions::SessionRecord;
pub use writes::Writes;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database failed: {0}")]
    Database(String),
    #[error("the database is too busy to take this write")]
    Busy,
    #[error("this store has format {0}, which is newer than this release can read")]
    NewerFormat(u32),
    #[error("the database cannot be reached: {0}")]
    Unreachable(String),
    #[error("there is no store there; `import` or `serve` makes one")]
    Missing,
    #[error("the disk is full")]
    Full,
    #[error("the database cannot use a file: {0}")]
    File(String),
    #[error(
        "the store is damaged ({0}). Nothing has been changed. Keep a copy of the data folder, and either put \
         back what is missing, or run `reelgraph restore BACKUP --data NEW_FOLDER`"
    )]
    Damaged(String),
    #[error("{0}")]
    Backup(String),
}

impl Error {
    fn database(cause: impl std::fmt::Display) -> Self {
        // The engine passes the system's error on only as text.
        match format!("{cause:#}") {
            cause
                if ["No space left", "quota exceeded"].iter().any(|sign| cause.contains(sign)) =>
            {
                Self::Full
            }
            cause if cause.contains("Too many open files") => Self::File(cause),
            cause => Self::Database(cause),
        }
    }
}

impl From<surrealdb_types::Error> for Error {
    fn from(error: surrealdb_types::Error) -> Self {
        match error.query_details() {
            Some(surrealdb_types::QueryError::TransactionConflict) => Self::Busy,
            _ => Self::database(error),
        }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
