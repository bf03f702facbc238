//! What each command does.

mod experiments;
mod serve;
mod store_jobs;

pub use self::{
    experiments::{rank, score},
    serve::serve,
    store_jobs::{add_user, import, train},
};
