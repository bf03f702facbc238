//! A request that is sent twice, and taking back a mistake.

use serde_json::json;

use crate::harness::{PASSWORD, Workspace, race};

#[test]
fn a_repeat_has_no_effect_and_gets_the_first_reply_even_after_a_restart() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (admin, shopper) = (server.admin(&workspace), server.shopper("first"));
    let calls = [
        ("/admin/accounts/first/credit", json!({ "cents": 500 })),
        ("/admin/films", json!({ "title": "Once", "price_cents": 1 })),
        ("/admin/gift-codes", json!({ "cents": 100 })),
        (
            "/admin/graph/edits",
            json!({ "action": "add_node", "kind": "person", "name": "Ann Other" }),
        ),
    ];
    let firsts = calls.clone().map(|(path, body)| {
        let replies = race(6, |_| admin.with("idempotency-key", path).post(path, body.clone()));
        assert!(
            replies
                .iter()
                .all(|reply| (reply.status, &reply.text) == (replies[0].status, &replies[0].text)),
            "{path}"
        );
        replies.into_iter().next().unwrap().ok()
    });
    let (path, keyed) = (calls[0].0, admin.with("idempotency-key", calls[0].0));
    keyed.post(path, json!({ "cents": 501 })).refused(422);
    shopper.with("idempotency-key", path).post(path, calls[0].1.clone()).refused(403);

    drop(server);
    let server = workspace.serve("");
    let admin = admin.at(&server.address);
    for ((path, body), first) in calls.into_iter().zip(firsts) {
        assert_eq!(admin.with("idempotency-key", path).post(path, body).ok(), first);
    }
    assert_eq!(server.sign_in("first").get("/me").ok()["credit_cents"], 500);
    assert_eq!(admin.get("/admin/changes").ok()["total"], 3);
}

#[test]
fn visitors_who_pick_one_key_get_their_own_replies() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let keyed = server.visitor().with("idempotency-key", "1");
    let register =
        |name| keyed.post("/auth/register", json!({ "username": name, "password": PASSWORD })).ok();
    let [first, second, again] = ["first", "second", "first"].map(register);
    assert!(first == again && second["username"] == "second");
    keyed.post("/auth/token", json!({ "username": "first", "password": PASSWORD })).ok();
    keyed.post("/auth/token", json!({ "username": "first", "password": "a guess" })).refused(401);
}

#[test]
fn a_mistaken_grant_is_taken_back_as_far_as_it_is_unspent() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let shopper = server.customer(&admin, "first");
    shopper.buy("ml1");
    let deduct = |cents| admin.post("/admin/accounts/first/deductions", json!({ "cents": cents }));
    deduct(10_000).refused(409);
    assert_eq!(deduct(9800).ok()["credit_cents"], 0);
    assert_eq!(shopper.list("/me/ledger", "/kind"), ["deduction", "purchase", "grant"]);
}
