//! What only admins send and see.

mod accounts;
mod changes;
mod client;
mod columns;
mod dashboard;
mod data;
mod films;
mod graph;
mod query;
mod training;

pub use self::{
    accounts::*, changes::*, columns::*, dashboard::*, data::*, films::*, graph::*, query::*,
    training::*,
};
