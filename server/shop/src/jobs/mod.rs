//! Slow work on the database. Each job is safe to repeat, and completes when run again after a kill.

mod import;
mod training;

pub use self::{
    import::{Import, ImportReport, holds_starter, unfinished_imports},
    training::{Roster, Snapshot},
};
pub use crate::accounts::add_user;

/// Hears of a job's steps: which, how much of it is done, and how much there is.
pub type OnProgress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);
