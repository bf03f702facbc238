//! Rate limits on the calls that someone could use to guess or to flood.

use std::{
    net::IpAddr,
    num::NonZeroU32,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    body::Bytes,
    extract::FromRequestParts,
    http::{
        header::{CONTENT_TYPE, RETRY_AFTER},
        request::Parts,
    },
    response::{IntoResponse, Response},
};
use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use reelgraph_api::{Code, Problem};
use serde::Serialize;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{
    ApiState,
    clients::{ClientAddress, Shares},
    failure::Failure,
};

/// An extractor that spends one of the caller's turns at `ALLOWANCES[KIND]`.
pub struct Turn<const KIND: usize>;

pub type PasswordTurn = Turn<0>;
pub type SignUpTurn = Turn<1>;
pub type GiftCodeTurn = Turn<2>;
pub type NameCheckTurn = Turn<3>;
pub type UploadTurn = Turn<4>;
pub type KeyedTurn = Turn<5>;

/// How many calls in a row, and how long until each next one.
const ALLOWANCES: [(u32, Duration); 6] = [
    (30, Duration::from_secs(3)),
    (30, Duration::from_secs(30)),
    (15, Duration::from_secs(30)),
    (300, Duration::from_millis(200)),
    (200, Duration::from_secs(2)),
    (5000, Duration::from_millis(50)),
];
const CALLS_BETWEEN_SWEEPS: usize = 4096;

/// Shoppers' uploads wait in memory, and so do the reports on them.
const UPLOADS: usize = 16;
const UPLOADS_OF_ONE_ADDRESS: usize = 2;

pub struct Limits {
    limiters: [DefaultKeyedRateLimiter<IpAddr>; ALLOWANCES.len()],
    calls: AtomicUsize,
    uploads: Arc<Semaphore>,
    upload_shares: Shares,
}

impl Default for Limits {
    fn default() -> Self {
        let limiters = ALLOWANCES.map(|(burst, period)| {
            let quota = Quota::with_period(period)
                .zip(NonZeroU32::new(burst))
                .expect("allowances are positive");
            DefaultKeyedRateLimiter::keyed(quota.0.allow_burst(quota.1))
        });
        let (uploads, upload_shares) =
            (Arc::new(Semaphore::new(UPLOADS)), Shares::of(UPLOADS_OF_ONE_ADDRESS));
        Self { limiters, calls: AtomicUsize::new(0), uploads, upload_shares }
    }
}

impl FromRequestParts<ApiState> for ClientAddress {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &ApiState) -> Result<Self, Failure> {
        parts.extensions.get().copied().ok_or_else(Failure::internal)
    }
}

/// An extractor that holds one of the few places for a shopper's upload.
pub struct UploadPlace {
    _permits: [OwnedSemaphorePermit; 2],
    reply: Vec<u8>,
}

impl UploadPlace {
    /// The place is held until the last of the reply has been sent.
    pub fn reply(self, report: &impl Serialize) -> Response {
        let reply = serde_json::to_vec(report).expect("wire types serialise");
        ([(CONTENT_TYPE, "application/json")], Bytes::from_owner(Self { reply, ..self }))
            .into_response()
    }
}

impl AsRef<[u8]> for UploadPlace {
    fn as_ref(&self) -> &[u8] {
        &self.reply
    }
}

impl FromRequestParts<ApiState> for UploadPlace {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Failure> {
        let busy = || {
            Problem::new(Code::Unavailable, "too many files are being imported; try again shortly")
        };
        let share =
            state.limits.upload_shares.get(ClientAddress::from_request_parts(parts, state).await?);
        let own = timeout(Duration::from_secs(5), share.acquire_owned())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or_else(busy)?;
        let place = state.limits.uploads.clone().try_acquire_owned().map_err(|_| busy())?;
        Ok(Self { _permits: [own, place], reply: Vec::new() })
    }
}

impl<const KIND: usize> FromRequestParts<ApiState> for Turn<KIND> {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Response> {
        let limits = &state.limits;
        let ClientAddress(client) = ClientAddress::from_request_parts(parts, state)
            .await
            .map_err(IntoResponse::into_response)?;
        if limits.calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(CALLS_BETWEEN_SWEEPS) {
            limits.limiters.iter().for_each(DefaultKeyedRateLimiter::retain_recent);
        }
        let limiter = &limits.limiters[KIND];
        limiter.check_key(&client).map(|()| Self).map_err(|refusal| {
            let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
            let problem =
                Problem::new(Code::TooManyRequests, format!("too many tries; wait {seconds} s"));
            ([(RETRY_AFTER, seconds)], Failure::from(problem)).into_response()
        })
    }
}
