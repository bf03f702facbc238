//! Runs a large write as many small transactions.

use reelgraph_store::{Store, Writes};

use crate::{Result, jobs::Watch};

pub struct Chunks<'a> {
    step: &'a str,
    done: usize,
    total: usize,
    store: &'a Store,
    watch: Watch<'a>,
    writes: Writes,
}

impl<'a> Chunks<'a> {
    pub fn new(step: &'a str, total: usize, store: &'a Store, watch: Watch<'a>) -> Self {
        Self { step, done: 0, total, store, watch, writes: Writes::default() }
    }

    pub async fn write<Write>(
        &mut self,
        records: usize,
        write: impl FnOnce(Store) -> Write,
    ) -> Result<()>
    where
        Write: Future<Output = reelgraph_store::Result<()>> + Send + 'static,
    {
        let written = self.writes.start(records, write(self.store.clone())).await?;
        self.report(written);
        Ok(())
    }

    pub async fn finish(mut self) -> Result<()> {
        let written = self.writes.finish().await?;
        self.report(written);
        Ok(())
    }

    fn report(&mut self, written: usize) {
        if written > 0 {
            self.done += written;
            self.watch.step(self.step, self.done, self.total);
        }
    }
}
