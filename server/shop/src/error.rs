//! The ways in which the shop says no.

use reelgraph_api::{Code, Problem};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller's to see and put right.
    #[error(transparent)]
    Refused(#[from] Problem),
    /// Ours. The cause goes to the log or the operator's terminal, and never to a shopper.
    #[error("{0}")]
    Fault(String),
    /// The database is away. The cause is for the operator too.
    #[error("{0}")]
    Unavailable(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn refused(code: Code, detail: &str) -> Self {
        Problem::new(code, detail).into()
    }

    pub(crate) fn in_field(code: Code, field: &str, fault: impl std::fmt::Display) -> Self {
        Problem::in_field(code, field, fault).into()
    }

    pub(crate) fn account_deleted() -> Self {
        Self::refused(Code::SignInNeeded, "this account has been deleted")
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
            reelgraph_store::Error::Full => Self::refused(
                Code::DiskFull,
                "the disk is full, so nothing can be saved until there is room",
            ),
            reelgraph_store::Error::Unreachable(_) | reelgraph_store::Error::File(_) => {
                Self::Unavailable(error.to_string())
            }
            error => Self::fault(error),
        }
    }
}

impl From<reelgraph_import::Error> for Error {
    fn from(error: reelgraph_import::Error) -> Self {
        Self::fault(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull => reelgraph_store::Error::Full.into(),
            _ => Self::fault(error),
        }
    }
}
