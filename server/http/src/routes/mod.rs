//! The route table. Everything under `/me` needs a token, and under `/admin` an admin's.

mod account;
mod admin;
mod auth;
mod catalogue;
mod imports;
mod orders;
mod pictures;
mod recommendations;
mod shelves;

use utoipa_axum::router::OpenApiRouter;

pub use self::pictures::routes as pictures;

type Routes = OpenApiRouter<crate::ApiState>;

/// The routes whose replies may depend on who asks.
pub fn personal() -> Routes {
    [
        account::routes(),
        admin::routes(),
        auth::routes(),
        catalogue::routes(),
        imports::routes(),
        orders::routes(),
        recommendations::routes(),
        shelves::routes(),
    ]
    .into_iter()
    .fold(Routes::new(), Routes::merge)
}
