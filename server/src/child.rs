//! Child processes of this same binary.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setpriority_process, setrlimit};
use tokio::process::Command;

/// Pages come first when both want the CPU.
const NICENESS: i32 = 15;
const QUERY_MEMORY: u64 = 2 << 30;

pub fn own_binary() -> io::Result<Command> {
    // On Linux this is the running binary even after an upgrade has replaced its file.
    let binary =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(binary);
    // In a group of its own, it is stopped by its parent and not by the terminal's Ctrl-C.
    command.arg0("reelgraph").process_group(0).env_remove("REELGRAPH_CONFIG");
    Ok(command)
}

pub fn give_way() {
    // This fails only when the process is nicer than that already.
    _ = setpriority_process(None, NICENESS);
}

/// Limits the query process, so that a query can exhaust nothing but that.
pub fn confine() -> io::Result<()> {
    give_way();
    // Threads' stacks count as data too.
    let stacks = std::thread::available_parallelism()?.get() * 4 * reelgraph_shop::STACK_BYTES;
    for (resource, most) in [(Resource::Data, QUERY_MEMORY + stacks as u64), (Resource::Core, 0)] {
        let most = Some(getrlimit(resource).current.map_or(most, |current| current.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}
