//! Documents, graph and change log in SurrealDB. This is the only crate that names it, and it
//! exposes none of its types.
//!
//! Films and the other nodes have a table for each kind, and edges one for each relation. Every
//! other table starts with an underscore, so no kind or relation can take its name.

// The engine's futures nest deeper than the default allows.
#![recursion_limit = "256"]

mod accounts;
mod catalogue;
mod changes;
mod credit;
mod deeds;
mod edits;
mod engine;
mod figures;
mod images;
mod notebook;
mod ratings;
mod records;
mod runs;
mod sandbox;
mod schema;
mod sessions;

pub use accounts::{AccountChange, Login};
pub use catalogue::{EdgeRecord, FilmRecord, NodeRecord, Relation};
pub use changes::{Change, Effect, Source};
pub use credit::Checkout;
pub use deeds::{Deed, DeedKind};
pub use edits::Edit;
pub use engine::{STACK_BYTES, Store};
pub use figures::Tally;
pub use images::ImageRecord;
pub use ratings::RatingRecord;
pub use runs::Lineups;
pub use sandbox::{Answer, Sandbox};
pub use sessions::SessionRecord;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database failed: {0}")]
    Database(String),
    #[error("the database is too busy to take this write")]
    Busy,
    #[error("this store has format {0}, which is newer than this release can read")]
    NewerFormat(u32),
}

impl Error {
    fn database(cause: impl std::fmt::Display) -> Self {
        Self::Database(format!("{cause:#}"))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
