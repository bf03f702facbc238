//! Opens the embedded engine, and runs all of the store's own queries.

use std::{
    path::Path,
    pin::Pin,
    sync::Arc,
    time::{Duration, Instant},
};

use surrealdb_cnf::ConfigMap;
use surrealdb_core::{
    channel,
    dbs::Session,
    kvs::{Builder, Datastore, QueryRequest},
};
use surrealdb_rpc::QueryStreamItem;
use surrealdb_types::{QueryError, Table, Value, Variables, vars};

use crate::{Error, Result};

/// The stack that a thread needs to run queries.
pub const STACK_BYTES: usize = 16 << 20;

const RETRY_CONFLICTS_FOR: Duration = Duration::from_secs(15);
const SCANNED_BATCHES_AHEAD: usize = 4;

/// An `async fn` is compiled in the crate that awaits it. Calls into the engine return this
/// instead, and are not inlined, so that its huge futures are compiled here and only here.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

#[derive(Clone)]
pub struct Store {
    pub(crate) engine: Arc<Datastore>,
    pub(crate) session: Arc<Session>,
}

impl Store {
    /// Opens the database in `folder`, creating it if need be. Every commit is synced to disk.
    #[inline(never)]
    pub fn open(folder: &Path) -> Pending<'_, Self> {
        Box::pin(async move {
            let store = Self::start(Datastore::builder(), ConfigMap::empty(), folder).await?;
            store.prepare_schema().await?;
            Ok(store)
        })
    }

    pub(crate) async fn start(builder: Builder, config: ConfigMap, folder: &Path) -> Result<Self> {
        // The defaults grow with the machine's memory, but hot reads come from the shop's own view.
        let config = config
            .with_key_value("rocksdb_block_cache_size", (64 << 20).to_string())
            .with_key_value("rocksdb_write_buffer_size", (32 << 20).to_string())
            .with_key_value("rocksdb_max_write_buffer_number", "3");
        let engine = (builder.with_config(config).without_maintenance_tasks())
            .build_with_path(&format!("rocksdb://{}", folder.display()))
            .await
            .map_err(Error::database)?;
        engine.check_version().await.map_err(Error::database)?;
        engine.bootstrap().await.map_err(Error::database)?;
        engine.start_maintenance_tasks();
        let session = Session::owner().with_ns("reelgraph").with_db("store");
        Ok(Self { engine, session: Arc::new(session) })
    }

    #[inline(never)]
    pub fn close(&self) -> Pending<'_, ()> {
        Box::pin(async move { self.engine.shutdown().await.map_err(Error::database) })
    }

    /// Runs one statement, which is one transaction: wrap several in `{ }`.
    pub(crate) async fn run(&self, statement: &str, variables: Variables) -> Result<Value> {
        let started = Instant::now();
        loop {
            match self.attempt(statement, variables.clone()).await {
                Err(Error::Busy) if started.elapsed() < RETRY_CONFLICTS_FOR => {
                    // Longer, uneven pauses keep the losers of a race from meeting again.
                    let pause = started.elapsed().min(Duration::from_millis(200));
                    tokio::time::sleep(pause.mul_f32(rand::random())).await;
                }
                result => return result,
            }
        }
    }

    #[inline(never)]
    fn attempt<'a>(&'a self, statement: &'a str, variables: Variables) -> Pending<'a, Value> {
        Box::pin(async move {
            let replies = self.engine.execute(statement, &self.session, Some(variables)).await;
            // A statement's own error comes inside a successful reply.
            let last = replies.and_then(|replies| {
                replies.into_iter().try_fold(Value::None, |_, reply| reply.result)
            });
            last.map_err(|error| match error.query_details() {
                Some(QueryError::TransactionConflict) => Error::Busy,
                _ => Error::database(error),
            })
        })
    }

    /// Visits every record of a table in the order of its keys. Rows are streamed, because paging
    /// by key reads the whole rest of the table for every page.
    #[inline(never)]
    pub(crate) fn scan<'a>(
        &'a self,
        table: &'a str,
        visit: &'a mut (dyn FnMut(Value) -> Result<()> + Send),
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            let (sender, items) = channel::bounded(SCANNED_BATCHES_AHEAD);
            let request = QueryRequest::new("SELECT * FROM $table", &self.session)
                .with_variables(Some(vars! { table: Table::from(table) }));
            let query = tokio::spawn(
                self.engine.run_streaming(request, sender).map_err(Error::database)?.run,
            );
            while let Ok(item) = items.recv().await {
                match item {
                    QueryStreamItem::Rows { values, .. } => {
                        values.into_iter().try_for_each(&mut *visit)?
                    }
                    QueryStreamItem::Finished { error: None, .. } => {}
                    QueryStreamItem::Finished { error: Some(error), .. } => {
                        return Err(Error::database(error));
                    }
                    QueryStreamItem::Value { .. } => {
                        return Err(Error::database("a scan gave no rows"));
                    }
                }
            }
            query.await.map_err(Error::database)?.map(drop).map_err(Error::database)
        })
    }
}
