//! Gives a change that repeats an `Idempotency-Key` the first one's reply.

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::{FromRequestParts, Request, State},
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE, SET_COOKIE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use reelgraph_api::{Code, IDEMPOTENCY_KEY, Problem};
use reelgraph_shop::{Attempt, Error, Shop, Ticket};
use serde::{Deserialize, Serialize};

use crate::{
    ApiState,
    bodies::Opening,
    caller::Anyone,
    failure::{Failure, Reply, Undecided},
    limits::KeyedTurn,
};

const LONGEST_KEY: usize = 255;
const LARGEST_KEPT: u64 = 256 << 10;
/// These say that nothing was done, and that the same request may fare better later.
const NOT_CARRIED_OUT: [StatusCode; 5] = [
    StatusCode::UNAUTHORIZED,
    StatusCode::REQUEST_TIMEOUT,
    StatusCode::TOO_MANY_REQUESTS,
    StatusCode::SERVICE_UNAVAILABLE,
    StatusCode::INSUFFICIENT_STORAGE,
];

#[derive(Serialize, Deserialize)]
struct Kept {
    status: u16,
    content_type: Option<String>,
    cookies: Vec<String>,
    /// `None` if it was too large to keep.
    body: Option<Vec<u8>>,
}

pub async fn once(State(state): State<ApiState>, request: Request, next: Next) -> Reply<Response> {
    let key = request.headers().get(IDEMPOTENCY_KEY).filter(|_| !request.method().is_safe());
    let Some(key) = key.cloned() else { return Ok(next.run(request).await) };
    if !(1..=LONGEST_KEY).contains(&key.len()) {
        return Err(Problem::in_field(
            Code::Invalid,
            "Idempotency-Key",
            "must be 1 to 255 characters",
        )
        .into());
    }
    let (mut parts, body) = request.into_parts();
    if let Err(refusal) = KeyedTurn::from_request_parts(&mut parts, &state).await {
        return Ok(refusal);
    }
    let Anyone(caller) = Anyone::from_request_parts(&mut parts, &state).await?;
    // A file is known by its length and its start.
    let Opening(opening) = parts.extensions.get().cloned().unwrap_or_default();
    let length = parts.headers.get(CONTENT_LENGTH).map_or(&[][..], HeaderValue::as_bytes);
    let opening = &opening[..opening.len().min(crate::bodies::LARGEST_JSON)];
    let what = [format!("{} {}", parts.method, parts.uri).as_bytes(), length, opening].join(&b'\n');

    // The reply must be kept even if the caller hangs up, which is when they will ask again.
    let answered = tokio::spawn(async move {
        let account = caller.map(|caller| caller.account.id);
        match state.shop.attempt(account.as_ref(), key.as_bytes(), &what).await? {
            Attempt::Repeat(kept) => replay(&kept),
            Attempt::First(ticket) => {
                let response = next.run(Request::from_parts(parts, body)).await;
                keep(&state.shop, &ticket, response, account.is_some()).await
            }
        }
    });
    answered.await.map_err(|_| Failure::internal())?
}

/// A visitor's failures are not kept, as anyone could fill the store with those.
async fn keep(
    shop: &Shop,
    ticket: &Ticket,
    response: Response,
    is_signed_in: bool,
) -> Reply<Response> {
    // The key stays taken, so a repeat is told to check.
    if response.extensions().get::<Undecided>().is_some() {
        return Ok(response);
    }
    let (parts, mut body) = response.into_parts();
    let text = |value: &HeaderValue| value.to_str().unwrap_or_default().to_owned();
    let mut kept = Kept {
        status: parts.status.as_u16(),
        content_type: parts.headers.get(CONTENT_TYPE).map(text),
        cookies: parts.headers.get_all(SET_COOKIE).iter().map(text).collect(),
        body: None,
    };
    if body.size_hint().upper().is_some_and(|length| length <= LARGEST_KEPT) {
        let bytes = to_bytes(body, usize::MAX).await.map_err(|_| Failure::internal())?;
        (kept.body, body) = (Some(bytes.to_vec()), Body::from(bytes));
    }
    let is_final =
        parts.status.is_success() || is_signed_in && !NOT_CARRIED_OUT.contains(&parts.status);
    let bytes = is_final.then(|| postcard::to_stdvec(&kept).expect("a reply serialises"));
    // The key then stays taken, so a repeat still has no effect.
    if let Err(error) = shop.settle(ticket, bytes).await {
        tracing::warn!("a reply could not be kept: {error}");
    }
    Ok(Response::from_parts(parts, body))
}

fn replay(kept: &[u8]) -> Reply<Response> {
    let kept: Kept = postcard::from_bytes(kept).map_err(|error| Error::Fault(error.to_string()))?;
    let too_large = || {
        Problem::new(
            Code::Conflict,
            "this has been carried out, and its reply was too large to keep",
        )
    };
    let mut response = Body::from(kept.body.ok_or_else(too_large)?).into_response();
    *response.status_mut() = StatusCode::from_u16(kept.status).map_err(|_| Failure::internal())?;
    let content_type = kept.content_type.into_iter().map(|value| (CONTENT_TYPE, value));
    for (name, value) in
        content_type.chain(kept.cookies.into_iter().map(|value| (SET_COOKIE, value)))
    {
        response.headers_mut().append(name, value.try_into().map_err(|_| Failure::internal())?);
    }
    Ok(response)
}
