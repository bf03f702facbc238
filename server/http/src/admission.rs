//! Lets a request in or sheds it, gives it an id, and counts and logs how it went.

use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{ConnectInfo, MatchedPath, Request, State},
    http::{HeaderName, HeaderValue},
    middleware::Next,
    response::{IntoResponse, Response},
};
use reelgraph_api::{Code, Problem};
use reelgraph_shop::Shop;
use tokio::{sync::Semaphore, time::timeout};
use tracing::Instrument;

use crate::{
    Metrics, Proxies,
    bodies::with_opening,
    clients::Shares,
    failure::{Failure, Reply},
};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// It says that the process runs, whatever state it is in.
pub const LIVENESS: &str = "/livez";

pub const READINESS: [&str; 2] = ["/healthz", "/readyz"];

/// One address has one in this many of the places, and waits this long for one of its own.
const SHARE: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub struct Admission {
    shop: Shop,
    metrics: Arc<Metrics>,
    places: Semaphore,
    shares: Shares,
    proxies: Proxies,
}

impl Admission {
    pub fn new(shop: Shop, metrics: Arc<Metrics>, most_requests: usize, proxies: Proxies) -> Self {
        let (places, shares) =
            (Semaphore::new(most_requests), Shares::of(most_requests.div_ceil(SHARE)));
        Self { shop, metrics, places, shares, proxies }
    }

    async fn in_place(&self, peer: SocketAddr, request: Request, next: Next) -> Reply<Response> {
        let client = self.proxies.client(peer.ip(), request.headers());
        let (mut request, share) = (with_opening(request).await?, self.shares.get(client));
        request.extensions_mut().insert(client);
        let busy = || Problem::new(Code::Unavailable, "the store is too busy; try again shortly");
        let _own = timeout(LONGEST_WAIT, share.acquire()).await.map_err(|_| busy())?;
        let _place = self.places.try_acquire().map_err(|_| busy())?;
        let _counted = self.metrics.under_way();
        Ok(next.run(request).await)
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
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let (started, id, method) = (Instant::now(), request_id(&request), request.method().clone());
    // The route and not the path, which may hold a name, nor the query, which holds what was typed.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("page", MatchedPath::as_str);
    let span = tracing::info_span!("request", id = id.to_str().unwrap_or_default());
    let mut response = if route != LIVENESS && !admission.shop.is_ready() {
        let detail = "the store cannot reach its database; try again shortly";
        Failure::from(Problem::new(Code::Unavailable, detail)).into_response()
    } else if route == LIVENESS || READINESS.contains(&route) {
        // A balancer that took a busy node for a dead one would overload the rest.
        next.run(request).await
    } else {
        admission.in_place(peer, request, next).instrument(span.clone()).await.into_response()
    };
    let (status, took) = (response.status(), started.elapsed());
    admission.metrics.note(&method, route, status, took);
    tracing::debug!(parent: &span, %method, route, status = status.as_u16(), milliseconds = took.as_secs_f32() * 1000.0);
    response.headers_mut().insert(REQUEST_ID, id);
    response
}
