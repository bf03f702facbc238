//! What an admin's edit keeps from imports, and what an edit may not take from others.

use serde_json::{Value, json};

use crate::harness::{Caller, Workspace, column};

fn set_price(admin: &Caller, film: &str, cents: u32) {
    let mut form = admin.get(&format!("/admin/films/{film}")).ok();
    form["film"]["price_cents"] = json!(cents);
    admin.call("PUT", &format!("/admin/films/{film}"), form).ok();
}

fn undo_last(admin: &Caller) -> crate::harness::Answer {
    admin.post(
        &format!("/admin/changes/{}/undo", admin.list("/admin/changes", "/number")[0]),
        Value::Null,
    )
}

#[test]
fn an_edit_holds_until_it_is_undone_or_released_and_the_report_names_it() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let import = |dollars: u32| {
        workspace.write("prices.csv", format!("movieId,title,price\n1,The Trail 1,{dollars}\n"));
        (
            workspace.succeed("import --data data prices.csv"),
            admin.get("/films/ml1").ok()["price_cents"].take(),
        )
    };
    set_price(&admin, "ml1", 900);
    undo_last(&admin).ok();
    assert_eq!(import(3).1, 300);
    set_price(&admin, "ml1", 200);
    let (report, price) = import(4);
    assert!(
        price == 200
            && report.contains("the price of The Trail 1")
            && !report.contains("all of this already"),
        "{report}"
    );

    assert_eq!(column(&admin.get("/admin/films/ml1").ok()["overrides"], "/key"), ["price_cents"]);
    assert_eq!(admin.delete("/admin/films/ml1/overrides/price_cents").ok()["overrides"], json!([]));
    undo_last(&admin).ok();
    assert_eq!(import(4).1, 200);
    admin.delete("/admin/films/ml1/overrides/price_cents").ok();
    assert_eq!(import(4).1, 400);
}

#[test]
fn an_edge_that_was_added_and_undone_can_be_imported_and_a_removed_one_once_released() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let director = |film| {
        let credits = admin.get(&format!("/admin/films/{film}")).ok()["film"]["credits"].take();
        let directors =
            credits.as_array().unwrap().iter().filter(|credit| credit["relation"] == "director");
        Vec::from_iter(directors.map(|credit| credit["node"].clone()))
    };
    let edge = json!({ "film": "ml1", "relation": "director", "node": director("ml60")[0] });
    admin.post("/admin/graph/edits", json!({ "action": "add_edge", "edge": edge })).ok();
    undo_last(&admin).ok();
    workspace.write("facts.csv", "movie_id,relation,name\n1,director,Director 12\n");
    let import = || (workspace.succeed("import --data data facts.csv"), director("ml1").len());
    assert_eq!(import().1, 2);

    admin.post("/admin/graph/edits", json!({ "action": "delete_edge", "edge": edge })).ok();
    let (report, directors) = import();
    assert!(
        directors == 1 && report.contains("Director 12 as director of The Trail 1"),
        "{report}"
    );
    let key = column(&admin.get("/admin/films/ml1").ok()["overrides"], "/key").remove(0);
    admin.delete(&format!("/admin/films/ml1/overrides/{key}")).ok();
    assert_eq!(import().1, 2);
}

#[test]
fn an_edit_that_changes_nothing_names_no_change() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    set_price(&admin, "ml2", 900);
    let rename = json!({ "action": "rename_node", "id": "ml1", "name": "The Trail 1" });
    assert_eq!(admin.post("/admin/graph/edits", rename).ok()["change"], Value::Null);
}

#[test]
fn a_film_cannot_be_taken_from_its_owners() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let shopper = server.customer(&admin, "first");
    let film =
        admin.post("/admin/films", json!({ "title": "Held", "price_cents": 1 })).ok()["id"].take();
    let film = film.as_str().unwrap();
    shopper.buy(film);
    let by_console =
        admin.post("/admin/graph/edits", json!({ "action": "delete_node", "id": film }));
    for refusal in [admin.delete(&format!("/admin/films/{film}")), undo_last(&admin), by_console] {
        assert!(refusal.refused(409)["detail"].as_str().unwrap().contains("withdraw it"));
    }
    assert_eq!(shopper.list("/me/library", "/id"), [film]);
    admin.delete("/admin/accounts/first").ok();
    admin.delete(&format!("/admin/films/{film}")).ok();
}

#[test]
fn real_data_is_not_mixed_with_the_demo() {
    let workspace = Workspace::new();
    assert!(workspace.serve("--demo").interrupt());
    workspace.write("films.csv", "id,title\nown,Our Own Film\n");
    workspace.fail("import --data data films.csv", "Use a new data folder");
}
