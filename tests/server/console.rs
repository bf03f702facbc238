//! Typed queries, and their confinement.

use std::{io::ErrorKind, net::TcpListener};

use serde_json::{Value, json};

use crate::{
    editing::{catalogue, edit, node, undo},
    harness::{Answer, Caller, Workspace, column, eventually},
};

fn ask(admin: &Caller, language: &str, query: &str, write: bool) -> Answer {
    admin
        .post("/admin/graph/query", json!({ "language": language, "query": query, "write": write }))
}

fn commit(admin: &Caller, result: &Value) -> Answer {
    admin.post(
        &format!("/admin/graph/previews/{}/commit", result["preview"]["id"].as_str().unwrap()),
        Value::Null,
    )
}

const DIRECTOR: &str =
    "MATCH (f:film {title: 'The Trail 3'})-[:director]->(p:person) RETURN p.name AS name";

#[test]
fn both_languages_read_and_follow_every_change() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let found =
        ask(&admin, "gql", "MATCH (f:film)-[:director]->(p:person) RETURN f, p", false).ok();
    let counts = [&found["rows"], &found["graph"]["vertices"], &found["graph"]["links"]]
        .map(|list| list.as_array().unwrap().len());
    assert_eq!(counts, [60, 72, 61]);
    assert_eq!(
        ask(&admin, "surrealql", "SELECT VALUE title FROM film:ml2", false).ok()["rows"],
        json!(["The Trail 2"])
    );
    let cut = ask(&admin, "gql", "MATCH (a:film), (b:film) RETURN a.title, b.title", false).ok();
    assert_eq!((cut["rows"].as_array().unwrap().len(), &cut["total_rows"]), (1000, &json!(3600)));
    for (language, query) in
        [("gql", "MATCH (f:film)\nRETRUN f"), ("surrealql", "SELECT *\nFORM film")]
    {
        let detail = ask(&admin, language, query, false).refused(422)["detail"].take();
        assert!(detail.as_str().unwrap().contains("--> [2:1]"), "{detail}");
    }

    edit(
        &admin,
        json!({ "action": "rename_node", "id": node(&admin, "Director 1"), "name": "Renamed" }),
    )
    .ok();
    assert_eq!(ask(&admin, "gql", DIRECTOR, false).ok()["rows"], json!([{ "name": "Renamed" }]));
    workspace.write("more/movies.csv", "movieId,title\n900,Imported Later\n");
    workspace.succeed("import --data data more");
    assert_eq!(
        ask(&admin, "surrealql", "film:ml900.title", false).ok()["rows"],
        json!(["Imported Later"])
    );

    admin
        .post(
            "/admin/graph/queries",
            json!({ "name": "Who?", "language": "gql", "query": DIRECTOR }),
        )
        .ok();
    let notebook = admin.get("/admin/graph/queries").ok();
    assert_eq!(
        (&notebook["saved"][0]["name"], &notebook["history"][1]["query"]),
        (&json!("Who?"), &json!(DIRECTOR))
    );
}

#[test]
fn a_write_is_refused_or_previewed_and_then_committed_and_undone() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let original = catalogue(&admin);
    for (language, query, actions) in [
        (
            "gql",
            "MATCH (f:film {title: 'The Trail 3'})-[d:director]->(:person), (p:person {name: 'Director 2'}) DELETE d INSERT (f)-[:director]->(p)",
            &["added", "removed"][..],
        ),
        ("gql", "MATCH (p:person {name: 'An Extra'}) DETACH DELETE p", &["removed"; 2]),
        (
            "gql",
            "INSERT (:film {title: 'New', price_cents: 5})-[:actor]->(:person {name: 'Debut'})",
            &["added"; 3],
        ),
        (
            "surrealql",
            "UPDATE film:ml1, film:ml2 SET price_cents += 1; UPDATE film:ml2 SET price_cents -= 1",
            &["changed"],
        ),
        ("surrealql", "SELECT * FROM (DELETE film:ml9 RETURN BEFORE)", &["removed"; 4]),
    ] {
        assert!(
            ask(&admin, language, query, false).refused(403)["detail"]
                .as_str()
                .unwrap()
                .contains("writing is off")
        );
        let result = ask(&admin, language, query, true).ok();
        let mut found = column(&result["preview"]["edits"]["shown"], "/action");
        found.sort();
        assert_eq!(found, actions, "{query}");
        assert_eq!(catalogue(&admin), original, "a preview changes nothing");
        let change = commit(&admin, &result).ok()["change"].take();
        assert_ne!(catalogue(&admin), original);
        commit(&admin, &result).refused(409);
        undo(&admin, &change).ok();
        assert_eq!(catalogue(&admin), original);
    }
    assert_eq!(ask(&admin, "gql", DIRECTOR, false).ok()["rows"], json!([{ "name": "Director 1" }]));
}

#[test]
fn each_way_out_is_closed() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (admin, listener) = (server.admin(&workspace), TcpListener::bind("127.0.0.1:0").unwrap());
    listener.set_nonblocking(true).unwrap();
    workspace.write("secret.txt", "lantern\tharbour\n");
    let (original, file, address) =
        (catalogue(&admin), workspace.path("secret.txt"), listener.local_addr().unwrap());
    let private = ["_login", "_account", "_session", "_order", "_rating", "_gift_code"]
        .map(|table| format!("SELECT * FROM {table}"));
    let others = [
        &format!("http::get('http://{address}/')"),
        &format!("DEFINE ANALYZER a FILTERS mapper({file:?}); search::analyze('a', 'lantern')"),
        &format!("file::get(f{file:?})"),
        "DEFINE BUCKET b BACKEND 'file:/tmp'",
        "RETURN function() { return 1 }",
        "INFO FOR ROOT",
        "INFO FOR DB",
        "USE NS other DB other; SELECT * FROM film",
        "OPTION IMPORT; UPDATE film SET price_cents = 0",
        "BEGIN; UPDATE film SET price_cents = 0; COMMIT",
        "REMOVE TABLE film",
        "REMOVE EVENT journal ON film",
        "DEFINE TABLE mine",
        "DEFINE FIELD title ON film VALUE 'x'",
        "DEFINE USER me ON ROOT PASSWORD 'x' ROLES OWNER",
        "LIVE SELECT * FROM film",
        "CREATE mine:1",
        // These would break the catalogue's own rules.
        "UPDATE film:ml1 SET price_cents = -1",
        "UPDATE film:ml1 SET title = NONE",
        "UPDATE film:ml1 SET colour = 'red'",
        "UPDATE film:ml1 SET watch_url = 'javascript:alert(1)'",
        "CREATE person:ml1 SET name = 'Clash'",
        "CREATE person:`a/b` SET name = 'Path'",
        "RELATE film:ml1->director->film:ml2",
        "RELATE film:ml1->director->person:nobody",
        "RELATE film:ml2->director->(film:ml2->director->person)",
    ];
    for query in private.iter().map(String::as_str).chain(others) {
        let answer = ask(&admin, "surrealql", query, true);
        assert!((400..500).contains(&answer.status), "{query}: {}", answer.text);
    }
    ask(&admin, "gql", "MATCH (a:_login) RETURN a", true).refused(422);
    assert_eq!(
        ask(&admin, "surrealql", "[_setting:signing_key.*, (SELECT * FROM _setting)]", false).ok()
            ["rows"],
        json!([null, []])
    );
    let hidden = ask(
        &admin,
        "surrealql",
        "UPDATE film:ml1 SET year = 1999; DELETE _journal; DELETE _relation",
        true,
    )
    .ok();
    assert_eq!(hidden["preview"]["edits"]["total"], 1);
    commit(&admin, &ask(&admin, "surrealql", "UPDATE film:ml1 SET poster = 'made-up'", true).ok())
        .refused(422);

    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(catalogue(&admin), original);
    assert_eq!(
        ask(&admin, "surrealql", "count(SELECT * FROM film WHERE price_cents > 0)", false).ok()["rows"],
        json!([60])
    );
}

const NESTED_CLOSURES: &str =
    "LET $n = <array> 0..2000; $n.map(|$a| $n.map(|$b| $n.map(|$c| $c).len()).len())";

#[test]
fn a_runaway_query_is_cut_off_while_pages_answer_and_the_next_query_works() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("--query-timeout 2");
    let admin = server.admin(&workspace);
    for (language, query) in [
        ("gql", "MATCH (a:film), (b:film), (c:film), (d:film), (e:film) RETURN a, b, c, d, e"),
        ("surrealql", NESTED_CLOSURES),
        ("surrealql", "(<array> 0..64).fold('x', |$text, $step| $text + $text).len()"),
        ("surrealql", &format!("film:ml1{}", "->has_genre->genre<-has_genre<-film".repeat(8))),
    ] {
        std::thread::scope(|scope| {
            let runaway = scope.spawn(|| ask(&admin, language, query, false));
            while !runaway.is_finished() {
                server.visitor().get("/films/ml1").ok();
            }
            runaway.join().unwrap().refused(422);
        });
        assert_eq!(ask(&admin, "gql", DIRECTOR, false).ok()["total_rows"], 1, "after {query}");
    }
}

#[test]
fn a_query_can_be_cancelled() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("--query-timeout 600");
    let admin = server.admin(&workspace);
    ask(&admin, "gql", DIRECTOR, false).ok();
    std::thread::scope(|scope| {
        let runaway = scope.spawn(|| ask(&admin, "surrealql", NESTED_CLOSURES, false));
        eventually(|| {
            std::thread::sleep(std::time::Duration::from_millis(300));
            admin.call("DELETE", "/admin/graph/query", Value::Null).ok();
            runaway.is_finished().then_some(())
        });
        assert_eq!(runaway.join().unwrap().refused(422)["detail"], "The query was cancelled.");
    });
    ask(&admin, "gql", DIRECTOR, false).ok();
}
