//! What only an admin may do.

mod accounts;
mod data;
mod films;
mod graph;
mod queries;
mod training;

use super::Routes;

pub fn routes() -> Routes {
    [
        accounts::routes(),
        data::routes(),
        films::routes(),
        graph::routes(),
        queries::routes(),
        training::routes(),
    ]
    .into_iter()
    .fold(Routes::new(), Routes::merge)
}
