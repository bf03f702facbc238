//! Settings, HTTPS, logs, metrics and shedding load.

use std::{fs::File, io::Write, net::TcpStream, process::Command};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Caller, PASSWORD, Server, Workspace, eventually};

#[test]
fn an_option_beats_the_environment_which_beats_the_file() {
    let workspace = Workspace::embedded();
    workspace.write("settings.toml", "data = \"data\"\nlisten = \"127.0.0.1:0\"\ntoken_lifetime = 100\ntrusted-proxy = [\"::1\", \"127.0.0.1\"]\ndemo = false\n");
    workspace.succeed("user add first --config settings.toml");
    for (option, variable, expected) in
        [("", None, 100), ("", Some("200"), 200), (" --token-lifetime 300", Some("200"), 300)]
    {
        let mut command = workspace.command(&format!("serve --config settings.toml{option}"));
        let server =
            Server::start(command.envs(variable.map(|value| ("REELGRAPH_TOKEN_LIFETIME", value))));
        assert_eq!(server.tokens("first")["expires_in"], expected);
    }
    for (text, fault) in [
        ("lisen = \"x\"", "there is no setting named lisen"),
        ("token-lifetime = 0", "token-lifetime is not valid"),
        ("\ndb-password = \"hunter2", "settings.toml, line 2"),
        ("data = \"data\"\ntls-key = \"key.pem\"", "needs both"),
        ("", "name the store's data folder"),
    ] {
        workspace.write("settings.toml", text);
        let error = workspace.run("serve --config settings.toml").unwrap_err();
        assert!(error.contains(fault) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn https_brings_secure_cookies_and_hsts_and_sighup_a_new_certificate() {
    let workspace = Workspace::new();
    let run = |program, arguments: &str| {
        Command::new(program)
            .args(arguments.split(' '))
            .current_dir(workspace.path(""))
            .output()
            .unwrap()
    };
    let issue = || {
        let options = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out chain.pem -subj /CN=store -addext subjectAltName=IP:127.0.0.1";
        assert!(run("openssl", options).status.success());
    };
    issue();
    workspace.succeed("user add --data data first");
    workspace.write("body.json", json!({ "username": "first", "password": PASSWORD }).to_string());
    let server = workspace.serve("--tls-certificate chain.pem --tls-key key.pem");
    let sign_in = || {
        let options = "--silent --include --noproxy * --cacert chain.pem --header content-type:application/json --data @body.json";
        String::from_utf8(
            run("curl", &format!("{options} https://{}/api/v1/session", server.address)).stdout,
        )
        .unwrap()
    };
    let reply = sign_in();
    assert!(
        reply.matches("; Secure").count() == 2 && reply.contains("strict-transport-security"),
        "{reply}"
    );
    assert_eq!(server.visitor().page("/healthz").status, 0);

    issue();
    assert_eq!(sign_in(), "");
    server.process.signal(Signal::HUP);
    eventually(|| sign_in().starts_with("HTTP/1.1 200").then_some(()));
    workspace.fail(
        "serve --data other --tls-certificate key.pem --tls-key key.pem",
        "cannot use key.pem",
    );
}

#[test]
fn logs_and_metrics_follow_requests_and_hold_no_secret() {
    let workspace = Workspace::stocked();
    workspace.succeed("user add --data data owner --admin");
    let mut command =
        workspace.command("serve --data data --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 --log-format json --log reelgraph=debug");
    let mut server = Server::start(command.stderr(File::create(workspace.path("log")).unwrap()));
    let token = server.tokens("owner")["access_token"].clone();
    let owner = server.bearing(&token);
    assert_eq!(
        owner.with("x-request-id", "from-a-proxy").get("/search?q=private").header("x-request-id"),
        "from-a-proxy"
    );
    assert_eq!(owner.get("/films/none").header("x-request-id").len(), 16);
    assert_eq!(owner.page("/metrics").status, 404);
    assert_eq!(owner.page("/readyz").header("strict-transport-security"), "");

    let address =
        server.printed[0].trim_start_matches("Metrics are at http://").trim_end_matches("/metrics");
    let metrics = Caller::to(address).page("/metrics").text;
    let count = "reelgraph_request_seconds_count{method=\"GET\",route=\"/api/v1/films/{id}\",status=\"404\"} 1";
    assert!(metrics.contains(count) && metrics.contains("reelgraph_films 60"), "{metrics}");

    server.process.signal(Signal::TERM);
    assert!(server.process.0.wait().unwrap().success());
    let log = workspace.read("log");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines
            .iter()
            .any(|line| line["span"]["id"] == "from-a-proxy" && line["route"] == "/api/v1/search"),
        "{log}"
    );
    assert!(
        [PASSWORD, token.as_str().unwrap(), "private"].iter().all(|secret| !log.contains(secret))
    );
}

#[test]
fn past_its_limit_the_server_sheds_load_and_then_recovers() {
    let workspace = Workspace::new();
    let server = workspace.serve("--max-requests 2");
    let stall = || {
        let mut connection = TcpStream::connect(&server.address).unwrap();
        let head = "POST /api/v1/auth/refresh HTTP/1.1\r\nhost: store\r\ncontent-type: application/json\r\ncontent-length: 9\r\n\r\n";
        connection.write_all(head.as_bytes()).unwrap();
        connection
    };
    let mut stalled = Vec::new();
    let shed = eventually(|| {
        stalled.push(stall());
        Some(server.visitor().get("/films")).filter(|answer| answer.status != 200)
    });
    assert_eq!(shed.header("retry-after"), "1");
    shed.refused(503);
    assert_eq!(server.visitor().page("/livez").status, 200);
    drop(stalled);
    eventually(|| (server.visitor().get("/films").status == 200).then_some(()));
}

#[test]
fn a_locked_out_admin_recovers_from_the_command_line() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    admin
        .call(
            "PUT",
            "/me/password",
            json!({ "current_password": PASSWORD, "new_password": "soon quite forgotten" }),
        )
        .ok();
    workspace.succeed("user password --data data Owner");
    admin.get("/me").refused(401);
    server.sign_in("owner").get("/admin/dashboard").ok();
    workspace.fail("user password --data data nobody", "is that of no account");
}
