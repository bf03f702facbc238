//! An HTTP client that keeps to a service's pace, and waits when it is told to.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use ureq::{
    Agent, Body,
    http::{Response, StatusCode, header::RETRY_AFTER},
    tls::TlsConfig,
};

use super::Addresses;
use crate::Error;

const TRIES: u32 = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub struct Client {
    service: &'static str,
    agent: Agent,
    between_requests: Duration,
    /// Shared by all threads, so that a refusal to one holds back the others too.
    next_request: Mutex<Instant>,
    stopped: AtomicBool,
}

impl Client {
    pub fn new(service: &'static str, addresses: &Addresses, between_requests: Duration) -> Self {
        let contact = addresses.contact.as_deref().unwrap_or("a self-hosted film store");
        #[expect(
            deprecated,
            reason = "SurrealDB builds rustls with ring, and no second provider is wanted"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .user_agent(format!("ReelgraphBot/{} ({contact})", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(15)))
            // Wikidata allows a query 60 seconds.
            .timeout_recv_response(Some(Duration::from_secs(75)))
            .timeout_recv_body(Some(Duration::from_secs(600)))
            .tls_config(tls.build());
        let (agent, next_request) = (config.build().new_agent(), Mutex::new(Instant::now()));
        Self { service, agent, between_requests, next_request, stopped: AtomicBool::new(false) }
    }

    /// Ends any wait, with an error.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error { place: self.service.to_owned(), cause: cause.to_string() }
    }

    /// `None` if there is no such thing. A reply that `read` cannot use is asked for again.
    pub fn fetch<T>(
        &self,
        send: impl Fn(&Agent) -> Result<Response<Body>, ureq::Error>,
        mut read: impl FnMut(&mut Body) -> Result<T, Box<dyn std::error::Error>>,
    ) -> Result<Option<T>, Error> {
        let mut cause = String::new();
        for attempt in 0..TRIES {
            self.await_turn()?;
            let mut pause = Duration::from_millis(500 << attempt);
            cause = match send(&self.agent) {
                Ok(mut reply) => match reply.status() {
                    StatusCode::OK => match read(reply.body_mut()) {
                        Ok(value) => return Ok(Some(value)),
                        Err(error) => format!("its reply could not be read ({error})"),
                    },
                    StatusCode::NOT_FOUND => return Ok(None),
                    StatusCode::UNAUTHORIZED => {
                        return Err(self.error("it does not accept this key"));
                    }
                    status
                        if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() =>
                    {
                        pause = retry_after(&reply).unwrap_or(pause);
                        format!("it answered {status}")
                    }
                    status => return Err(self.error(format!("it answered {status}"))),
                },
                // The error for a bad address would repeat it, and it may hold a key.
                Err(ureq::Error::BadUri(_) | ureq::Error::Http(_)) => {
                    return Err(self.error("its address or the key is not well formed"));
                }
                Err(error) => format!("it cannot be reached ({error})"),
            };
            if pause > LONGEST_WAIT {
                return Err(
                    self.error(format!("it asks for a pause of {} minutes", pause.as_secs() / 60))
                );
            }
            let mut next = self.next_request.lock().expect("nothing panics under this lock");
            *next = (Instant::now() + pause).max(*next);
        }
        Err(self.error(cause))
    }

    fn await_turn(&self) -> Result<(), Error> {
        while !self.stopped.load(Ordering::Relaxed) {
            let mut next = self.next_request.lock().expect("nothing panics under this lock");
            let wait = next.saturating_duration_since(Instant::now());
            if wait.is_zero() {
                *next = Instant::now() + self.between_requests;
                return Ok(());
            }
            drop(next);
            std::thread::sleep(wait.min(Duration::from_millis(200)));
        }
        Err(self.error("the job was stopped"))
    }
}

/// The header holds seconds or a date.
fn retry_after(reply: &Response<Body>) -> Option<Duration> {
    let text = reply.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until_date = || {
        Some(
            httpdate::parse_http_date(text)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    text.parse().ok().map(Duration::from_secs).or_else(until_date)
}

pub fn json<T: serde::de::DeserializeOwned>(
    body: &mut Body,
) -> Result<T, Box<dyn std::error::Error>> {
    Ok(serde_json::from_slice(&body.with_config().limit(64 << 20).read_to_vec()?)?)
}
