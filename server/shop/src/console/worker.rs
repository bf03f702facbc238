//! The server's end of the query process. Each side sends lines of JSON.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use reelgraph_api::{Code, GraphQuery, Problem};
use reelgraph_store::{Answer, Edit};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout},
};

use crate::{Error, Result, Shop, view::View};

const COPY: &str = "console";
const EDITS_PER_WRITE: usize = 2000;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Position,
    /// Edits, and the entry of the log that they bring the copy to, if any.
    Follow(Vec<Edit>, Option<u64>),
    Ask(GraphQuery),
}

#[derive(Default)]
pub struct Worker {
    child: Option<Child>,
    /// Taken out for each exchange, so they are dropped with one that is cut short. The process
    /// ends when they close.
    pipes: Option<(ChildStdin, Lines<BufReader<ChildStdout>>)>,
    /// `None` until this server has made the copy, as an earlier one's may be of other data.
    used_at: Option<Instant>,
}

impl Worker {
    /// Brings the copy to where `view` is.
    pub async fn catch_up(&mut self, shop: &Shop, view: &View) -> Result<()> {
        if self.used_at.is_some() && self.follow_log(shop, view.last_change).await.unwrap_or(false)
        {
            return Ok(());
        }
        self.stop().await;
        let folder = &shop.0.settings.private_folder.join(COPY);
        if folder.exists() {
            tokio::fs::remove_dir_all(folder).await.map_err(Error::fault)?;
        }
        self.start(shop).await?;
        let mut edits = view.catalogue.as_edits().peekable();
        while edits.peek().is_some() {
            self.exchange::<()>(&Request::Follow(
                edits.by_ref().take(EDITS_PER_WRITE).collect(),
                None,
            ))
            .await?;
        }
        self.exchange(&Request::Follow(Vec::new(), Some(view.last_change))).await
    }

    /// False if the copy must be made anew.
    async fn follow_log(&mut self, shop: &Shop, last_change: u64) -> Result<bool> {
        if self.pipes.is_none()
            || self.child.as_mut().is_some_and(|child| !matches!(child.try_wait(), Ok(None)))
        {
            self.start(shop).await?;
        }
        let Some(position) = self.exchange::<Option<u64>>(&Request::Position).await? else {
            return Ok(false);
        };
        for number in position + 1..=last_change {
            let Some(edits) = shop.store().edits(number).await? else { return Ok(false) };
            self.exchange::<()>(&Request::Follow(edits, Some(number))).await?;
        }
        Ok(true)
    }

    pub async fn ask(&mut self, query: &GraphQuery, timeout: Duration) -> Result<Answer> {
        let request = Request::Ask(query.clone());
        let stopped =
            match tokio::time::timeout(timeout, self.exchange::<Result<Answer, Problem>>(&request))
                .await
            {
                Ok(Ok(answer)) => return Ok(answer?),
                Ok(Err(fault)) if self.pipes.is_some() => return Err(fault),
                Ok(Err(_)) => {
                    "The query was stopped, as it needed too much memory or nested too deeply."
                        .to_owned()
                }
                Err(_) => format!("The query was stopped after {} seconds.", timeout.as_secs()),
            };
        self.stop().await;
        Err(Error::refused(Code::QueryStopped, &stopped))
    }

    pub fn rest_after(&mut self, idle: Duration) {
        if self.used_at.is_some_and(|used| used.elapsed() > idle) {
            (self.pipes, self.child) = (None, None);
        }
    }

    async fn start(&mut self, shop: &Shop) -> Result<()> {
        // The last process must have let go of the copy's lock.
        self.stop().await;
        let settings = &shop.0.settings;
        let mut command = (settings.own_binary)().map_err(Error::fault)?;
        command.arg("console").arg(settings.private_folder.join(COPY)).env_clear();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        let child = self.child.insert(command.spawn().map_err(Error::fault)?);
        self.pipes = child
            .stdin
            .take()
            .zip(child.stdout.take().map(|output| BufReader::new(output).lines()));
        Ok(())
    }

    async fn stop(&mut self) {
        self.pipes = None;
        if let Some(child) = &mut self.child {
            _ = child.kill().await;
        }
    }

    async fn exchange<Reply: DeserializeOwned>(&mut self, request: &Request) -> Result<Reply> {
        let ended = || Error::fault("the query process ended early");
        let (mut input, mut output) = self.pipes.take().ok_or_else(ended)?;
        self.used_at = Some(Instant::now());
        let line = serde_json::to_string(request).map_err(Error::fault)? + "\n";
        input.write_all(line.as_bytes()).await.map_err(|_| ended())?;
        let line = output.next_line().await.ok().flatten().ok_or_else(ended)?;
        self.pipes = Some((input, output));
        match serde_json::from_str::<Result<Reply, String>>(&line) {
            Ok(reply) => reply.map_err(Error::Fault),
            Err(_) => {
                Err(Error::refused(Code::BadQuery, "The result is nested too deeply to show."))
            }
        }
    }
}
