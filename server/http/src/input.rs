//! Extractors whose errors are problems that name the field.

use axum::{
    body::Bytes,
    extract::{self, FromRequest, FromRequestParts, Request},
    http::{header::CONTENT_TYPE, request::Parts},
};
use reelgraph_api::{Code, Problem};
use reelgraph_shop::SignedIn;
use serde::de::DeserializeOwned;

use crate::{
    ApiState,
    bodies::{self, LARGEST_JSON},
    failure::Failure,
};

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

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let media_type = request
            .headers()
            .get(CONTENT_TYPE)
            .and_then(|value| value.to_str().ok()?.split(';').next());
        if !media_type
            .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
        {
            return Err(Problem::new(Code::NotJson, "Content-Type must be application/json").into());
        }
        let bytes = whole_body(request, LARGEST_JSON, "must be at most 256 KB").await?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| {
            Problem::in_field(Code::Malformed, "body", format!("is not JSON: {error}"))
        })?;
        Ok(Self(serde_path_to_error::deserialize(json).map_err(invalid)?))
    }
}

impl<const MEGABYTES: usize> FromRequest<ApiState> for Upload<MEGABYTES> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &ApiState) -> Result<Self, Failure> {
        let caller =
            request.extensions().get::<SignedIn>().cloned().ok_or_else(Failure::internal)?;
        let file =
            whole_body(request, (MEGABYTES << 20) - 1, &format!("must be under {MEGABYTES} MB"))
                .await?;
        state.shop.confirm_rights(&caller).await?;
        Ok(Self(file))
    }
}

async fn whole_body(request: Request, most: usize, limit: &str) -> Result<Bytes, Problem> {
    match bodies::read(request.into_body(), most).await? {
        (bytes, None) => Ok(bytes),
        (_, Some(_)) => Err(Problem::in_field(Code::TooLarge, "body", limit)),
    }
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
