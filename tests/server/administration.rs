//! Other people's accounts, and the dashboard.

use serde_json::{Value, json};

use crate::{
    harness::{PASSWORD, Workspace},
    recommendations::{fan_of, top, trained},
};

#[test]
fn an_admin_adds_finds_resets_and_deletes_accounts_but_not_the_last_admin() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (admin, shopper) = (server.admin(&workspace), server.shopper("Forgetful"));
    let sign_in = |credentials: &Value| server.visitor().post("/auth/token", credentials.clone());
    let invited =
        admin.post("/admin/accounts", json!({ "username": "deputy", "role": "admin" })).ok();
    let deputy = server.bearing(&sign_in(&invited).ok()["access_token"]);
    sign_in(&invited).refused(401);
    deputy.get("/admin/accounts").refused(403);
    workspace.succeed("user add --data data third --admin");
    deputy.call("PUT", "/me/password", json!({ "new_password": PASSWORD })).ok();
    assert_eq!(deputy.list("/admin/accounts?q=GET", "/username"), ["Forgetful"]);
    assert_eq!(deputy.get("/admin/accounts?kind=imported").ok()["total"], 60);

    let reset = admin.post("/admin/accounts/forgetful/password-reset", Value::Null).ok();
    shopper.get("/me").refused(401);
    sign_in(&json!({ "username": "forgetful", "password": PASSWORD })).refused(401);
    sign_in(&reset).ok();
    admin.call("PUT", "/admin/accounts/films.1/role", json!({ "role": "admin" })).refused(409);

    for name in ["forgetful", "deputy", "third", "films.1"] {
        admin.call("DELETE", &format!("/admin/accounts/{name}"), Value::Null).ok();
    }
    assert_eq!(
        admin.call("DELETE", "/admin/accounts/owner", Value::Null).refused(409)["code"],
        "last_admin"
    );
    assert_eq!(admin.get("/admin/accounts").ok()["total"], 60);
}

#[test]
fn the_dashboard_counts_each_thing_once_and_seeing_as_a_shopper_counts_nothing() {
    let (workspace, server) = trained();
    let (admin, rider) = (server.admin(&workspace), fan_of(&server, "rider", &["ml1", "ml2"]));
    // So that no place goes to their director's other films, which count apart from the model's picks.
    ["ml3", "ml4", "ml5"].iter().for_each(|film| rider.rate(film, 3.0));
    admin.post("/admin/accounts/rider/credit", json!({ "cents": 2000 })).ok();
    let shown = top(&rider, 5, "/film/id");
    assert_eq!(top(&rider, 5, "/film/id"), shown);
    let placing = |film: &str| admin.get(&format!("/admin/accounts/rider/films/{film}")).ok();
    assert_eq!(
        (&placing(&shown[2])["place"], &placing("ml1")["verdict"]),
        (&json!(3), &json!("rated"))
    );
    assert_eq!(admin.get("/admin/accounts/rider").ok()["seed_count"], 2);
    for film in [&shown[0], &shown[0], &shown[1], "ml60"] {
        rider.get(&format!("/me/films/{film}")).ok();
    }
    let price = rider.get(&format!("/films/{}", shown[0])).ok()["price_cents"].as_u64().unwrap();
    rider.post("/me/orders", json!({ "film_id": shown[0], "price_cents": price })).ok();
    assert!(server.interrupt());

    let server = workspace.serve("");
    let dashboard = server.sign_in("owner").get("/admin/dashboard?days=7").ok();
    assert_eq!(
        dashboard["models"],
        json!([{ "model": "default", "impressions": 5, "clicks": 2, "purchases": 1 }])
    );
    let total = |name: &str| {
        dashboard["days"]
            .as_array()
            .unwrap()
            .iter()
            .map(|day| day[name].as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!(["sales_cents", "orders", "sign_ups", "ratings"].map(total), [price, 1, 2, 5]);
}
