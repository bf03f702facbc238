//! Errors that say where in which file the trouble is.

use std::{fmt::Display, path::Path};

#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    place: String,
    cause: String,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self { place: path.display().to_string(), cause: cause.to_string() }
    }

    pub(crate) fn on_line(path: &Path, line: u64, cause: impl Display) -> Self {
        Self { place: format!("{}, line {line}", path.display()), cause: cause.to_string() }
    }
}
