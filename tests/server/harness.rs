//! Runs the binary, and calls a running server.

use std::{
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

use crate::fixture;

pub const PASSWORD: &str = "lantern over the harbour";

/// A scratch folder in which commands run, with the store in `data`.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the fixture's files in `films`, imported.
    pub fn stocked() -> Self {
        let workspace = Self::new();
        fixture::write_films(&workspace);
        workspace.succeed("import --data data films");
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reelgraph"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Standard output if the command succeeds, and standard error if not. `PASSWORD` is its input.
    pub fn run(&self, line: &str) -> Result<String, String> {
        let mut child = self.command(line).spawn().unwrap();
        // Most commands never read it, and may have ended.
        _ = writeln!(child.stdin.take().unwrap(), "{PASSWORD}");
        let output = child.wait_with_output().unwrap();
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
        let line = format!("serve --data data --listen 127.0.0.1:0 {options}");
        let mut process = self
            .command(line.trim())
            .env("RUST_LOG", "reelgraph=error")
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap();
        let mut printed = Vec::new();
        for line in BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap) {
            if let Some(address) = line.strip_prefix("Reelgraph is serving at http://") {
                return Server { process, address: address.to_owned(), printed };
            }
            printed.push(line);
        }
        panic!("the server ended with {}", process.wait().unwrap());
    }
}

/// Dropping it kills the server with no warning.
pub struct Server {
    process: Child,
    pub address: String,
    /// What it printed before its address.
    pub printed: Vec<String>,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Server {
    pub fn visitor(&self) -> Caller {
        Caller { address: self.address.clone(), headers: Vec::new() }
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

    /// As a crash or the kernel would end them.
    pub fn kill_children(&self) {
        let listed =
            Command::new("pgrep").args(["-P", &self.process.id().to_string()]).output().unwrap();
        for child in String::from_utf8(listed.stdout).unwrap().lines() {
            kill_process(Pid::from_raw(child.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
        }
    }

    /// Stops it as Ctrl-C does, and returns whether it ended well.
    pub fn interrupt(mut self) -> bool {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        self.process.wait().unwrap().success()
    }
}

#[derive(Clone)]
pub struct Caller {
    address: String,
    headers: Vec<(String, String)>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
}

impl Caller {
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut caller = self.clone();
        caller.headers.push((name.to_owned(), value.to_owned()));
        caller
    }

    /// `path` starts at the site's root.
    pub fn send(&self, method: &str, path: &str, body: Option<String>) -> Answer {
        self.exchange(method, path, body.map(|json| ("application/json", json.into_bytes())))
    }

    pub fn upload(&self, method: &str, path: &str, file: impl Into<Vec<u8>>) -> Answer {
        self.exchange(
            method,
            &format!("/api/v1{path}"),
            Some(("application/octet-stream", file.into())),
        )
    }

    fn exchange(&self, method: &str, path: &str, body: Option<(&str, Vec<u8>)>) -> Answer {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.build().new_agent();
        let mut request =
            Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let response = match body {
            Some((media_type, body)) => {
                agent.run(request.header("content-type", media_type).body(body).unwrap())
            }
            None => agent.run(request.body(()).unwrap()),
        };
        let (parts, mut body) = response.unwrap().into_parts();
        let bytes = body.with_config().read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Answer { status: parts.status.as_u16(), headers: parts.headers, text, bytes }
    }

    pub fn page(&self, path: &str) -> Answer {
        self.send("GET", path, None)
    }

    pub fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        self.send(method, &format!("/api/v1{path}"), (!body.is_null()).then(|| body.to_string()))
    }

    pub fn get(&self, path: &str) -> Answer {
        self.call("GET", path, Value::Null)
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.call("POST", path, body)
    }

    #[track_caller]
    pub fn rate(&self, film: &str, stars: f64) {
        self.call("PUT", &format!("/me/ratings/{film}"), json!({ "stars": stars })).ok();
    }

    /// The value at `pointer` in each item of a list, as text.
    #[track_caller]
    pub fn list(&self, path: &str, pointer: &str) -> Vec<String> {
        column(&self.get(path).ok()["items"], pointer)
    }
}

#[track_caller]
pub fn column(items: &Value, pointer: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(|item| text(item.pointer(pointer).unwrap())).collect()
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        if self.text.is_empty() { Value::Null } else { serde_json::from_str(&self.text).unwrap() }
    }

    /// Asserts that this is a problem of that status, and returns it.
    #[track_caller]
    pub fn refused(self, status: u16) -> Value {
        assert_eq!(
            (self.status, self.header("content-type")),
            (status, "application/problem+json"),
            "{}",
            self.text
        );
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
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
