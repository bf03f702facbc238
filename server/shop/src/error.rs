//! The two ways in which the shop says no.

use reelgraph_api::{Code, Problem};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's to see and put right.
    #[error(transparent)]
    Refused(#[from] Problem),
    /// Ours. The cause goes to the log or the operator's terminal, and never to a shopper.
    #[error("{0}")]
    Fault(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn refused(code: Code, detail: &str) -> Self {
        Problem::new(code, detail).into()
    }

    pub(crate) fn in_field(code: Code, field: &str, fault: impl std::fmt::Display) -> Self {
        Problem::in_field(code, field, fault).into()
    }

    pub(crate) fn fault(cause: impl ToString) -> Self {
        Self::Fault(cause.to_string())
    }
}

impl From<reelgraph_store::Error> for Error {
    fn from(error: reelgraph_store::Error) -> Self {
        match error {
            reelgraph_store::Error::Busy => {
                Self::refused(Code::Unavailable, "the store is busy; try again")
            }
            error => Self::fault(error),
        }
    }
}
