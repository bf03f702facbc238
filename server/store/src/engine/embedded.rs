//! SurrealDB in this process, on RocksDB. Every commit is synced to disk.

use std::{path::Path, sync::Arc};

use surrealdb_cnf::ConfigMap;
use surrealdb_core::{
    channel,
    dbs::Session,
    kvs::{Builder, Datastore, QueryRequest},
};
use surrealdb_rpc::{QueryResult, QueryStreamItem};
use surrealdb_types::Variables;

use super::Visit;
use crate::{Error, Result, schema::DATABASE};

pub const NAMESPACE: &str = "reelgraph";
const SCANNED_BATCHES_AHEAD: usize = 4;

pub struct Embedded {
    pub datastore: Arc<Datastore>,
    pub owner: Session,
}

impl Embedded {
    pub async fn for_store(folder: &Path, write_buffer_bytes: usize) -> Result<Self> {
        Self::start(Datastore::builder(), ConfigMap::empty(), folder, write_buffer_bytes).await
    }

    pub async fn start(
        builder: Builder,
        config: ConfigMap,
        folder: &Path,
        write_buffer_bytes: usize,
    ) -> Result<Self> {
        // The defaults grow with the machine's memory, but hot reads come from the shop's own view.
        let config = config
            .with_key_value("rocksdb_block_cache_size", (64 << 20).to_string())
            .with_key_value("rocksdb_write_buffer_size", write_buffer_bytes.to_string())
            .with_key_value("rocksdb_max_write_buffer_number", "3");
        let datastore = (builder.with_config(config).without_maintenance_tasks())
            .build_with_path(&format!("rocksdb://{}", folder.display()))
            .await
            .map_err(Error::database)?;
        datastore.check_version().await.map_err(Error::database)?;
        datastore.bootstrap().await.map_err(Error::database)?;
        datastore.start_maintenance_tasks();
        Ok(Self { datastore, owner: Session::owner().with_ns(NAMESPACE).with_db(DATABASE) })
    }

    pub async fn close(&self) -> Result<()> {
        self.datastore.shutdown().await.map_err(Error::database)
    }

    pub async fn query(&self, statement: &str, variables: Variables) -> Result<Vec<QueryResult>> {
        Ok(self.datastore.execute(statement, &self.owner, Some(variables)).await?)
    }

    pub async fn stream(
        &self,
        statement: &str,
        variables: Variables,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (sender, items) = channel::bounded(SCANNED_BATCHES_AHEAD);
        let request = QueryRequest::new(statement, &self.owner).with_variables(Some(variables));
        let query = tokio::spawn(
            self.datastore.run_streaming(request, sender).map_err(Error::database)?.run,
        );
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
