//! Reads a request's body, within a size and a time.

use std::time::Duration;

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::Request,
};
use futures::{StreamExt, stream};
use reelgraph_api::{Code, Problem};
use tokio::time::{Instant, timeout_at};

/// For JSON. A film with the longest summary and a thousand credits fits.
pub const LARGEST_JSON: usize = 256 << 10;
/// A body has this long, and a second more for every `SLOWEST_RATE` bytes that come.
const GRACE: Duration = Duration::from_secs(10);
const SLOWEST_RATE: f64 = 16_384.0;
const LONGEST_STALL: Duration = Duration::from_secs(20);

/// A JSON body, or the start of a longer one, as an extension.
#[derive(Clone, Default)]
pub struct Opening(pub Bytes);

/// Reads until the body ends or has passed `most` bytes. Gives those, and the rest if there may be any.
pub async fn read(body: Body, most: usize) -> Result<(Bytes, Option<Body>), Problem> {
    let (started, mut bytes, mut chunks) = (Instant::now(), Vec::new(), body.into_data_stream());
    while bytes.len() <= most {
        let due = started + GRACE + Duration::from_secs_f64(bytes.len() as f64 / SLOWEST_RATE);
        match timeout_at(due.min(Instant::now() + LONGEST_STALL), chunks.next()).await {
            Ok(Some(Ok(chunk))) => bytes.extend_from_slice(&chunk),
            Ok(Some(Err(error))) => {
                return Err(Problem::new(Code::Malformed, format!("the body broke off: {error}")));
            }
            Ok(None) => return Ok((bytes.into(), None)),
            Err(_) => return Err(Problem::new(Code::TooSlow, "the body came too slowly")),
        }
    }
    Ok((bytes.into(), Some(Body::from_stream(chunks))))
}

/// Waits for the body, or the start of a file, before anything else is done. So a slow sender holds
/// no place, and is judged by the rights that they have once they have spoken.
pub async fn with_opening(request: Request) -> Result<Request, Problem> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let (mut parts, body) = request.into_parts();
    let (opening, rest) = read(body, LARGEST_JSON).await?;
    parts.extensions.insert(Opening(opening.clone()));
    let body = match rest {
        None => Body::from(opening),
        Some(rest) => Body::from_stream(stream::iter([Ok(opening)]).chain(rest.into_data_stream())),
    };
    Ok(Request::from_parts(parts, body))
}
