//! Editing films and the graph by form, and undoing that.

use serde_json::{Value, json};

use crate::harness::{Answer, Caller, Workspace, column, race};

pub fn edit(admin: &Caller, edit: Value) -> Answer {
    admin.post("/admin/graph/edits", edit)
}

pub fn undo(admin: &Caller, change: &Value) -> Answer {
    admin.post(&format!("/admin/changes/{change}/undo"), Value::Null)
}

pub fn node(admin: &Caller, name: &str) -> Value {
    admin.get(&format!("/admin/graph/nodes?q={}", name.replace(' ', "+"))).ok()[0]["id"].take()
}

/// Every film as its form has it, and the graph's counts.
pub fn catalogue(admin: &Caller) -> Value {
    let films = admin
        .list("/admin/films?limit=100", "/id")
        .into_iter()
        .map(|id| admin.get(&format!("/admin/films/{id}")).ok());
    json!([films.collect::<Vec<_>>(), admin.get("/admin/graph/schema").ok()])
}

fn revise(admin: &Caller, id: &str, change: impl Fn(&mut Value)) -> Answer {
    let mut form = admin.get(&format!("/admin/films/{id}")).ok();
    change(&mut form["film"]);
    admin.call("PUT", &format!("/admin/films/{id}"), form)
}

#[test]
fn every_kind_of_edit_shows_at_once_lasts_and_can_be_undone() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let original = catalogue(&admin);
    let [first, second, extra] =
        ["Director 1", "Director 2", "An Extra"].map(|name| node(&admin, name));
    let edge =
        |film, relation, node: &Value| json!({ "film": film, "relation": relation, "node": node });
    edit(&admin, json!({ "action": "add_relation", "name": "Filmed in", "kind": "city" })).ok();
    let city = edit(&admin, json!({ "action": "add_node", "kind": "city", "name": " Durango " }))
        .ok()["vertex"]["id"]
        .take();
    for change in [
        json!({ "action": "add_edge", "edge": edge("ml2", "filmed_in", &city) }),
        json!({ "action": "rename_node", "id": second, "name": "Renamed Maker" }),
        json!({ "action": "change_edge", "edge": edge("ml3", "director", &first), "to": edge("ml3", "director", &second) }),
        json!({ "action": "delete_edge", "edge": edge("ml4", "director", &first) }),
        json!({ "action": "merge_nodes", "id": extra, "into": first }),
        json!({ "action": "delete_node", "id": node(&admin, "Mexico") }),
        json!({ "action": "delete_node", "id": "ml5" }),
    ] {
        edit(&admin, change).ok();
    }
    revise(&admin, "ml6", |film| film["title"] = json!("Sundown")).ok();
    assert_eq!(admin.list("/search?q=sundown", "/id"), ["ml6"]);
    assert_eq!(admin.get("/search?q=renamed+maker").ok()["people"][0]["film_count"], 6);
    assert!(admin.page("/films/ml2").text.contains("Durango"));
    admin.get("/films/ml5").refused(404);

    let edited = catalogue(&admin);
    drop(server);
    let server = workspace.serve("");
    let admin = server.sign_in("owner");
    assert_eq!(catalogue(&admin), edited, "what is stored is what was shown");
    assert_eq!(admin.list("/admin/changes?limit=10", "/by"), ["owner"; 10]);
    assert!(
        undo(&admin, &json!(2)).refused(409)["detail"].as_str().unwrap().contains("still need")
    );
    (2..=11).rev().for_each(|change| _ = undo(&admin, &json!(change)).ok());
    assert_eq!(catalogue(&admin), original);
    assert!(
        admin.get("/films/ml5").ok()["rating_count"].as_u64() > Some(0),
        "its ratings come back"
    );
    undo(&admin, &json!(11)).refused(409);
    undo(&admin, &json!(1)).refused(409);
    drop(server);
    assert_eq!(catalogue(&workspace.serve("").sign_in("owner")), original);
}

#[test]
fn an_edit_that_would_break_the_graph_is_refused() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let (original, director, genre) =
        (catalogue(&admin), node(&admin, "Director 1"), node(&admin, "Western"));
    for (change, status) in [
        (
            json!({ "action": "add_edge", "edge": { "film": "ml1", "relation": "director", "node": director } }),
            409,
        ),
        (
            json!({ "action": "add_edge", "edge": { "film": "ml1", "relation": "director", "node": genre } }),
            422,
        ),
        (json!({ "action": "merge_nodes", "id": director, "into": genre }), 422),
        (json!({ "action": "merge_nodes", "id": "ml1", "into": "ml2" }), 422),
        (json!({ "action": "add_node", "kind": "_account", "name": "x" }), 422),
        (json!({ "action": "add_relation", "name": "_login", "kind": "person" }), 422),
        (json!({ "action": "add_relation", "name": "person", "kind": "city" }), 422),
        (json!({ "action": "rename_node", "id": director, "name": " " }), 422),
    ] {
        edit(&admin, change).refused(status);
    }
    for (field, value) in [
        ("watch_url", json!("javascript:alert(1)")),
        ("price_cents", json!(-1)),
        ("year", json!(19)),
    ] {
        assert_eq!(
            revise(&admin, "ml1", |film| film[field] = value.clone()).refused(422)["field"],
            field
        );
    }
    revise(&admin, "ml1", |film| film["credits"][0]["node"] = json!("nobody")).refused(409);
    assert_eq!(catalogue(&admin), original);
}

#[test]
fn of_admins_who_edit_one_film_at_once_all_but_one_get_a_conflict() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let form = admin.get("/admin/films/ml1").ok();
    let statuses = race(6, |racer| {
        let mut form = form.clone();
        form["film"]["price_cents"] = json!(racer);
        admin.call("PUT", "/admin/films/ml1", form).status
    });
    assert_eq!(statuses.iter().filter(|&&status| status == 409).count(), 5);
    assert_eq!(
        admin.get("/films/ml1").ok()["price_cents"],
        statuses.iter().position(|&status| status == 200).unwrap()
    );
}

#[test]
fn a_search_that_matches_everything_follows_ratings_and_edits() {
    let workspace = Workspace::new();
    let films: String = (0..600).map(|film| format!("f{film:03},Reel {film:03}\n")).collect();
    workspace.write("films/films.csv", format!("id,title\n{films}"));
    workspace.succeed("import --data data films");
    let server = workspace.serve("");
    let (admin, shopper) = (server.admin(&workspace), server.shopper("first"));
    let found = || {
        let films = shopper.get("/search?q=ree").ok();
        json!([films["items"][0]["id"], films["total"]])
    };
    assert_eq!([found(), found()], [json!(["f000", 600]), json!(["f000", 600])]);
    shopper.rate("f321", 5.0);
    assert_eq!(found(), json!(["f321", 600]));
    revise(&admin, "f321", |film| film["withdrawn"] = json!(true)).ok();
    assert_eq!(found(), json!(["f000", 599]));
}

#[test]
fn a_withdrawn_film_leaves_every_list_and_its_buyers_keep_it() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (admin, buyer, other) =
        (server.admin(&workspace), server.shopper("buyer"), server.shopper("other"));
    let purchase = json!({ "film_id": "ml2", "price_cents": 200 });
    admin.post("/admin/accounts/buyer/credit", json!({ "cents": 200 })).ok();
    buyer.post("/me/orders", purchase.clone()).ok();
    revise(&admin, "ml2", |film| film["withdrawn"] = json!(true)).ok();
    for path in [
        "/home",
        "/films?limit=100",
        "/films?limit=100&sort=title",
        "/search?q=trail&limit=100",
        "/films/ml3",
        "/me/recommendations?limit=100",
        "/me/starters?limit=100",
    ] {
        assert!(!other.get(path).ok().to_string().contains("\"ml2\""), "{path}");
    }
    assert_eq!(other.post("/me/orders", purchase).refused(409)["code"], "withdrawn");
    assert_eq!(admin.get("/admin/accounts/other/films/ml2").ok()["verdict"], "withdrawn");
    assert!(
        buyer.list("/me/library", "/id") == ["ml2"]
            && buyer.get("/me/films/ml2").ok()["watch_url"].is_string()
    );
}

#[test]
fn a_picture_is_checked_shrunk_and_can_be_undone() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let upload = |file: Vec<u8>| admin.upload("PUT", "/admin/films/ml1/poster", file);
    let (before, photo) =
        (admin.get("/films/ml1").ok()["poster_url"].take(), crate::fixture::png(700, 100));
    for (file, status, cause) in [
        (b"<svg onload='alert(1)'/>".to_vec(), 422, "not a JPEG, PNG or WebP"),
        (photo[..photo.len() / 2].to_vec(), 422, "damaged"),
        (crate::fixture::png_claiming(30_000, 30_000), 422, "50 million pixels"),
        (vec![0; 10 << 20], 413, "under 10 MB"),
    ] {
        let detail = upload(file).refused(status)["detail"].take();
        assert!(detail.as_str().unwrap().contains(cause), "{detail}");
    }
    let served = admin.page(upload(photo).ok()["poster_url"].as_str().unwrap());
    assert_eq!(image::load_from_memory(&served.bytes).map(|image| image.width()).unwrap(), 600);
    undo(&admin, &json!(2)).ok();
    assert_eq!(admin.get("/films/ml1").ok()["poster_url"], before);
    assert_eq!(admin.page(before.as_str().unwrap()).header("content-type"), "image/png");
}

#[test]
fn the_graph_can_be_walked() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let western = format!("/admin/graph/nodes/{}", node(&admin, "western").as_str().unwrap());
    assert_eq!(
        admin.get(&western).ok()["relations"],
        json!([{ "name": "has_genre", "count": 30 }])
    );
    let page = admin.get(&format!("{western}/neighbours?relation=has_genre&limit=20")).ok();
    assert_eq!((&page["total"], page["links"].as_array().unwrap().len()), (&json!(30), 20));
    let path = |to, hub| {
        column(
            &admin.get(&format!("/admin/graph/path?from=ml1&to={to}&hub_edges={hub}")).ok()["vertices"],
            "/name",
        )
    };
    assert_eq!(path("ml2", 10), ["The Trail 1", "Director 1", "The Trail 2"]);
    assert_eq!((path("ml9", 10).len(), path("ml9", 30).len()), (0, 3));
    let hops = admin.get("/admin/accounts/films.1/ripples").ok()["hops"].take();
    let all_films =
        |hop: &Value| column(&hop["vertices"], "/kind").iter().all(|kind| kind == "film");
    assert_eq!(
        hops.as_array().unwrap().iter().map(all_films).collect::<Vec<_>>(),
        [true, false, true]
    );
}

#[test]
fn importing_again_leaves_admins_edits_standing() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let edge = json!({ "film": "ml4", "relation": "director", "node": node(&admin, "Director 1") });
    edit(&admin, json!({ "action": "delete_edge", "edge": edge })).ok();
    edit(&admin, json!({ "action": "delete_node", "id": node(&admin, "Mexico") })).ok();
    edit(&admin, json!({ "action": "delete_node", "id": "ml5" })).ok();
    revise(&admin, "ml6", |film| (film["title"], film["year"]) = (json!("Sundown"), Value::Null))
        .ok();
    let edited = catalogue(&admin);
    assert!(workspace.succeed("import --data data films").contains("Nothing was changed"));
    assert_eq!(catalogue(&admin), edited);
}
