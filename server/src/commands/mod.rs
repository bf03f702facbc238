//! What each command does.

mod evaluate;
mod experiments;
mod serve;
mod store_jobs;

pub use self::{
    evaluate::evaluate,
    experiments::{rank, score},
    serve::serve,
    store_jobs::{add_user, import, train},
};
