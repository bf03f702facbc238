//! Threads that give way to those that answer requests.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

use crate::{Error, Result, STACK_BYTES};

/// One scans a table while the other takes in its rows.
const THREADS: usize = 2;
#[cfg(target_os = "linux")]
const NICEST: i32 = 19;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(THREADS).thread_stack_size(STACK_BYTES).enable_all();
    // Elsewhere a niceness belongs to the whole process.
    #[cfg(target_os = "linux")]
    builder.on_thread_start(|| _ = rustix::process::setpriority_process(None, NICEST));
    builder.build().expect("threads can be started")
});

/// Also whatever `work` spawns. It must hold nothing that a request waits for.
pub async fn in_background<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    RUNTIME.spawn(work).await.map_err(Error::fault)?
}
