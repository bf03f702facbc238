//! Runs the binary.
//!
//! With `REELGRAPH_TEST_DB` set, each store is a namespace of that SurrealDB server, and is served by
//! two web nodes and a worker. `REELGRAPH_BINARY` names another build to run.

use std::{
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

pub use crate::caller::{Answer, Caller, column};
use crate::fixture;

pub const PASSWORD: &str = "lantern over the harbour";

/// A scratch folder in which commands run, with the store in `data`.
pub struct Workspace {
    folder: TempDir,
    /// A SurrealDB server, whose root user has `PASSWORD`.
    pub database: Option<String>,
}

impl Workspace {
    pub fn new() -> Self {
        Self { database: std::env::var("REELGRAPH_TEST_DB").ok(), ..Self::embedded() }
    }

    /// For a test of the data folder itself.
    pub fn embedded() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), database: None }
    }

    /// With the fixture's files in `films`, imported.
    pub fn stocked() -> Self {
        Self::new().with_stock()
    }

    pub fn with_stock(self) -> Self {
        fixture::write_films(&self);
        self.succeed("import --data data films");
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(
            std::env::var("REELGRAPH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_reelgraph").into()),
        );
        command.args(line.split(' ')).current_dir(self.folder.path()).env_clear();
        if let Some(database) = &self.database {
            // A store is known by its data folder, or a second node's by the first's.
            let store =
                line.split(' ').skip_while(|&word| word != "--data").nth(1).unwrap_or("data");
            let name =
                format!("{}{}", self.folder.path().display(), store.trim_end_matches("-node"));
            command.envs([
                ("REELGRAPH_DB", &**database),
                ("REELGRAPH_DB_USER", "root"),
                ("REELGRAPH_DB_PASSWORD", PASSWORD),
            ]);
            command.env(
                "REELGRAPH_DB_NAMESPACE",
                format!("t{}", reelgraph_import::ids::digest(name, 20)),
            );
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Standard output if the command succeeds, and standard error if not. `PASSWORD` is its input.
    pub fn run(&self, line: &str) -> Result<String, String> {
        let mut child = self.command(line).spawn().unwrap();
        // Most commands never read it, and may have ended.
        _ = writeln!(child.stdin.take().unwrap(), "{PASSWORD}");
        let output = child.wait_with_output().unwrap();
        if self.database.is_some() {
            // Web nodes hear of what a command did a moment later.
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        self.run(line).unwrap()
    }

    #[track_caller]
    pub fn fail(&self, line: &str, expected: &str) {
        let error = self.run(line).unwrap_err();
        assert!(error.contains(expected) && !error.contains("panicked"), "{line}: {error}");
    }

    pub fn serve(&self, options: &str) -> Server {
        let tick = options.split(' ').skip_while(|&word| word != "--tick").nth(1).unwrap_or("60");
        // The last node to start prints the one-time password that works.
        let company = self
            .database
            .iter()
            .flat_map(|_| [self.node("data-node", "").process, self.worker(tick)])
            .collect();
        Server { company, ..self.node("data", options) }
    }

    pub fn worker(&self, tick: &str) -> Process {
        Process(
            self.command(&format!("worker --tick {tick}")).stderr(Stdio::null()).spawn().unwrap(),
        )
    }

    /// One server, and nothing beside it.
    pub fn node(&self, folder: &str, options: &str) -> Server {
        let mut command =
            self.command(format!("serve --data {folder} --listen 127.0.0.1:0 {options}").trim());
        Server::start(command.env("RUST_LOG", "reelgraph=error").stderr(Stdio::inherit()))
    }
}

/// Dropping it kills it with no warning.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Process {
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    /// What it holds in memory, on Linux.
    pub fn megabytes(&self) -> f64 {
        megabytes(&self.0.id().to_string())
    }

    pub fn megabytes_with_children(&self) -> f64 {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id()))
            .into_iter()
            .flatten()
            .flatten();
        let children: String = threads
            .flat_map(|thread| std::fs::read_to_string(thread.path().join("children")))
            .collect();
        self.megabytes() + children.split_whitespace().map(megabytes).sum::<f64>()
    }
}

fn megabytes(process: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim_end_matches("kB").trim().parse().ok());
    kilobytes.unwrap_or(0.0) / 1024.0
}

pub struct Server {
    pub process: Process,
    company: Vec<Process>,
    pub address: String,
    /// What it printed before its address.
    pub printed: Vec<String>,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let (mut process, mut printed) = (Process(command.spawn().unwrap()), Vec::new());
        for line in BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
            if let Some((_, address)) =
                line.strip_prefix("Reelgraph is serving at ").and_then(|url| url.split_once("://"))
            {
                return Self { process, company: Vec::new(), address: address.to_owned(), printed };
            }
            printed.push(line);
        }
        panic!("the server ended with {}", process.0.wait().unwrap());
    }

    pub fn visitor(&self) -> Caller {
        Caller::to(&self.address)
    }

    pub fn tokens(&self, username: &str) -> Value {
        self.visitor()
            .post("/auth/token", json!({ "username": username, "password": PASSWORD }))
            .ok()
    }

    pub fn bearing(&self, token: &Value) -> Caller {
        self.visitor().with("authorization", &format!("Bearer {}", token.as_str().unwrap()))
    }

    pub fn sign_in(&self, username: &str) -> Caller {
        self.bearing(&self.tokens(username)["access_token"])
    }

    pub fn shopper(&self, username: &str) -> Caller {
        self.visitor()
            .post("/auth/register", json!({ "username": username, "password": PASSWORD }))
            .ok();
        self.sign_in(username)
    }

    pub fn admin(&self, workspace: &Workspace) -> Caller {
        workspace.succeed("user add --data data owner --admin");
        self.sign_in("owner")
    }

    /// A shopper with $100.
    pub fn customer(&self, admin: &Caller, username: &str) -> Caller {
        let shopper = self.shopper(username);
        admin.post(&format!("/admin/accounts/{username}/credit"), json!({ "cents": 10_000 })).ok();
        shopper
    }

    /// As a crash or the kernel would end them.
    pub fn kill_children(&self) {
        let parents: Vec<_> = self
            .company
            .iter()
            .chain([&self.process])
            .map(|parent| parent.0.id().to_string())
            .collect();
        let listed = Command::new("pgrep").args(["-P", &parents.join(",")]).output().unwrap();
        for child in String::from_utf8(listed.stdout).unwrap().lines() {
            kill_process(Pid::from_raw(child.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
        }
    }

    /// Stops it as Ctrl-C does, and returns whether it ended well.
    pub fn interrupt(mut self) -> bool {
        self.process.signal(Signal::INT);
        self.process.0.wait().unwrap().success()
    }
}

/// Waits for something that happens in the background.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
    (0..6000).find_map(|_| look().or_else(|| (pause(), None).1)).expect("it never happened")
}

/// Runs `call` on that many threads, all let go at once.
pub fn race<T: Send>(count: usize, call: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, call) = (&std::sync::Barrier::new(count), &call);
    std::thread::scope(|scope| {
        let racers: Vec<_> =
            (0..count).map(|racer| scope.spawn(move || (start.wait(), call(racer)).1)).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    })
}
