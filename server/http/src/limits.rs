//! Rate limits on the calls that someone could use to guess or to flood.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{header::RETRY_AFTER, request::Parts},
    response::{IntoResponse, Response},
};
use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use reelgraph_api::{Code, Problem};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{ApiState, failure::Failure};

/// An extractor that spends one of the caller's turns at `ALLOWANCES[KIND]`.
pub struct Turn<const KIND: usize>;

pub type PasswordTurn = Turn<0>;
pub type SignUpTurn = Turn<1>;
pub type GiftCodeTurn = Turn<2>;
pub type NameCheckTurn = Turn<3>;
pub type UploadTurn = Turn<4>;

/// How many calls in a row, and how long until each next one.
const ALLOWANCES: [(u32, Duration); 5] = [
    (30, Duration::from_secs(3)),
    (30, Duration::from_secs(30)),
    (15, Duration::from_secs(30)),
    (300, Duration::from_millis(200)),
    (200, Duration::from_secs(2)),
];
const CALLS_BETWEEN_SWEEPS: usize = 4096;

pub struct Limits {
    limiters: [DefaultKeyedRateLimiter<IpAddr>; ALLOWANCES.len()],
    trusted_proxies: Vec<IpAddr>,
    calls: AtomicUsize,
}

impl Limits {
    pub fn new(trusted_proxies: Vec<IpAddr>) -> Self {
        let limiters = ALLOWANCES.map(|(burst, period)| {
            let quota = Quota::with_period(period)
                .zip(NonZeroU32::new(burst))
                .expect("allowances are positive");
            DefaultKeyedRateLimiter::keyed(quota.0.allow_burst(quota.1))
        });
        Self { limiters, trusted_proxies, calls: AtomicUsize::new(0) }
    }

    /// Each proxy appends whom it heard from, and a client can write anything before that. So the
    /// client is the last address that is not a trusted proxy's.
    fn client(&self, peer: IpAddr, parts: &Parts) -> IpAddr {
        let headers = parts.headers.get_all("x-forwarded-for").into_iter().rev();
        let mut forwarded = headers
            .flat_map(|header| header.as_bytes().rsplit(|&byte| byte == b','))
            .map(|entry| {
                let entry = str::from_utf8(entry).ok()?.trim();
                entry
                    .parse()
                    .or_else(|_| entry.parse().map(|with_port: SocketAddr| with_port.ip()))
                    .ok()
            });
        let mut client = peer.to_canonical();
        while self.trusted_proxies.contains(&client)
            && let Some(Some(earlier)) = forwarded.next()
        {
            client = earlier.to_canonical();
        }
        match client {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }
}

/// An extractor that holds one of the few places for a shopper's upload, which waits in memory.
pub struct UploadPlace(
    #[expect(dead_code, reason = "it is held until dropped")] SemaphorePermit<'static>,
);

impl FromRequestParts<ApiState> for UploadPlace {
    type Rejection = Failure;

    async fn from_request_parts(_: &mut Parts, _: &ApiState) -> Result<Self, Failure> {
        static PLACES: Semaphore = Semaphore::const_new(16);
        let busy = |_| {
            Problem::new(Code::Unavailable, "too many files are being imported; try again shortly")
        };
        Ok(Self(PLACES.try_acquire().map_err(busy)?))
    }
}

impl<const KIND: usize> FromRequestParts<ApiState> for Turn<KIND> {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, state: &ApiState) -> Result<Self, Response> {
        let limits = &state.limits;
        let Some(ConnectInfo::<SocketAddr>(peer)) = parts.extensions.get() else {
            return Err(Failure::internal().into_response());
        };
        if limits.calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(CALLS_BETWEEN_SWEEPS) {
            limits.limiters.iter().for_each(DefaultKeyedRateLimiter::retain_recent);
        }
        let limiter = &limits.limiters[KIND];
        limiter.check_key(&limits.client(peer.ip(), parts)).map(|()| Self).map_err(|refusal| {
            let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
            let problem =
                Problem::new(Code::TooManyRequests, format!("too many tries; wait {seconds} s"));
            ([(RETRY_AFTER, seconds)], Failure::from(problem)).into_response()
        })
    }
}
