//! Reads files from outside. Each reader checks all of its input and returns plain data, so
//! nothing is written until everything is known to be good.

pub mod atomic;
mod error;
mod folder;
pub mod movielens;
pub mod picture;
pub mod starter;
mod table;

pub use error::Error;

/// A text file in any common encoding, gzipped or not.
pub fn read_text(path: &std::path::Path) -> Result<String, Error> {
    folder::TextFile::read(path).map(|file| file.text)
}
