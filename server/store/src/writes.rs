//! Overlaps the many transactions of a large write.

use tokio::task::JoinSet;

use crate::{Error, Result};

/// A second write runs while the first waits for the disk. More would crowd out shoppers.
const AT_ONCE: usize = 2;

/// Both methods return how many records have been written since the last call.
#[derive(Default)]
pub struct Writes(JoinSet<Result<usize>>);

impl Writes {
    pub async fn start<T>(
        &mut self,
        records: usize,
        write: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<usize> {
        let written = self.wait_until_at_most(AT_ONCE - 1).await?;
        self.0.spawn(async move { write.await.map(|_| records) });
        Ok(written)
    }

    pub async fn finish(&mut self) -> Result<usize> {
        self.wait_until_at_most(0).await
    }

    async fn wait_until_at_most(&mut self, running: usize) -> Result<usize> {
        let mut written = 0;
        while self.0.len() > running
            && let Some(records) = self.0.join_next().await
        {
            written += records.map_err(Error::database)??;
        }
        Ok(written)
    }
}
