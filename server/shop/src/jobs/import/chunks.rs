//! Runs a large write as many small transactions.

use std::collections::VecDeque;

use crate::{Error, Result, jobs::OnProgress};

/// Records to a transaction. Larger ones gain no speed, and hold more memory.
pub const CHUNK: usize = 2000;
/// A second write runs while the first waits for the disk. More would crowd out shoppers.
const WRITES_AT_ONCE: usize = 2;

/// Each of `writes` comes with its number of records, and `total` is their sum.
pub async fn write_all<Write>(
    step: &str,
    total: usize,
    writes: impl Iterator<Item = (usize, Write)>,
    progress: OnProgress<'_>,
) -> Result<()>
where
    Write: Future<Output = reelgraph_store::Result<()>> + Send + 'static,
{
    let mut started = writes.map(|(records, write)| (records, tokio::spawn(write)));
    let mut running: VecDeque<_> = started.by_ref().take(WRITES_AT_ONCE).collect();
    let mut done = 0;
    while let Some((records, task)) = running.pop_front() {
        task.await.map_err(Error::fault)??;
        running.extend(started.next());
        done += records;
        progress(step, done, total);
    }
    Ok(())
}
