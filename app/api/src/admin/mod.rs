//! What only admins send and see.

mod accounts;
mod changes;
mod client;
mod dashboard;
mod films;
mod graph;
mod query;
mod training;

pub use self::{accounts::*, changes::*, dashboard::*, films::*, graph::*, query::*, training::*};
