//! Runs a large write as many small transactions.

use reelgraph_store::Store;
use tokio::task::JoinSet;

use crate::{Error, Result, jobs::Watch};

/// Records to a transaction. Larger ones gain no speed, and hold more memory.
pub const CHUNK: usize = 2000;
/// A second write runs while the first waits for the disk. More would crowd out shoppers.
const WRITES_AT_ONCE: usize = 2;

pub struct Chunks<'a> {
    step: &'a str,
    done: usize,
    total: usize,
    store: &'a Store,
    watch: Watch<'a>,
    /// Each gives its number of records.
    running: JoinSet<reelgraph_store::Result<usize>>,
}

impl<'a> Chunks<'a> {
    pub fn new(step: &'a str, total: usize, store: &'a Store, watch: Watch<'a>) -> Self {
        Self { step, done: 0, total, store, watch, running: JoinSet::new() }
    }

    pub async fn write<Write>(
        &mut self,
        records: usize,
        write: impl FnOnce(Store) -> Write,
    ) -> Result<()>
    where
        Write: Future<Output = reelgraph_store::Result<()>> + Send + 'static,
    {
        self.wait_until_at_most(WRITES_AT_ONCE - 1).await?;
        let write = write(self.store.clone());
        self.running.spawn(async move { write.await.map(|()| records) });
        Ok(())
    }

    pub async fn finish(mut self) -> Result<()> {
        self.wait_until_at_most(0).await
    }

    async fn wait_until_at_most(&mut self, running: usize) -> Result<()> {
        while self.running.len() > running
            && let Some(written) = self.running.join_next().await
        {
            self.done += written.map_err(Error::fault)??;
            self.watch.step(self.step, self.done, self.total);
        }
        Ok(())
    }
}
