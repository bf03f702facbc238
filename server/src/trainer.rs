//! Trains in a child process of this same binary, so that a driver's crash cannot take the store
//! down. A snapshot goes in on its standard input, and lines of JSON come out.

use std::{
    io::{Read, Write},
    process::Stdio,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail};
use reelgraph_models::Plan;
use reelgraph_recommend::{Item, SetAside, Split, best_unseen};
use reelgraph_shop::jobs::Snapshot;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::progress::{Event, Listener};

const LIST_LENGTH: usize = 100;
/// Pages come first when both want the CPU.
const NICENESS: i32 = 10;

/// For each of the snapshot's shoppers, the best films first.
type Lists = Vec<Vec<Item>>;

#[derive(Serialize, Deserialize)]
enum Output {
    Progress(Event),
    Finished(Result<Lists, String>),
}

/// The parent's side. Dropping this future kills the child.
pub async fn run(plan: Plan, snapshot: Snapshot, listener: Listener<'_>) -> Result<Lists> {
    let input = postcard::to_stdvec(&(plan, snapshot))?;
    // On Linux this is the running binary even after an upgrade has replaced its file.
    let binary =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = tokio::process::Command::new(binary);
    command
        .arg0("reelgraph")
        .arg("trainer")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true);
    let mut child = command.spawn().context("cannot start the training process")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    // If the child has died, its exit status says more than a broken pipe would.
    _ = stdin.write_all(&input).await;
    drop((stdin, input));

    let mut lines = BufReader::new(stdout).lines();
    while let Some(line) = lines.next_line().await? {
        match serde_json::from_str(&line) {
            Ok(Output::Progress(event)) => listener(event),
            Ok(Output::Finished(lists)) => return lists.map_err(|cause| anyhow!(cause)),
            // A graphics driver may print too.
            Err(_) => listener(Event::Line(line.chars().take(200).collect())),
        }
    }
    bail!("the training process ended early ({}); the lists are as they were", child.wait().await?)
}

pub fn child_main() -> Result<()> {
    // This fails only when the process is nicer than that already.
    _ = rustix::process::setpriority_process(None, NICENESS);
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let (plan, snapshot) = postcard::from_bytes(&input)?;
    drop(input);
    say(Output::Finished(make_lists(&plan, snapshot).map_err(|error| format!("{error:#}"))));
    Ok(())
}

fn make_lists(plan: &Plan, Snapshot { graph, feedback }: Snapshot) -> Result<Lists> {
    let split = Split::set_aside(&feedback, SetAside::Latest, plan.seed);
    let scorer = reelgraph_models::train(plan, &Arc::new(graph), &split, &mut |progress| {
        say(Output::Progress(progress.into()))
    })?;
    let films: Vec<Item> = (0..feedback.item_count() as Item).collect();
    let mut progress =
        |done| say(Output::Progress(Event::step("Ranking", done, feedback.user_count())));
    let lists = best_unseen(&*scorer, &feedback, &films, LIST_LENGTH, &mut progress)?;
    Ok(lists.iter().map(|list| list.iter().map(|pick| pick.item).collect()).collect())
}

/// With the parent gone there is nobody to train for.
fn say(output: Output) {
    let line = serde_json::to_string(&output).expect("output serialises");
    if writeln!(std::io::stdout(), "{line}").is_err() {
        std::process::exit(1);
    }
}
