//! The axum routes of the API. They translate between HTTP and the shop, and decide nothing else.

mod admission;
mod caller;
mod cookies;
mod failure;
mod input;
mod limits;
mod metrics;
mod openapi;
mod protection;
mod routes;

use std::{net::IpAddr, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, FromRef},
    middleware,
    routing::get,
};
use reelgraph_api::{Code, PREFIX, Problem};
use reelgraph_shop::Shop;

pub use self::{
    admission::Admission, cookies::came_over_https, metrics::Metrics, protection::protect,
};
use self::{failure::Failure, limits::Limits};

/// For JSON. A film with the longest summary and a thousand credits fits.
const LARGEST_BODY: usize = 256 << 10;

#[derive(Clone, FromRef)]
struct ApiState {
    shop: Shop,
    limits: Arc<Limits>,
}

/// Everything under `/api`, and the health checks. Only `trusted_proxies` may name a client's address.
pub fn api(shop: Shop, trusted_proxies: Vec<IpAddr>) -> Router {
    // Pictures are cached for everyone, so their replies must never carry a renewed cookie.
    let renewing =
        routes::personal().layer(middleware::from_fn_with_state(shop.clone(), cookies::sign_in));
    let (routes, document) = openapi::describe(renewing.merge(routes::pictures()));
    let refuse =
        |code, detail: &'static str| async move || Failure::from(Problem::new(code, detail));
    let api = routes
        .route(&format!("{PREFIX}/openapi.json"), get(Json(document)))
        .route(admission::READINESS[0], get("ok"))
        .route(admission::READINESS[1], get("ok"))
        .route(admission::LIVENESS, get("ok"))
        .method_not_allowed_fallback(refuse(
            Code::MethodNotAllowed,
            "this path does not take that method",
        ))
        .route(
            "/api/{*unknown}",
            axum::routing::any(refuse(Code::NotFound, "the API has no such path")),
        );
    let limits = Arc::new(Limits::new(trusted_proxies));
    api.layer(DefaultBodyLimit::max(LARGEST_BODY)).with_state(ApiState { shop, limits })
}

/// Gives page requests an `Authorization` header from their cookies, renewed once, before rendering.
pub fn with_cookie_sign_in(pages: Router, shop: Shop) -> Router {
    pages.layer(middleware::from_fn_with_state(shop, cookies::sign_in))
}
