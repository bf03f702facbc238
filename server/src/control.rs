//! Hands a job to the server that holds the store, over a socket in the data folder that only the
//! folder's owner can reach. Each side sends lines of JSON, but for a backup, which comes as it is.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use reelgraph_shop::{
    Shop,
    jobs::{Event, Job, Listener},
};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
    sync::mpsc,
    task::JoinSet,
};

const BACKUP: &str = "backup";

#[derive(Serialize, Deserialize)]
enum Answer {
    Progress(Event),
    Finished(Result<String, String>),
}

async fn send(stream: &mut UnixStream, message: &impl Serialize) -> Result<()> {
    Ok(stream.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes()).await?)
}

/// The command line's side.
pub async fn hand_over(
    mut server: UnixStream,
    job: &Job,
    listener: Listener<'_>,
) -> Result<String> {
    send(&mut server, job).await?;
    let mut lines = BufReader::new(server).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        match serde_json::from_str(&line).context("the server is of another release; restart it")? {
            Answer::Progress(event) => listener(event),
            Answer::Finished(outcome) => return outcome.map_err(|cause| anyhow!(cause)),
        }
    }
    bail!("the server stopped before it had finished; run the command again")
}

/// The server writes no file itself, as it may not be allowed to where the caller is.
pub async fn fetch_backup(mut server: UnixStream, file: &std::fs::File) -> Result<()> {
    server.write_all(format!("{BACKUP}\n").as_bytes()).await?;
    let mut file = tokio::fs::File::from_std(file.try_clone()?);
    tokio::io::copy(&mut server, &mut file).await?;
    Ok(file.flush().await?)
}

async fn send_backup(stream: UnixStream, shop: &Shop) -> Result<()> {
    let stream = stream.into_std()?;
    stream.set_nonblocking(false)?;
    Ok(shop.back_up(stream).await.map(drop)?)
}

/// Call this only while holding the store's lock: it replaces what a killed server left.
pub fn listen(socket: &Path) -> Result<UnixListener> {
    _ = std::fs::remove_file(socket);
    UnixListener::bind(socket).context("cannot open the control socket in the data folder")
}

/// The server's side. Dropping this future stops the jobs, which are all safe to run again.
pub async fn serve(listener: UnixListener, shop: Shop) {
    let mut jobs = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => _ = jobs.spawn(answer(stream, shop.clone())),
            Err(error) => {
                tracing::error!("cannot accept a command: {error}");
                tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            }
        }
        while jobs.try_join_next().is_some() {}
    }
}

/// A job runs to its end even if whoever asked for it has gone.
async fn answer(mut stream: UnixStream, shop: Shop) {
    let Ok(Some(line)) = BufReader::new(&mut stream).lines().next_line().await else { return };
    if line == BACKUP {
        return send_backup(stream, &shop)
            .await
            .unwrap_or_else(|error| tracing::error!("{error:#}"));
    }
    let (sender, mut answers) = mpsc::unbounded_channel();
    let work = async move {
        let listener = |event| _ = sender.send(Answer::Progress(event));
        let outcome = perform(&line, &shop, &listener).await;
        _ = sender.send(Answer::Finished(outcome.map_err(|error| format!("{error:#}"))));
    };
    let relay = async move {
        while let Some(answer) = answers.recv().await {
            _ = send(&mut stream, &answer).await;
        }
    };
    tokio::join!(work, relay);
}

async fn perform(request: &str, shop: &Shop, listener: Listener<'_>) -> Result<String> {
    let job =
        serde_json::from_str(request).context("the server is of another release; restart it")?;
    Ok(shop.run_job(job, listener).await?)
}
