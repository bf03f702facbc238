//! The data folder, and the lock that lets one process at a time open its database.

use std::{
    fs::{self, File, TryLockError},
    os::{
        fd::AsRawFd,
        unix::fs::{DirBuilderExt, PermissionsExt},
    },
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use reelgraph_shop::{FORMAT, StoreError};
use tokio::net::UnixStream;

/// Long enough for a server that is stopping, or starting, to finish doing so.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(15);

/// What the store keeps lies in this subfolder, which only its owner may enter. The folder that
/// the operator names may be anyone's.
const PRIVATE: &str = "store";

pub struct DataFolder {
    pub path: PathBuf,
    private: File,
}

pub enum Claim {
    Ours(Lock),
    /// A connection to the server that holds the store.
    Served(UnixStream),
}

/// The system releases this when the process ends, however it ends.
pub struct Lock {
    private: PathBuf,
    _file: File,
}

/// The database takes its folder as part of a URL, and would write somewhere else.
fn check_path(path: &Path) -> Result<()> {
    let whole = std::path::absolute(path)?;
    ensure!(
        whole.to_str().is_some_and(|text| !text.contains('?')),
        "the data folder's path must be UTF-8 with no question mark, and {} is not",
        whole.display()
    );
    Ok(())
}

impl DataFolder {
    pub fn create(path: &Path) -> Result<Self> {
        check_path(path)?;
        let created = fs::DirBuilder::new().recursive(true).mode(0o700).create(path.join(PRIVATE));
        created.with_context(|| format!("cannot create the data folder {}", path.display()))?;
        Self::open(path)
    }

    pub fn open(path: &Path) -> Result<Self> {
        check_path(path)?;
        let private = path.join(PRIVATE);
        ensure!(
            private.is_dir(),
            "there is no store in {}; `import` or `serve` makes one",
            path.display()
        );
        let cannot_use = || format!("cannot use the data folder {}", path.display());
        // A copy of the folder may have lost its permissions.
        fs::set_permissions(&private, fs::Permissions::from_mode(0o700))
            .with_context(cannot_use)?;
        Ok(Self { path: path.to_owned(), private: File::open(private).with_context(cannot_use)? })
    }

    pub fn private(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(self.path.join(PRIVATE))?)
    }

    /// Where a server takes work from the command line.
    pub fn socket(&self) -> PathBuf {
        // A socket's path may have only about 100 bytes. Linux offers a short way to an open folder.
        match cfg!(target_os = "linux") {
            true => format!("/proc/self/fd/{}/control.sock", self.private.as_raw_fd()).into(),
            false => self.path.join(PRIVATE).join("control.sock"),
        }
    }

    pub async fn claim(&self) -> Result<Claim> {
        let private = self.private()?;
        let file = File::create(private.join("lock")).context("cannot open the store's lock")?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => {
                    use_scratch_folder(&private)?;
                    return Ok(Claim::Ours(Lock { private, _file: file }));
                }
                Err(TryLockError::Error(error)) => {
                    return Err(error).context("cannot lock the store");
                }
                Err(TryLockError::WouldBlock) => {}
            }
            if let Ok(server) = UnixStream::connect(self.socket()).await {
                return Ok(Claim::Served(server));
            }
            if started.elapsed() > WAIT_FOR_LOCK {
                bail!(
                    "another reelgraph command is using the store in {}; wait for it to finish",
                    self.path.display()
                );
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

/// Uploads and unpacked files go here, so that the next start can clear what a kill has left.
fn use_scratch_folder(private: &Path) -> Result<()> {
    let scratch = private.join("scratch");
    _ = fs::remove_dir_all(&scratch);
    fs::create_dir(&scratch).with_context(|| format!("cannot create {}", scratch.display()))?;
    _ = tempfile::env::override_temp_dir(&scratch);
    Ok(())
}

impl Lock {
    fn marker(&self) -> PathBuf {
        self.private.join("format")
    }

    fn format(&self) -> Option<u32> {
        fs::read_to_string(self.marker()).ok()?.trim().parse().ok()
    }

    /// The database's folder. Opening a database writes to it, so a newer format is told by a file.
    pub fn database(&self) -> Result<PathBuf> {
        if let Some(newer) = self.format().filter(|&format| format > FORMAT) {
            return Err(StoreError::NewerFormat(newer).into());
        }
        let folder = self.private.join("database");
        if self.marker().exists() && !folder.join("CURRENT").exists() {
            let missing = if folder.exists() { folder.join("CURRENT") } else { folder };
            return Err(StoreError::Damaged(format!("{} is missing", missing.display())).into());
        }
        Ok(folder)
    }

    /// From now on a missing database is a loss, and not a new store.
    pub fn note_opened(&self) -> Result<()> {
        if self.format() == Some(FORMAT) {
            return Ok(());
        }
        fs::write(self.marker(), format!("{FORMAT}\n"))
            .with_context(|| format!("cannot write {}", self.marker().display()))
    }
}
