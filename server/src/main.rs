//! The `reelgraph` binary.

// `cargo install` reads no `.cargo/config.toml`, so its views keep their deeply nested types.
#![recursion_limit = "512"]

mod child;
mod cli;
mod commands;
mod connections;
mod control;
mod data_folder;
mod listening;
mod place;
mod progress;
mod site;
mod trainer;

use std::{io::IsTerminal, process::ExitCode, time::Duration};

use anyhow::{Context, Result};
use reelgraph_api::FetchOrder;
use tracing_subscriber::EnvFilter;

use crate::cli::{Cli, Command, LogFormat};

/// glibc hands each large tensor back to the kernel, which halves training speed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// wgpu logs an error for each graphics API that a machine lacks, and the database one when it
/// closes before a compaction has ended.
const LOGS: &str = "error,reelgraph=info,wgpu_hal=off,surrealdb_kvs_rocksdb=off";

const UNLESS_SET: [(&str, &str); 2] = [
    // Without this folder Mesa's drivers print an error while wgpu looks for a GPU.
    ("XDG_RUNTIME_DIR", "/nonexistent"),
    // The database plans queries by way of errors. With `RUST_BACKTRACE` set, each would trace the stack.
    ("RUST_LIB_BACKTRACE", "0"),
];

fn main() -> ExitCode {
    for (name, value) in UNLESS_SET {
        #[expect(unsafe_code, reason = "no other thread exists yet to read the environment")]
        if std::env::var_os(name).is_none() {
            unsafe { std::env::set_var(name, value) };
        }
    }
    match Cli::read().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn start_logging(cli: &Cli) -> Result<()> {
    let filter = EnvFilter::try_new(cli.log.as_deref().unwrap_or(LOGS))
        .context("the log filter is not valid")?;
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match cli.log_format {
        LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    Ok(())
}

fn run(cli: Cli) -> Result<()> {
    start_logging(&cli)?;
    if std::process::id() == 1 && !matches!(cli.command, Command::Serve(_) | Command::Worker { .. })
    {
        end_on_signals()?;
    }
    match cli.command {
        Command::Serve(options) => block_on(commands::serve(options)),
        Command::Worker { store, ticking } => block_on(commands::work(store, ticking)),
        Command::Import(import) => block_on(commands::import(import)),
        Command::Fetch { data_set, dry_run, store, services } => {
            block_on(commands::fetch(store, services, FetchOrder { data_set, dry_run }))
        }
        Command::Enrich { dry_run, store, services } => {
            block_on(commands::enrich(store, services, dry_run))
        }
        Command::Export { folder, format, store } => {
            block_on(commands::export(store, folder, format))
        }
        Command::Train { store, model, force, training } => {
            block_on(commands::train(store, model, force, training))
        }
        Command::User(command) => block_on(commands::user(command)),
        Command::Backup { file, store } => block_on(commands::back_up(store, file)),
        Command::Restore { file, store } => block_on(commands::restore(store, file)),
        Command::Rank(options) => commands::rank(options),
        Command::Score(options) => commands::score(options),
        Command::Evaluate(options) => commands::evaluate(options),
        Command::Trainer => trainer::child_main(),
        Command::Console { folder } => {
            child::confine()?;
            block_on(async move { Ok(reelgraph_shop::console::child_main(&folder).await?) })
        }
    }
}

/// A container's first process ignores every signal that it does not listen for.
fn end_on_signals() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let stop = runtime.block_on(async { commands::stop_signal() })?;
    std::thread::spawn(move || {
        runtime.block_on(stop);
        eprintln!("error: stopped by a signal; run the command again to complete it");
        std::process::exit(1);
    });
    Ok(())
}

/// Runs `work` on threads whose stacks are deep enough for the database.
fn block_on(work: impl Future<Output = Result<()>> + Send + 'static) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().thread_stack_size(reelgraph_shop::STACK_BYTES).build()?;
    let outcome = runtime.block_on(runtime.spawn(work));
    // A cancelled job may have left a thread waiting on a file or a service.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome?
}
