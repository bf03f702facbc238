//! Two web nodes and workers on a SurrealDB server. `scripts/test-cluster` builds one and runs these.

use std::{
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
    sync::atomic::Ordering,
    thread::sleep,
    time::Duration,
};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{
    harness::{PASSWORD, Process, Server, Workspace, eventually, race},
    traffic::Traffic,
};

/// How soon a change must reach every node.
const SPREAD: Duration = Duration::from_secs(2);

struct Cluster {
    nodes: [Server; 2],
    database: Process,
    address: String,
    workspace: Workspace,
}

fn start_database(workspace: &Workspace, address: &str) -> Process {
    let mut command = Command::new(std::env::var("REELGRAPH_TEST_SURREAL").unwrap());
    command.args(["start", "--bind", address, "--user", "root", "--pass", PASSWORD]);
    command
        .arg(format!("rocksdb://{}", workspace.path("surreal").display()))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let process = Process(command.spawn().unwrap());
    eventually(|| TcpStream::connect(address).ok());
    process
}

impl Cluster {
    fn start() -> Self {
        let (mut workspace, address) = (
            Workspace::embedded(),
            TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string(),
        );
        let database = start_database(&workspace, &address);
        // The store starts embedded, and moves by a backup.
        workspace = workspace.with_stock();
        workspace.succeed("user add --data data owner --admin");
        workspace.succeed("backup --data data moving");
        workspace.database = Some(format!("ws://{address}"));
        workspace.fail("backup moving", "there is no store there");
        workspace.succeed("restore moving");
        Self {
            nodes: ["data", "data-node"].map(|folder| workspace.node(folder, "")),
            database,
            address,
            workspace,
        }
    }

    fn on_both(&self, path: &str) -> Value {
        let [one, other] = self.nodes.each_ref().map(|node| node.visitor().get(path).ok());
        assert_eq!(one, other, "{path}");
        one
    }
}

#[test]
#[ignore = "it needs a SurrealDB server's binary"]
fn what_is_done_on_one_node_shows_on_the_other() {
    let cluster = Cluster::start();
    let [one, other] = &cluster.nodes;
    let (admin, shopper) = (one.sign_in("owner"), one.shopper("first"));
    admin.post("/admin/accounts/first/credit", json!({ "cents": 1000 })).ok();
    let purchase = json!({ "film_id": "ml2", "price_cents": 200 });
    let statuses = race(8, |racer| {
        shopper.at(&cluster.nodes[racer % 2].address).post("/me/orders", purchase.clone()).status
    });
    assert_eq!(
        [201, 200].map(|wanted| statuses.iter().filter(|&&status| status == wanted).count()),
        [1, 7]
    );
    assert_eq!(shopper.at(&other.address).get("/me").ok()["credit_cents"], 800);

    let elsewhere = shopper.at(&other.address);
    let first_pick = elsewhere.list("/me/recommendations", "/film/id").remove(0);
    shopper.rate(&first_pick, 0.5);
    assert!(!elsewhere.list("/me/recommendations", "/film/id").contains(&first_pick));

    let query = json!({ "language": "surrealql", "query": "UPDATE film:ml3 SET title = 'Queried'", "write": true });
    let preview = admin.post("/admin/graph/query", query).ok()["preview"]["id"].clone();
    admin
        .at(&other.address)
        .post(&format!("/admin/graph/previews/{}/commit", preview.as_str().unwrap()), Value::Null)
        .ok();
    admin
        .post(
            "/admin/graph/edits",
            json!({ "action": "rename_node", "id": "ml4", "name": "Renamed" }),
        )
        .ok();
    sleep(SPREAD);
    assert_eq!(
        ["ml3", "ml4"].map(|id| cluster.on_both(&format!("/films/{id}"))["title"].clone()),
        ["Queried", "Renamed"]
    );
    assert_eq!(cluster.on_both(&format!("/films/{first_pick}"))["histogram"][0], 1);

    admin.post("/admin/training", json!({ "model": "ease", "device": "cpu" })).ok();
    assert_eq!(
        admin.at(&other.address).get("/admin/training").ok()["activity"]["step"],
        "Waiting for a worker"
    );
    let _worker = cluster.workspace.worker("60");
    assert!(admin.job_outcome().starts_with("Published"));
    sleep(SPREAD);
    assert_eq!(elsewhere.list("/me/recommendations", "/reason/source")[0], "shoppers");

    shopper.call("DELETE", "/session", Value::Null).ok();
    elsewhere.get("/me").refused(401);

    cluster.workspace.succeed("backup back");
    let home = Workspace::embedded();
    home.succeed(&format!("restore --data data {}", cluster.workspace.path("back").display()));
    assert_eq!(
        home.serve("").visitor().get("/films?limit=100").ok(),
        cluster.on_both("/films?limit=100")
    );
}

#[test]
#[ignore = "it needs a SurrealDB server's binary"]
fn killing_a_node_a_worker_or_the_database_loses_nothing() {
    let mut cluster = Cluster::start();
    let admin = cluster.nodes[0].sign_in("owner");
    let (traffic, addresses) = (
        Traffic::new(&cluster.nodes[0], &admin, "first"),
        cluster.nodes.each_ref().map(|node| node.address.clone()),
    );
    let addresses = addresses.each_ref().map(String::as_str);
    let some_writes = || {
        let before = traffic.acknowledged.load(Ordering::Relaxed);
        eventually(|| (traffic.acknowledged.load(Ordering::Relaxed) > before + 50).then_some(()));
    };

    traffic.during(&addresses, 1, || {
        let dying = cluster.workspace.worker("600");
        admin.post("/admin/training", json!({ "model": "ripplenet", "device": "cpu", "settings": ["epochs=40", "patience=40"] })).ok();
        eventually(|| (admin.get("/admin/training").ok()["runs"][0]["state"] == "running").then_some(()));
        drop(dying);
        let _others = ["600"; 2].map(|tick| cluster.workspace.worker(tick));
        assert!(admin.job_outcome().starts_with("Published"));
        assert_eq!(crate::harness::column(&admin.get("/admin/training").ok()["runs"], "/state"), ["trained", "failed"]);

        for _ in 0..3 {
            some_writes();
            cluster.database.signal(Signal::KILL);
            cluster.database.0.wait().unwrap();
            for node in &cluster.nodes {
                eventually(|| (node.visitor().page("/readyz").status == 503).then_some(()));
                admin.at(&node.address).get("/me").refused(503);
                assert_eq!(node.visitor().page("/livez").status, 200);
            }
            cluster.database = start_database(&cluster.workspace, &cluster.address);
        }
        some_writes();
    });
    sleep(SPREAD);
    let totals = cluster.on_both("/films?limit=100");
    cluster.nodes[1] = cluster.workspace.node("data-node-node", "");
    assert_eq!(
        cluster.on_both("/films?limit=100"),
        totals,
        "the running totals are those that a fresh count gives"
    );

    let addresses = cluster.nodes.each_ref().map(|node| node.address.as_str());
    traffic.during(&addresses, 2, || {
        some_writes();
        cluster.nodes[0].process.signal(Signal::KILL);
        some_writes();
    });
    sleep(SPREAD);
    traffic.check(addresses[1]);
    println!("{:?} writes were acknowledged", traffic.acknowledged);
}
