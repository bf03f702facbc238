//! `backup` and `restore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use reelgraph_shop::{Backup, jobs::Event};

use crate::{cli::StoreOptions, control, place::Access, progress::Display};

/// `file` is replaced only by a backup that has been read back whole.
pub async fn back_up(options: StoreOptions, file: PathBuf) -> Result<()> {
    let cannot_write = || format!("cannot write {}", file.display());
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Only its owner can read a temporary file, and a backup holds password hashes.
    let mut draft = tempfile::Builder::new()
        .suffix(".partial")
        .tempfile_in(folder)
        .with_context(cannot_write)?;
    match options.access(false).await? {
        Access::Served(server) => {
            control::fetch_backup(server, draft.as_file()).await.with_context(cannot_write)?
        }
        Access::Direct(place) => {
            let output = draft.as_file_mut();
            place.with_store(|store| async move { Ok(store.back_up(output).await?) }).await?
        }
    }
    let records = Backup::check(draft.path())
        .context("the backup did not finish, and a server's log would say why")?
        .records;
    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist(&file).with_context(cannot_write)?;
    std::fs::File::open(folder)?.sync_all()?;
    println!("Backed up {records} records to {}.", file.display());
    Ok(())
}

pub async fn restore(options: StoreOptions, file: PathBuf) -> Result<()> {
    let (backup, display) = (Backup::check(&file)?, Display::new());
    let Access::Direct(place) = options.access(true).await? else {
        bail!("a server is using this data folder; restore into a new one");
    };
    let progress = |done| display.show(Event::step("Records", done, backup.records));
    place.restore(&backup, &progress).await?;
    drop(display);
    println!("Restored {} records from {}.", backup.records, file.display());
    Ok(())
}
