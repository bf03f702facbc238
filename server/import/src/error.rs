//! Errors that say where in which file the trouble is.

use std::{fmt::Display, path::Path};

#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    pub place: String,
    pub cause: String,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self { place: path.display().to_string(), cause: cause.to_string() }
    }

    pub(crate) fn on_line(path: &Path, line: u64, cause: impl Display) -> Self {
        Self { place: format!("{}, line {line}", path.display()), cause: cause.to_string() }
    }
}

/// Rows that were left out.
#[derive(Debug, Default)]
pub struct Rejected {
    pub count: usize,
    /// The first thousand.
    pub first: Vec<Error>,
}

impl Rejected {
    pub(crate) fn add(&mut self, error: Error) {
        self.count += 1;
        if self.first.len() < 1000 {
            self.first.push(error);
        }
    }
}
