//! SurrealDB in this process, on RocksDB. Every commit is synced to disk.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use surrealdb_cnf::ConfigMap;
use surrealdb_core::{
    channel,
    dbs::Session,
    kvs::{Datastore, QueryRequest},
};
use surrealdb_rpc::{QueryResult, QueryStreamItem};
use surrealdb_types::Variables;
use tokio::sync::{RwLock, RwLockReadGuard};

use super::{
    Visit,
    integrity::{Recorder, verify},
};
use crate::{Error, Result, schema::DATABASE};

pub const NAMESPACE: &str = "reelgraph";
const SCANNED_BATCHES_AHEAD: usize = 4;
const WRITE_BUFFERS: usize = 3;
const READ_CACHE_BYTES: usize = 40 << 20;
/// Opening writes out the buffers, and a few files of this size in all.
const OPENING_BYTES: usize = 4 << 20;
/// A commit can be read before it is synced. So writes stop while the disk still has room for the
/// largest, and none that is refused is ever seen.
const SPARE_BYTES: usize = 8 << 20;
/// The rest of the process's limit is left for connections.
pub const OPEN_TABLES: usize = 256;

pub struct Embedded {
    folder: PathBuf,
    config: ConfigMap,
    write_buffer_bytes: usize,
    datastore: RwLock<Option<Arc<Datastore>>>,
    /// After a file has failed it, RocksDB only reads until it is opened again.
    stuck: AtomicBool,
    recorder: OnceLock<Recorder>,
    pub owner: Session,
}

impl Embedded {
    pub async fn start(
        config: ConfigMap,
        folder: &Path,
        write_buffer_bytes: usize,
    ) -> Result<Self> {
        let checked = folder.to_owned();
        let verdict =
            tokio::task::spawn_blocking(move || verify(&checked)).await.map_err(Error::database)?;
        verdict.map_err(|fault| Error::Damaged(fault.to_string()))?;
        // The default grows with the machine's memory, but hot reads come from the shop's own view.
        // Write buffers are charged to the cache, with one more that is kept to detect conflicts.
        // If they fill it, each written edge reads its tables' definitions from disk.
        let cache_bytes = (WRITE_BUFFERS + 1) * write_buffer_bytes + READ_CACHE_BYTES;
        let config = config
            .with_key_value("rocksdb_block_cache_size", cache_bytes.to_string())
            .with_key_value("rocksdb_write_buffer_size", write_buffer_bytes.to_string())
            .with_key_value("rocksdb_max_write_buffer_number", WRITE_BUFFERS.to_string())
            // Each write first reads, and a read unpacks a whole block. The default is 64 KiB.
            .with_key_value("rocksdb_block_size", (8 << 10).to_string())
            .with_key_value("rocksdb_max_open_files", OPEN_TABLES.to_string())
            // On a full disk compactions never finish, and reopening waits for them.
            .with_key_value("rocksdb_shutdown_wait_for_compact_seconds", "1");
        let engine = Self {
            folder: folder.to_owned(),
            config,
            write_buffer_bytes,
            datastore: RwLock::default(),
            stuck: AtomicBool::default(),
            recorder: OnceLock::new(),
            owner: Session::owner().with_ns(NAMESPACE).with_db(DATABASE),
        };
        *engine.datastore.write().await = Some(engine.open().await?);
        _ = engine.recorder.set(Recorder::start(folder).map_err(Error::database)?);
        Ok(engine)
    }

    async fn open(&self) -> Result<Arc<Datastore>> {
        let datastore = (Datastore::builder().with_auth(true).with_config(self.config.clone()))
            .without_maintenance_tasks()
            .build_with_path(&format!("rocksdb://{}", self.folder.display()))
            .await
            .map_err(Error::database)?;
        datastore.check_version().await.map_err(Error::database)?;
        datastore.bootstrap().await.map_err(Error::database)?;
        datastore.start_maintenance_tasks();
        Ok(datastore)
    }

    pub fn note_failed_file(&self) {
        self.stuck.store(true, Ordering::Relaxed);
    }

    fn has_room(&self, bytes: usize) -> bool {
        rustix::fs::statvfs(&self.folder)
            .map_or(true, |disk| disk.f_bavail * disk.f_frsize > bytes as u64)
    }

    fn can_reopen(&self) -> bool {
        self.stuck.load(Ordering::Relaxed)
            && self.has_room(WRITE_BUFFERS * self.write_buffer_bytes + OPENING_BYTES)
    }

    pub async fn takes_writes(&self) -> bool {
        self.datastore().await.is_ok()
            && !self.stuck.load(Ordering::Relaxed)
            && self.has_room(SPARE_BYTES)
    }

    pub async fn datastore(&self) -> Result<RwLockReadGuard<'_, Arc<Datastore>>> {
        if self.can_reopen() {
            let mut datastore = self.datastore.write().await;
            if self.can_reopen() {
                if let Some(stuck) = datastore.take() {
                    // Its last writes fail like the others.
                    _ = Box::pin(stuck.shutdown()).await;
                }
                *datastore = Some(Box::pin(self.open()).await?);
                self.stuck.store(false, Ordering::Relaxed);
                tracing::info!("the database takes writes again");
            }
        }
        RwLockReadGuard::try_map(self.datastore.read().await, Option::as_ref)
            .map_err(|_| Error::Full)
    }

    pub async fn close(&self) -> Result<()> {
        let closed = self.datastore().await?.shutdown().await;
        self.recorder.get().inspect(|recorder| recorder.note_closed());
        closed.map_err(Error::database)
    }

    pub async fn query(&self, statement: &str, variables: Variables) -> Result<Vec<QueryResult>> {
        // Statements are our own text, with every value in a variable.
        let writes = ["UPSERT", "UPDATE", "CREATE", "INSERT", "DELETE"]
            .iter()
            .any(|word| statement.contains(word));
        if writes && !self.has_room(SPARE_BYTES) {
            return Err(Error::Full);
        }
        let replies =
            self.datastore().await?.execute(statement, &self.owner, Some(variables)).await;
        self.recorder.get().filter(|_| writes).inspect(|recorder| recorder.note_write());
        Ok(replies?)
    }

    pub async fn stream(
        &self,
        statement: &str,
        variables: Variables,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (sender, items) = channel::bounded(SCANNED_BATCHES_AHEAD);
        let request = QueryRequest::new(statement, &self.owner).with_variables(Some(variables));
        let datastore = self.datastore().await?;
        let query =
            tokio::spawn(datastore.run_streaming(request, sender).map_err(Error::database)?.run);
        while let Ok(item) = items.recv().await {
            match item {
                QueryStreamItem::Rows { values, .. } => {
                    values.into_iter().try_for_each(&mut *visit)?
                }
                QueryStreamItem::Finished { error, .. } => error.map_or(Ok(()), Err)?,
                QueryStreamItem::Value { .. } => {
                    return Err(Error::database("a scan gave no rows"));
                }
            }
        }
        query.await.map_err(Error::database)?.map(drop).map_err(Error::database)
    }
}
