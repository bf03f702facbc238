//! Where a command finds its store: in a data folder, or on a SurrealDB server.

use anyhow::{Context, Result};
use reelgraph_shop::{Backup, Location, Server, Store};
use tokio::net::UnixStream;

use crate::{
    cli::StoreOptions,
    data_folder::{Claim, DataFolder, Lock},
};

/// In KB. The database holds about five times as much, and a server holds that for good.
pub const SERVERS_WRITE_BUFFER: u32 = 16 << 10;
const COMMANDS_WRITE_BUFFER: u32 = 32 << 10;

pub enum Access {
    Direct(Place),
    /// A connection to the server that holds the folder.
    Served(UnixStream),
}

/// While this lasts, no other process opens the same embedded store.
pub struct Place {
    pub location: Location,
    name: String,
    lock: Option<Lock>,
    create: bool,
}

impl StoreOptions {
    pub fn folder(&self, create: bool) -> Result<DataFolder> {
        let path = self
            .data
            .as_ref()
            .context("name the store's data folder with --data or REELGRAPH_DATA")?;
        if create { DataFolder::create(path) } else { DataFolder::open(path) }
    }

    /// A place that has no store yet is an error, unless `create`.
    pub async fn access(&self, create: bool) -> Result<Access> {
        if self.db.is_some() {
            return Ok(Access::Direct(Place { create, ..self.place(None)? }));
        }
        Ok(match self.folder(create)?.claim().await? {
            Claim::Ours(lock) => Access::Direct(Place { create, ..self.place(Some(lock))? }),
            Claim::Served(server) => Access::Served(server),
        })
    }

    pub fn place(&self, lock: Option<Lock>) -> Result<Place> {
        let (location, name) = match (&self.db, &lock) {
            (Some(address), _) => {
                let password =
                    || self.db_password.clone().context("--db-user needs REELGRAPH_DB_PASSWORD");
                let user = self
                    .db_user
                    .clone()
                    .map(|user| password().map(|password| (user, password)))
                    .transpose()?;
                let server =
                    Server { address: address.clone(), namespace: self.db_namespace.clone(), user };
                (Location::Server(server), address.clone())
            }
            (None, lock) => {
                let folder = lock
                    .as_ref()
                    .context("name a SurrealDB server with --db or REELGRAPH_DB")?
                    .database()?;
                let name = folder.display().to_string();
                (
                    Location::Folder {
                        folder,
                        write_buffer_bytes: self.write_buffer.unwrap_or(COMMANDS_WRITE_BUFFER)
                            as usize
                            * 1024,
                    },
                    name,
                )
            }
        };
        Ok(Place { location, name, lock, create: true })
    }
}

impl Place {
    /// Opens the store for `work`, and closes it afterwards.
    pub async fn with_store<T, Work: Future<Output = Result<T>>>(
        self,
        work: impl FnOnce(Store) -> Work,
    ) -> Result<T> {
        let store = Store::open(self.location, self.create)
            .await
            .with_context(|| format!("cannot open {}", self.name))?;
        note_opened(self.lock.as_ref(), &store)?;
        let outcome = work(store.clone()).await;
        let closed = store.close().await;
        drop(self.lock);
        outcome.and_then(|value| Ok(closed.map(|()| value)?))
    }

    pub async fn restore(
        self,
        backup: &Backup<'_>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<()> {
        let store = Store::restore(self.location, backup, progress).await?;
        note_opened(self.lock.as_ref(), &store)?;
        Ok(store.close().await?)
    }
}

fn note_opened(lock: Option<&Lock>, store: &Store) -> Result<()> {
    lock.filter(|_| !store.is_shared()).map_or(Ok(()), Lock::note_opened)
}
