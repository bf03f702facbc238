//! The axum routes of the API. They translate between HTTP and the shop, and decide nothing else.

mod admission;
mod bodies;
mod caller;
mod clients;
mod cookies;
mod failure;
mod idempotency;
mod input;
mod limits;
mod metrics;
mod openapi;
mod protection;
mod routes;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRef, State},
    middleware,
    routing::get,
};
use reelgraph_api::{Code, PREFIX, Problem};
use reelgraph_shop::Shop;

pub use self::{
    admission::Admission,
    clients::{Proxies, subscriber},
    cookies::came_over_https,
    metrics::Metrics,
    protection::protect,
};
use self::{failure::Failure, limits::Limits};

#[derive(Clone, FromRef)]
struct ApiState {
    shop: Shop,
    limits: Arc<Limits>,
}

/// Everything under `/api`, and the health checks.
pub fn api(shop: Shop) -> Router {
    let state = ApiState { shop: shop.clone(), limits: Arc::default() };
    // Pictures are cached for everyone, so their replies must never carry a renewed cookie.
    let renewing = (routes::personal()
        .layer(middleware::from_fn_with_state(state.clone(), idempotency::once)))
    .layer(middleware::from_fn_with_state(shop, cookies::sign_in));
    let (routes, document) = openapi::describe(renewing.merge(routes::pictures()));
    let refuse =
        |code, detail: &'static str| async move || Failure::from(Problem::new(code, detail));
    let api = routes
        .route(&format!("{PREFIX}/openapi.json"), get(Json(document)))
        .route(admission::READINESS[0], get("ok"))
        .route(admission::READINESS[1], get(readiness))
        .route(admission::LIVENESS, get("ok"))
        .method_not_allowed_fallback(refuse(
            Code::MethodNotAllowed,
            "this path does not take that method",
        ))
        .route(
            "/api/{*unknown}",
            axum::routing::any(refuse(Code::NotFound, "the API has no such path")),
        );
    api.with_state(state)
}

async fn readiness(State(shop): State<Shop>) -> Result<&'static str, Failure> {
    match shop.takes_writes().await {
        true => Ok("ok"),
        false => Err(Problem::new(Code::Unavailable, "the store cannot save anything").into()),
    }
}

/// Gives page requests an `Authorization` header from their cookies, renewed once, before rendering.
pub fn with_cookie_sign_in(pages: Router, shop: Shop) -> Router {
    pages.layer(middleware::from_fn_with_state(shop, cookies::sign_in))
}
