//! What every request and reply goes through, pages and API alike.

use std::sync::Arc;

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use reelgraph_api::{Code, Problem};
use tower_http::catch_panic::CatchPanicLayer;

use crate::{Admission, admission::admit, came_over_https, failure::Failure};

/// A page sets its own policy. Anything else that is opened directly may load and run nothing.
const HEADERS: [(header::HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub fn protect(site: Router, admission: Admission) -> Router {
    site.layer(CatchPanicLayer::custom(|_| Failure::internal().into_response()))
        .layer(middleware::from_fn(refuse_cross_site))
        .layer(middleware::from_fn_with_state(Arc::new(admission), admit))
        .layer(middleware::from_fn(add_headers))
}

async fn refuse_cross_site(request: Request, next: Next) -> Response {
    if request.method().is_safe() || !is_cross_site(&request) {
        return next.run(request).await;
    }
    Failure::from(Problem::new(Code::CrossSite, "another site may not send this request"))
        .into_response()
}

async fn add_headers(request: Request, next: Next) -> Response {
    let is_https = came_over_https(request.headers());
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    if is_https {
        response.headers_mut().insert(
            header::STRICT_TRANSPORT_SECURITY,
            HeaderValue::from_static("max-age=31536000"),
        );
    }
    response
}

/// Browsers say where a request comes from: in `Sec-Fetch-Site` over HTTPS and on loopback, and in
/// `Origin` elsewhere. A request with neither is no browser's, and has nobody's cookies to misuse.
fn is_cross_site(request: &Request) -> bool {
    let header =
        |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    match (header("sec-fetch-site"), header("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin.split_once("://").is_none_or(|(_, host)| Some(host) != header("host"))
        }
        (None, None) => false,
    }
}
