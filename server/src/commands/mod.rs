//! What each command does.

mod backup;
mod evaluate;
mod experiments;
mod serve;
mod store_jobs;

pub use self::{
    backup::{back_up, restore},
    evaluate::evaluate,
    experiments::{rank, score},
    serve::{serve, stop_signal, work},
    store_jobs::{enrich, export, fetch, import, train, user},
};
