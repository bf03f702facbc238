//! Settings, HTTPS, logs and metrics.

use std::{fs::File, process::Command};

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

#[test]
fn under_systemd_the_first_password_stays_out_of_the_journal() {
    let workspace = Workspace::new();
    let server = Server::start(
        workspace.command("serve --data data --listen 127.0.0.1:0").env("JOURNAL_STREAM", "8:1"),
    );
    let password = workspace.read("data/store/first-admin");
    assert!(!server.printed.concat().contains(password.trim()));
    server
        .visitor()
        .post("/auth/token", json!({ "username": "admin", "password": password.trim() }))
        .ok();
}

#[test]
fn an_uploads_name_forges_no_log_line_and_a_kill_leaves_no_upload() {
    let workspace = Workspace::embedded();
    let mut command = workspace.command("serve --data data --listen 127.0.0.1:0");
    let server = Server::start(command.stderr(File::create(workspace.path("log")).unwrap()));
    let admin = server.admin(&workspace);
    admin.upload("POST", "/admin/imports/a%0Aforged.csv", "nothing").ok();
    admin.job_outcome();
    let log = eventually(|| Some(workspace.read("log")).filter(|log| log.contains("forged")));
    assert!(log.lines().all(|line| !line.starts_with("forged")), "{log}");

    let rows: String = (0..20_000).map(|number| format!("f{number},Film {number}\n")).collect();
    admin.upload("POST", "/admin/imports/films.csv", format!("id,title\n{rows}")).ok();
    drop(server);
    let left = || workspace.path("data/store/scratch").read_dir().unwrap().count();
    assert_eq!(left(), 1);
    drop(workspace.serve(""));
    assert_eq!(left(), 0);
}
