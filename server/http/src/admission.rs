//! Lets a request in or sheds it, gives it an id, and counts and logs how it went.

use std::{sync::Arc, time::Instant};

use axum::{
    extract::{MatchedPath, Request, State},
    http::{HeaderName, HeaderValue},
    middleware::Next,
    response::{IntoResponse, Response},
};
use reelgraph_api::{Code, Problem};
use reelgraph_shop::Shop;
use tokio::sync::Semaphore;
use tracing::Instrument;

use crate::{Metrics, failure::Failure};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// It says that the process runs, whatever state it is in.
pub const LIVENESS: &str = "/livez";

pub const READINESS: [&str; 2] = ["/healthz", "/readyz"];

pub struct Admission {
    shop: Shop,
    metrics: Arc<Metrics>,
    places: Semaphore,
}

impl Admission {
    pub fn new(shop: Shop, metrics: Arc<Metrics>, most_requests: usize) -> Self {
        Self { shop, metrics, places: Semaphore::new(most_requests) }
    }
}

/// A proxy's own id is kept, so that its log and ours can be joined.
fn request_id(request: &Request) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        (1..=64).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
    };
    request.headers().get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(|| {
        HeaderValue::try_from(format!("{:016x}", rand::random::<u64>()))
            .expect("digits are plain text")
    })
}

pub async fn admit(
    State(admission): State<Arc<Admission>>,
    request: Request,
    next: Next,
) -> Response {
    let (started, id, method) = (Instant::now(), request_id(&request), request.method().clone());
    // The route and not the path, which may hold a name, nor the query, which holds what was typed.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("page", MatchedPath::as_str);
    let span = tracing::info_span!("request", id = id.to_str().unwrap_or_default());
    let refusal = |detail| Failure::from(Problem::new(Code::Unavailable, detail)).into_response();
    let mut response = match admission.places.try_acquire() {
        _ if route == LIVENESS => next.run(request).await,
        _ if !admission.shop.is_ready() => {
            refusal("the store cannot reach its database; try again shortly")
        }
        // A balancer that took a busy node for a dead one would overload the rest.
        _ if READINESS.contains(&route) => next.run(request).await,
        Err(_) => refusal("the store is too busy; try again shortly"),
        Ok(_place) => {
            let _counted = admission.metrics.under_way();
            next.run(request).instrument(span.clone()).await
        }
    };
    let (status, took) = (response.status(), started.elapsed());
    admission.metrics.note(&method, route, status, took);
    tracing::debug!(parent: &span, %method, route, status = status.as_u16(), milliseconds = took.as_secs_f32() * 1000.0);
    response.headers_mut().insert(REQUEST_ID, id);
    response
}
