//! The `reelgraph` binary.

mod child;
mod cli;
mod commands;
mod control;
mod data_folder;
mod progress;
mod site;
mod trainer;

use std::{io::IsTerminal, process::ExitCode};

use anyhow::Result;
use tracing_subscriber::EnvFilter;

use crate::cli::{Cli, Command, UserCommand};

/// glibc hands each large tensor back to the kernel, which halves training speed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// wgpu logs an error for each graphics API that a machine lacks.
const LOGS: &str = "error,reelgraph=info,wgpu_hal=off";

fn main() -> ExitCode {
    // Without this folder Mesa's drivers print an error while wgpu looks for a GPU.
    #[expect(unsafe_code, reason = "no other thread exists yet to read the environment")]
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| LOGS.into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    logs.with_ansi(std::io::stderr().is_terminal()).init();
    match run(Cli::read().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(options) => block_on(commands::serve(options)),
        Command::Import { store, path } => block_on(commands::import(store.data, path)),
        Command::Train { store, model, training } => {
            block_on(commands::train(store.data, model, training))
        }
        Command::User(UserCommand::Add { store, name, admin }) => {
            block_on(commands::add_user(store.data, name, admin))
        }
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

/// Runs `work` on threads whose stacks are deep enough for the database.
fn block_on(work: impl Future<Output = Result<()>> + Send + 'static) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.enable_all().thread_stack_size(reelgraph_shop::STACK_BYTES).build()?;
    runtime.block_on(runtime.spawn(work))?
}
