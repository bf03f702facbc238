//! Extractors whose errors are problems that name the field.

use axum::{
    body::Bytes,
    extract::{self, DefaultBodyLimit, FromRequest, FromRequestParts, Request},
    http::{StatusCode, header::CONTENT_TYPE, request::Parts},
};
use reelgraph_api::{Code, Problem};
use serde::de::DeserializeOwned;
use tower_http::timeout::TimeoutBody;

use crate::failure::Failure;

const LONGEST_STALL: std::time::Duration = std::time::Duration::from_secs(20);

/// A JSON body.
pub struct Body<T>(pub T);
/// A file as the whole body, of under that many megabytes.
pub struct Upload<const MEGABYTES: usize>(pub Bytes);
pub struct Query<T>(pub T);
pub struct Path<T>(pub T);

fn invalid(error: serde_path_to_error::Error<impl std::fmt::Display>) -> Problem {
    match error.path().iter().next() {
        Some(_) => Problem::in_field(
            Code::Invalid,
            &error.path().to_string(),
            format!("is not valid: {}", error.inner()),
        ),
        None => Problem::new(Code::Invalid, error.inner().to_string()),
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let media_type = request
            .headers()
            .get(CONTENT_TYPE)
            .and_then(|value| value.to_str().ok()?.split(';').next());
        if !media_type
            .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
        {
            return Err(Problem::new(Code::NotJson, "Content-Type must be application/json").into());
        }
        let bytes = whole_body(request, state, "must be at most 256 KB").await?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| {
            Problem::in_field(Code::Malformed, "body", format!("is not JSON: {error}"))
        })?;
        Ok(Self(serde_path_to_error::deserialize(json).map_err(invalid)?))
    }
}

impl<const MEGABYTES: usize, S: Send + Sync> FromRequest<S> for Upload<MEGABYTES> {
    type Rejection = Failure;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, Failure> {
        DefaultBodyLimit::max((MEGABYTES << 20) - 1).apply(&mut request);
        Ok(Self(whole_body(request, state, &format!("must be under {MEGABYTES} MB")).await?))
    }
}

async fn whole_body(
    request: Request,
    state: &(impl Send + Sync),
    limit: &str,
) -> Result<Bytes, Problem> {
    // A client that stalls would keep its place among the requests that are under way.
    let request = request.map(|body| axum::body::Body::new(TimeoutBody::new(LONGEST_STALL, body)));
    Bytes::from_request(request, state).await.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Problem::in_field(Code::TooLarge, "body", limit),
        _ => Problem::new(Code::Malformed, rejection.body_text()),
    })
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        Ok(Self(
            serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs))
                .map_err(invalid)?,
        ))
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|rejection| Problem::new(Code::Malformed, rejection.body_text()))?.0))
    }
}
