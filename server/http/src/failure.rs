//! Errors as `application/problem+json`.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use reelgraph_api::{Code, Problem};

pub struct Failure(Problem);

const DATABASE_AWAY: &str = "the store cannot reach its database; try again shortly";

/// Marks a reply to a change that may have been committed all the same.
#[derive(Clone)]
pub struct Undecided;

pub type Reply<T> = Result<T, Failure>;

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<reelgraph_shop::Error> for Failure {
    fn from(error: reelgraph_shop::Error) -> Self {
        match error {
            reelgraph_shop::Error::Refused(problem) => {
                if problem.code == Code::DiskFull {
                    tracing::error!("{problem}");
                }
                Self(problem)
            }
            reelgraph_shop::Error::Unavailable(_) => {
                Self(Problem::new(Code::Unavailable, DATABASE_AWAY))
            }
            reelgraph_shop::Error::Fault(cause) => {
                tracing::error!("{cause}");
                Self::internal()
            }
        }
    }
}

impl Failure {
    pub fn internal() -> Self {
        Self(Problem::new(Code::Internal, "something went wrong on the server"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, is_undecided) = (self.0.code.status(), self.0.detail == DATABASE_AWAY);
        let mut response =
            (status, [(header::CONTENT_TYPE, "application/problem+json")], Json(self.0))
                .into_response();
        if is_undecided {
            response.extensions_mut().insert(Undecided);
        }
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        let wait = match status {
            StatusCode::SERVICE_UNAVAILABLE => Some(1),
            // An address's own limit puts its exact wait in place of this.
            StatusCode::TOO_MANY_REQUESTS => Some(reelgraph_shop::SECONDS_BETWEEN_GUESSES),
            _ => None,
        };
        response
            .headers_mut()
            .extend(wait.map(|seconds| (header::RETRY_AFTER, HeaderValue::from(seconds))));
        response
    }
}
