//! A file that an admin has sent for importing.

use std::path::PathBuf;

use bytes::Bytes;
use reelgraph_api::ColumnGuess;
use reelgraph_import::{catalogue, scratch_folder};
use tempfile::TempDir;

use crate::{Result, blocking, file_name};

pub(super) struct Upload {
    /// Holds the file until it is dropped.
    pub folder: TempDir,
    pub path: PathBuf,
    /// As messages name it.
    pub name: PathBuf,
}

impl Upload {
    pub async fn keep(name: &str, file: Bytes) -> Result<Self> {
        let (name, folder) = (PathBuf::from(file_name(name)), scratch_folder()?);
        let is_gzipped = name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let path = folder.path().join(if is_gzipped { "upload.gz" } else { "upload" });
        tokio::fs::write(&path, file).await?;
        Ok(Self { folder, path, name })
    }
}

pub async fn guess_columns(name: &str, file: Bytes) -> Result<Vec<ColumnGuess>> {
    let upload = Upload::keep(name, file).await?;
    let (path, name) = (upload.path.clone(), upload.name.clone());
    Ok(blocking(move || catalogue::guess_columns(&path, &name)).await??)
}
