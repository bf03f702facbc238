//! Shoppers' lists, their reasons, and the controls on them.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::harness::{Caller, Server, Workspace, column};

pub fn top(shopper: &Caller, length: usize, pointer: &str) -> Vec<String> {
    shopper.list(&format!("/me/recommendations?limit={length}"), pointer)
}

pub fn trained() -> (Workspace, Server) {
    let workspace = Workspace::stocked();
    workspace
        .succeed("train --data data --device cpu --force --set default.fallback=false --set default.epochs=8 --set ripplenet.epochs=4");
    let server = workspace.serve("");
    (workspace, server)
}

pub fn fan_of(server: &Server, name: &str, films: &[&str]) -> Caller {
    let shopper = server.shopper(name);
    films.iter().for_each(|film| shopper.rate(film, 5.0));
    shopper
}

#[test]
fn a_rating_wish_or_purchase_changes_the_very_next_page() {
    let (workspace, server) = trained();
    let [rider, dancer, buyer] = ["rider", "dancer", "buyer"].map(|name| server.shopper(name));
    assert_eq!(top(&rider, 10, "/reason/source"), ["popular"; 10]);
    rider.rate("ml1", 5.0);
    dancer.put("/me/wishlist/ml31");
    server.admin(&workspace).post("/admin/accounts/buyer/credit", json!({ "cents": 500 })).ok();
    buyer.post("/me/orders", json!({ "film_id": "ml40", "price_cents": 500 })).ok();
    for (shopper, genre, own) in
        [(&rider, "Western", "ml1"), (&dancer, "Musical", "ml31"), (&buyer, "Musical", "ml40")]
    {
        assert_eq!(top(shopper, 6, "/film/genres/0"), [genre; 6]);
        assert_eq!(top(shopper, 6, "/reason/liked/id"), [own; 6]);
        assert!(!top(shopper, 100, "/film/id").contains(&own.to_owned()));
    }
    let home = rider.get("/home").ok();
    assert!(column(&home["ripples"], "/reason/source").iter().all(|source| source == "ripple"));
    let rows =
        home["rows"].as_array().unwrap().iter().filter(|row| row["theme"]["kind"] != "top_rated");
    let shown: Vec<_> = rows
        .flat_map(|row| column(&row["films"], "/id"))
        .chain(column(&home["for_you"], "/film/id"))
        .chain(column(&home["ripples"], "/film/id"))
        .collect();
    assert!(shown.len() > 40 && shown.len() == shown.iter().collect::<HashSet<_>>().len());
}

#[test]
fn a_live_list_equals_the_one_that_training_stored() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    // Stored lists are for a later visit, so these shoppers have been away since 2020.
    let back_from_long_ago = |name| {
        let (shopper, history) =
            (server.shopper(name), "Date,Name,Year,Rating\n2020-01-01,The Trail 7,1947,5\n");
        shopper.upload("POST", "/me/imports", history).ok();
        shopper
    };
    let (admin, stored) = (server.admin(&workspace), back_from_long_ago("stored"));
    fan_of(&server, "present", &["ml7"]);
    workspace.succeed("train --data data --device cpu --model default --force --set epochs=3 --set fallback=false");
    back_from_long_ago("live");
    assert_eq!(admin.get("/admin/accounts/present").ok()["live"], true, "their visit is under way");
    let [stored_view, live_view] =
        ["stored", "live"].map(|name| admin.get(&format!("/admin/accounts/{name}")).ok());
    assert_eq!((&stored_view["live"], &live_view["live"]), (&json!(false), &json!(true)));
    assert_eq!(stored_view["picks"], live_view["picks"]);
    stored.rate("ml8", 4.0);
    assert_eq!(admin.get("/admin/accounts/stored").ok()["live"], true);
}

#[test]
fn pages_neither_repeat_nor_skip_while_the_shopper_rates() {
    let (_workspace, server) = trained();
    let rider = fan_of(&server, "rider", &["ml1"]);
    let mut expected = top(&rider, 100, "/film/id");
    let mut page = rider.get("/me/recommendations?limit=10").ok();
    for film in [expected.remove(55), expected.remove(50)] {
        rider.rate(&film, 5.0);
    }
    let mut seen = column(&page["items"], "/film/id");
    while let Some(next) = page["next"].as_str() {
        page = rider.get(&format!("/me/recommendations?limit=10&cursor={next}")).ok();
        seen.extend(column(&page["items"], "/film/id"));
    }
    assert_eq!(seen, expected);
    assert_ne!(top(&rider, 100, "/film/id"), expected, "a first page starts the list anew");
}

#[test]
fn a_shopper_can_dismiss_set_aside_and_tune() {
    let (_workspace, server) = trained();
    let shopper = fan_of(&server, "shopper", &["ml1"]);
    let before = top(&shopper, 100, "/film/id");
    shopper.put(&format!("/me/dismissed/{}", before[0]));
    assert_eq!(top(&shopper, 100, "/film/id"), before[1..]);
    assert!(!shopper.get("/home").text.contains(&format!("\"{}\"", before[0])));
    assert_eq!(shopper.list("/me/dismissed", "/id"), before[..1]);
    shopper.call("DELETE", &format!("/me/dismissed/{}", before[0]), Value::Null).ok();
    assert_eq!(top(&shopper, 100, "/film/id"), before);

    shopper.rate("ml31", 5.0);
    shopper.put("/me/ignored/ml1");
    assert_eq!(top(&shopper, 6, "/reason/liked/id"), ["ml31"; 6]);
    assert!(!top(&shopper, 100, "/film/id").contains(&"ml1".to_owned()));

    let fame = [-2, 0, 2].map(|discovery| {
        shopper.call("PUT", "/me/tuning", json!({ "discovery": discovery })).ok();
        top(&shopper, 15, "/film/rating_count")
            .iter()
            .map(|count| count.parse::<u32>().unwrap())
            .sum::<u32>()
    });
    assert!(fame.is_sorted_by(|more, less| more >= less) && fame[0] > fame[2], "{fame:?}");
    shopper.call("PUT", "/me/tuning", json!({ "discovery": 3 })).refused(422);
}

#[test]
fn a_new_film_reaches_its_directors_fans_and_a_franchise_does_not_fill_the_page() {
    let (workspace, server) = trained();
    let (admin, fan, other) = (
        server.admin(&workspace),
        fan_of(&server, "fan", &["ml7"]),
        fan_of(&server, "other", &["ml31"]),
    );
    let credits = json!([{ "relation": "director", "name": "Director 2" }]);
    let added = admin
        .post("/admin/films", json!({ "title": "Fresh", "price_cents": 1, "credits": credits }))
        .ok();
    let reason = "Not rated yet. You liked The Trail 7, also directed by Director 2".to_owned();
    assert!(top(&fan, 12, "/reason/text").contains(&reason));
    assert!(!other.get("/me/recommendations").text.contains(added["id"].as_str().unwrap()));

    let series = admin.post(
        "/admin/graph/edits",
        json!({ "action": "add_relation", "name": "has_series", "kind": "series" }),
    );
    series.ok();
    let saga = admin
        .post(
            "/admin/graph/edits",
            json!({ "action": "add_node", "kind": "series", "name": "Saga" }),
        )
        .ok();
    let sequels = top(&other, 6, "/film/id");
    for film in &sequels {
        let edge = json!({ "film": film, "relation": "has_series", "node": saga["vertex"]["id"] });
        admin.post("/admin/graph/edits", json!({ "action": "add_edge", "edge": edge })).ok();
    }
    assert_eq!(top(&other, 12, "/film/id").iter().filter(|film| sequels.contains(film)).count(), 2);
}

#[test]
fn the_demo_is_stocked_and_trained_once_and_tells_tastes_apart() {
    let workspace = Workspace::new();
    assert!(workspace.serve("--demo").interrupt());
    let server = workspace.serve("--demo");
    assert_eq!(
        column(&server.admin(&workspace).get("/admin/training").ok()["runs"], "/model"),
        ["ripplenet", "default"]
    );
    assert!(server.visitor().get("/films").ok()["total"].as_u64() >= Some(400));
    for (name, titles, genre) in [
        ("pixar", ["toy+story", "finding+nemo", "monsters+inc"], "Animation"),
        ("crime", ["the+godfather", "goodfellas", "chinatown"], "Crime"),
    ] {
        let shopper = server.shopper(name);
        assert_eq!(shopper.get("/me").ok()["credit_cents"], 5000);
        titles.iter().for_each(|title| {
            shopper.rate(&shopper.list(&format!("/search?q={title}"), "/id")[0], 5.0)
        });
        let genres = top(&shopper, 10, "/film/genres");
        assert!(
            genres.iter().filter(|genres| genres.contains(genre)).count() >= 7,
            "{name}: {genres:?}"
        );
    }
}
