//! The query process.

use std::{io::Write, path::Path};

use reelgraph_store::Sandbox;
use serde::Serialize;

use super::worker::Request;
use crate::{Error, Result};

pub async fn child_main(folder: &Path) -> Result<()> {
    let (sender, mut requests) = tokio::sync::mpsc::unbounded_channel();
    // A query may never yield, so a thread of its own watches for the server to hang up.
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).for_each(|line| _ = sender.send(line));
        _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL);
    });
    let sandbox = Sandbox::open(folder).await;
    while let Some(line) = requests.recv().await {
        let sandbox = match &sandbox {
            Ok(sandbox) => sandbox,
            Err(error) => return reply(Err::<(), _>(error)),
        };
        match serde_json::from_str(&line).map_err(Error::fault)? {
            Request::Position => reply(sandbox.position().await),
            Request::Follow(edits, position) => reply(sandbox.follow(&edits, position).await),
            Request::Ask(query) => reply(sandbox.ask(&query).await),
        }?;
    }
    Ok(())
}

fn reply(outcome: Result<impl Serialize, impl ToString>) -> Result<()> {
    let line =
        serde_json::to_string(&outcome.map_err(|error| error.to_string())).map_err(Error::fault)?;
    writeln!(std::io::stdout(), "{line}").map_err(Error::fault)
}
