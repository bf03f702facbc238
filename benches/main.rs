//! Times each feature through the command line, the API and a browser, and prints a table for each
//! store. `docs/performance.md` says how to run it.

#![allow(dead_code, unused_imports, reason = "the tests use more of their harness than this does")]

#[path = "../tests/server/caller.rs"]
mod caller;
#[path = "../tests/server/fixture.rs"]
mod fixture;
#[path = "../tests/server/harness.rs"]
mod harness;

mod api;
mod generated;
mod load;

use std::{
    fmt::Display,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use clap::Parser;

use self::harness::{Process, Server, Workspace};

#[derive(Parser)]
struct Options {
    /// `demo`, `tenth`, `large`, or a folder to import
    #[arg(default_value = "demo")]
    stores: Vec<String>,
    /// Parts to leave out
    #[arg(long, value_delimiter = ',', value_parser = ["files", "console", "browser", "evaluate"])]
    without: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn row(what: &str, figure: impl Display) {
    println!("| {what} | {figure} |");
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// Runs a command, and reports its time and the most memory that it held.
fn command(workspace: &Workspace, what: &str, line: &str) {
    let (mut process, started) = (
        Process(
            workspace.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        ),
        Instant::now(),
    );
    let mut most: f64 = 0.0;
    while process.0.try_wait().unwrap().is_none() {
        most = most.max(process.megabytes_with_children());
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(process.0.wait().unwrap().success(), "{line} failed");
    row(what, format!("{:.1?}, {most:.0} MB", started.elapsed()));
}

fn serve(workspace: &Workspace) -> Server {
    workspace.serve("--token-lifetime 86400 --tick 86400 --query-timeout 600")
}

fn measure(store: &str, wanted: impl Fn(&str) -> bool) {
    println!("\n| {store} | |\n| --- | --- |");
    let workspace = Workspace::new();
    let folder = match store {
        "demo" => {
            drop(workspace.node("demo", "--demo"));
            workspace.succeed("export --data demo films");
            workspace.path("films")
        }
        "tenth" | "large" => generated::write(&workspace, if store == "large" { 10 } else { 1 }),
        // Cargo runs a benchmark in its package's folder.
        path => std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path),
    };
    std::os::unix::fs::symlink(folder, workspace.path("source")).unwrap();
    command(&workspace, "`import`", "import --data data source");
    let server = serve(&workspace);
    let people = api::People::sign_up(&server, &workspace);
    assert!(server.interrupt());
    command(
        &workspace,
        "`train --model default`",
        "train --data data --model default --device cpu --force",
    );

    let (server, took) = timed(|| serve(&workspace));
    row("`serve`, until it answers", format!("{took:.1?}"));
    let people = people.at(&server);
    people.first_lists();
    people.reads();
    row("memory after those reads", format!("{:.0} MB", server.process.megabytes()));
    people.downloads();
    if wanted("browser") {
        let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/browser");
        let mut browser = Command::new("npm");
        browser
            .args(["--silent", "--prefix", tests, "run", "timing"])
            .env("REELGRAPH_URL", format!("http://{}", server.address));
        let output = browser.output().expect("npm is installed; scripts/test does that");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter(|line| line.starts_with('|'))
            .for_each(|line| println!("{line}"));
    }
    people.writes(&workspace);
    people.administration(wanted("console"));
    people.reads_while_training();
    drop(server);

    if wanted("files") {
        command(&workspace, "`import` again", "import --data data source");
        command(&workspace, "`export`", "export --data data exported --format recbole");
        command(&workspace, "`backup`", "backup --data data backup");
        command(&workspace, "`restore`", "restore --data restored backup");
        if wanted("evaluate") {
            let line = "evaluate exported --protocol ctr --model ripplenet --seeds 1 --device cpu";
            command(&workspace, "`evaluate`, RippleNet on `ctr`", line);
        }
    }
}

fn main() {
    let options = Options::parse();
    for store in &options.stores {
        measure(store, |part| !options.without.iter().any(|left_out| left_out == part));
    }
}
