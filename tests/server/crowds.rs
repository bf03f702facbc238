//! One visitor against everyone: slow and idle connections, and small files with large effects.

use std::{
    io::Write,
    net::{SocketAddr, TcpStream},
    process::{Command, Stdio},
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;
use socket2::{Domain, Socket, Type};

use crate::{
    fixture::zip_of,
    harness::{Caller, PASSWORD, Server, Workspace, eventually},
};

/// Under the limit on open files that most shells start with.
fn limited(workspace: &Workspace) -> Server {
    let serve = workspace.command("serve --data data --listen 127.0.0.1:0");
    let mut command = Command::new("sh");
    command
        .args(["-c", "ulimit -n 1024; exec \"$@\"", "sh"])
        .arg(serve.get_program())
        .args(serve.get_args());
    Server::start(command.current_dir(workspace.path("")).stdout(Stdio::piped()))
}

#[test]
fn two_thousand_slow_or_idle_connections_hold_nobody_else_up() {
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();
    let workspace = Workspace::embedded().with_stock();
    let server = limited(&workspace);
    let (shopper, address) =
        (server.shopper("first"), server.address.parse::<SocketAddr>().unwrap());
    let slow = "POST /api/v1/auth/refresh HTTP/1.1\r\nhost: store\r\ncontent-type: application/json\r\ncontent-length: 99\r\n\r\n{";
    for (addresses, sent) in [(1, slow), (1, ""), (50, slow)] {
        let connect = |number: usize| {
            let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
            socket
                .bind(&SocketAddr::from(([127, 0, 0, 2 + (number % addresses) as u8], 0)).into())
                .unwrap();
            socket.connect(&address.into()).unwrap();
            let mut connection = TcpStream::from(socket);
            _ = connection.write_all(sent.as_bytes());
            connection
        };
        let _crowd: Vec<_> = (0..2000).map(connect).collect();
        for film in 1..=10 {
            shopper.rate(&format!("ml{film}"), 4.0);
        }
        assert_eq!(["/", "/readyz"].map(|path| server.visitor().page(path).status), [200; 2]);
    }
}

/// An upload that has begun, and goes no further.
fn stall(shopper: &Caller, from: &str) -> TcpStream {
    let mut connection =
        shopper.with("x-forwarded-for", from).begin("POST", "/me/imports", 1 << 20);
    connection.write_all(&[b'\n'; 300_000]).unwrap();
    connection
}

#[test]
fn slow_uploads_from_one_address_leave_room_for_others() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("--trusted-proxy 127.0.0.1");
    let (greedy, other) = (server.shopper("greedy"), server.shopper("other"));
    let _stalled: Vec<_> = (0..20).map(|_| stall(&greedy, "192.0.2.1")).collect();
    other.rate("ml2", 4.0);
    other
        .upload("POST", "/me/imports", "Date,Name,Year,Rating\n2020-01-01,The Trail 1,1941,5\n")
        .ok();
}

#[test]
fn past_its_limit_the_server_sheds_load_and_then_recovers() {
    let workspace = Workspace::new();
    let server = workspace.serve("--max-requests 2 --trusted-proxy 127.0.0.1");
    let (shopper, mut stalled) = (server.shopper("first"), Vec::new());
    let shed = eventually(|| {
        stalled.push(stall(&shopper, &format!("192.0.2.{}", stalled.len())));
        Some(server.visitor().get("/films")).filter(|answer| answer.status != 200)
    });
    assert_eq!(shed.header("retry-after"), "1");
    shed.refused(503);
    assert_eq!(server.visitor().page("/livez").status, 200);
    drop(stalled);
    eventually(|| (server.visitor().get("/films").status == 200).then_some(()));
}

#[test]
fn a_small_file_gets_a_small_reply() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    let send = |file: String| {
        shopper.upload("POST", "/me/imports", zip_of(&[("ratings.csv", file.as_bytes())]))
    };
    let reply =
        send(format!("Name,Year,Rating{}\n{}", "-".repeat(100_000), "Heat,1995,x\n".repeat(50)));
    assert!(reply.bytes.len() < 20_000 && reply.ok()["invalid"][49].is_object());
    let blank = send(format!("Name,Year,Rating\n{}Heat,1995,5\n", "\n".repeat(600_000)));
    assert!(blank.refused(422)["detail"].as_str().unwrap().contains("over 500,000 lines"));
    assert!((0..400).any(|_| shopper.delete("/me/imports/none").status == 429));
}

#[test]
fn an_account_keeps_a_hundred_sessions() {
    let workspace = Workspace::new();
    let server = workspace.serve("--trusted-proxy 127.0.0.1");
    let mut sessions = vec![server.shopper("first")];
    for number in 0..104 {
        let caller = server.visitor().with("x-forwarded-for", &format!("192.0.2.{number}"));
        let tokens =
            caller.post("/auth/token", json!({ "username": "first", "password": PASSWORD })).ok();
        sessions.push(server.bearing(&tokens["access_token"]));
    }
    assert_eq!(sessions.iter().filter(|session| session.get("/me").status == 200).count(), 100);
    sessions[104].get("/me").ok();
}
