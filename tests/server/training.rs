//! A model's life in the store.

use serde_json::{Value, json};

use crate::{
    fixture,
    harness::{Caller, Workspace, column, eventually},
    recommendations::{fan_of, top, trained},
};

fn state(admin: &Caller) -> Value {
    admin.get("/admin/training").ok()
}

pub fn finished(admin: &Caller) -> Value {
    eventually(|| Some(state(admin)).filter(|state| state["activity"].is_null()))
}

/// Starts a run that would go on for hours, and waits until it has a curve to show.
fn start_endless(admin: &Caller) {
    let order = json!({ "model": "ripplenet", "device": "cpu", "settings": ["epochs=9999", "patience=9999"] });
    admin.post("/admin/training", order).ok();
    eventually(|| {
        state(admin)["runs"]
            .get(0)
            .filter(|run| run["state"] == "running" && run["curve"][0].is_object())
            .map(drop)
    });
}

#[test]
fn an_empty_store_and_one_shopper_are_normal_states() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    assert!(workspace.succeed("train --data data").contains("nothing to learn from yet"));
    let admin = server.admin(&workspace);
    assert_eq!(admin.get("/me/recommendations").ok()["total"], 0);
    let [liked, other] = ["One", "Two"]
        .map(|title| admin.post("/admin/films", json!({ "title": title, "price_cents": 1 })).ok());
    admin.rate(liked["id"].as_str().unwrap(), 5.0);
    let said = workspace
        .succeed("train --data data --device cpu --set default.epochs=2 --set ripplenet.epochs=2");
    assert!(
        said.contains("default was not published")
            && said.contains("Published 1 lists from ripplenet"),
        "{said}"
    );
    assert_eq!(top(&admin, 5, "/film/id"), [other["id"].as_str().unwrap()]);
}

#[test]
fn a_run_is_recorded_and_any_model_can_serve_and_be_rolled_back() {
    let (workspace, server) = trained();
    let (admin, rider) = (server.admin(&workspace), fan_of(&server, "rider", &["ml1", "ml2"]));
    let run = state(&admin)["runs"][1].take();
    assert!(
        run["settings"].as_str().unwrap().contains("epochs = 8")
            && run["data"]["hash"].as_str().unwrap().len() == 16
    );
    assert!(
        run["curve"][0]["loss"].is_f64()
            && run["figures"]["ndcg"].as_f64() > run["figures"]["popularity_ndcg"].as_f64()
    );

    let before = top(&rider, 100, "/film/id");
    admin.post("/admin/training", json!({ "model": "popularity", "hold": true })).ok();
    assert_eq!(finished(&admin)["runs"][0]["figures"]["serving_ndcg"], run["figures"]["ndcg"]);
    assert_eq!(top(&rider, 100, "/film/id"), before);
    admin.post("/admin/training/runs/3/publish", Value::Null).ok();
    assert_ne!(top(&rider, 100, "/film/id"), before);
    admin.post("/admin/training/rollback", Value::Null).ok();
    assert_eq!(top(&rider, 100, "/film/id"), before);

    admin.post("/admin/training/runs/2/publish", Value::Null).ok();
    assert_eq!(admin.get("/admin/accounts/rider").ok()["model"], "ripplenet");
    assert_eq!(
        workspace.succeed("train --data data --device cpu --force").matches("Published").count(),
        1,
        "ripplenet serves alone"
    );
    assert!(
        state(&admin)["runs"][0]["settings"].as_str().unwrap().contains("epochs = 4"),
        "it keeps its settings"
    );
}

#[test]
fn a_model_of_stored_lists_serves_and_leaves_strangers_to_the_live_model() {
    let (workspace, server) = trained();
    let (admin, known) = (server.admin(&workspace), fan_of(&server, "known", &["ml1", "ml2"]));
    let order = json!({ "model": "bpr", "device": "cpu", "hold": true });
    admin.post("/admin/training", order).ok();
    finished(&admin);
    let stranger = fan_of(&server, "stranger", &["ml31"]);
    let before = [&known, &stranger].map(|shopper| top(shopper, 100, "/film/id"));
    admin.post("/admin/training/runs/3/publish", Value::Null).ok();
    assert_eq!(admin.get("/admin/accounts/known").ok()["model"], "bpr");
    assert_ne!(top(&known, 100, "/film/id"), before[0]);
    assert_eq!(top(&stranger, 100, "/film/id"), before[1]);
}

#[test]
fn a_run_with_nan_or_a_clear_regression_is_not_published() {
    let workspace = Workspace::new();
    fixture::write_films(&workspace);
    fixture::write_ratings(&workspace, 400);
    workspace.succeed("import --data data films");
    let train = "train --data data --device cpu --model ripplenet --set epochs=3";
    workspace.succeed(&format!("{train} --force"));
    workspace.fail(&format!("{train} --set learning_rate=0"), "was not published");
    let wild = "--set learning_rate=10 --set weight_decay=100 --set patience=50";
    workspace
        .fail(&format!("train --data data --device cpu --model default {wild}"), "not a number");
    workspace.fail(&format!("{train} --set hops=0"), "hops is 0");
    workspace.fail("train --data data --set epochs=1", "must name their model");
    let server = workspace.serve("");
    let state = state(&server.admin(&workspace));
    assert_eq!(column(&state["runs"], "/state")[..3], ["failed", "failed", "regressed"]);
    assert_eq!(state["lineup"]["for_you"], 1);
}

#[test]
fn a_cancel_a_crash_and_a_kill_each_leave_the_last_good_model_serving() {
    let (workspace, server) = trained();
    let admin = server.admin(&workspace);
    let before = top(&fan_of(&server, "rider", &["ml1"]), 100, "/film/id");
    start_endless(&admin);
    admin.post("/admin/training", json!({})).refused(409);
    admin.call("DELETE", "/admin/job", Value::Null).ok();
    finished(&admin);

    start_endless(&admin);
    server.kill_children();
    assert!(finished(&admin)["outcome"].as_str().unwrap().contains("ended early"));

    start_endless(&admin);
    assert_eq!(top(&server.sign_in("rider"), 100, "/film/id"), before);
    drop(server);
    let server = workspace.serve("");
    let owner = server.sign_in("owner");
    if workspace.database.is_some() {
        // A worker takes the job over.
        eventually(|| state(&owner)["runs"].get(5).map(drop));
        owner.call("DELETE", "/admin/job", Value::Null).ok();
    }
    let runs = column(&state(&owner)["runs"], "/state");
    assert_eq!(runs[runs.len() - 5..][..3], ["failed", "failed", "cancelled"]);
    assert_eq!(top(&server.sign_in("rider"), 100, "/film/id"), before);
}

#[test]
fn the_schedule_trains_a_store_that_has_no_model_unless_it_is_off() {
    let workspace = Workspace::stocked();
    let schedule = |admin: &Caller, hours: Value| {
        admin.call("PUT", "/admin/training/schedule", json!({ "every_hours": hours }))
    };
    schedule(&workspace.serve("").admin(&workspace), Value::Null).ok();
    let server = workspace.serve("--tick 1");
    let admin = server.sign_in("owner");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(state(&admin)["runs"], json!([]));
    schedule(&admin, json!(0)).refused(422);
    schedule(&admin, json!(6)).ok();
    eventually(|| state(&admin)["lineup"]["ripples"].as_u64());
    assert_eq!(column(&finished(&admin)["runs"], "/by"), ["the schedule"; 2]);
}

#[test]
fn a_run_takes_for_you_only_by_beating_the_built_in_rule() {
    let workspace = Workspace::new();
    fixture::write_films(&workspace);
    // Each rater follows one of seven moods, of which the graph knows nothing.
    let likes = (1..=400).flat_map(|user| (1..=60).map(move |film| (user, film)));
    let likes = likes.filter(|(user, film)| film % 7 == user % 7 && (user + film) % 5 > 0);
    workspace.write(
        "films/ratings.dat",
        String::from_iter(likes.map(|(user, film)| format!("{user}::{film}::5::0\n"))),
    );
    workspace.succeed("import --data data films");
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let said = workspace.succeed("train --data data --model graph-knn");
    assert!(said.contains("no better than the built-in rule"), "{said}");
    assert_eq!(state(&admin)["lineup"]["for_you"], Value::Null);
    assert!(
        workspace.succeed("train --data data --device cpu --model default").contains("Published")
    );
    assert!(
        workspace
            .succeed("train --data data --model graph-knn")
            .contains("For you stays with run 2")
    );
    assert_eq!(column(&state(&admin)["runs"], "/state"), ["unproven", "trained", "unproven"]);
}
