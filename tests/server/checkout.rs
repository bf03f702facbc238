//! Buying and credit.

use serde_json::{Value, json};

use crate::{
    fixture::WATCH_URL,
    harness::{Answer, Caller, Workspace, race},
};

fn buy(shopper: &Caller, film: usize, cents: u32) -> Answer {
    shopper.post("/me/orders", json!({ "film_id": format!("ml{film}"), "price_cents": cents }))
}

/// Also checks that the ledger adds up to it.
#[track_caller]
fn credit(shopper: &Caller) -> i64 {
    let ledger = shopper.list("/me/ledger?limit=100", "/cents");
    let credit = shopper.get("/me").ok()["credit_cents"].as_i64().unwrap();
    assert_eq!(ledger.iter().map(|cents| cents.parse::<i64>().unwrap()).sum::<i64>(), credit);
    credit
}

fn count(statuses: &[u16], wanted: u16) -> usize {
    statuses.iter().filter(|&&status| status == wanted).count()
}

#[test]
fn fifty_racing_requests_charge_once_and_never_overdraw() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (shopper, admin) = (server.shopper("first"), server.admin(&workspace));
    admin.post("/admin/accounts/first/credit", json!({ "cents": 2600 })).ok();

    let statuses = race(50, |_| buy(&shopper, 31, 500).status);
    assert_eq!((count(&statuses, 201), count(&statuses, 200), credit(&shopper)), (1, 49, 2100));

    let statuses = race(30, |racer| buy(&shopper, racer + 1, 200).status);
    assert_eq!((count(&statuses, 201), count(&statuses, 402), credit(&shopper)), (10, 20, 100));

    drop(server);
    let server = workspace.serve("");
    let shopper = server.sign_in("first");
    assert_eq!((shopper.list("/me/library", "/id").len(), credit(&shopper)), (11, 100));
}

#[test]
fn a_changed_price_is_shown_first_and_the_receipt_keeps_what_was_paid() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (shopper, admin) = (server.shopper("first"), server.admin(&workspace));
    admin.post("/admin/accounts/first/credit", json!({ "cents": 1000 })).ok();
    shopper.call("PUT", "/me/wishlist/ml1", Value::Null).ok();
    let receipt = buy(&shopper, 1, 200).ok();
    assert_eq!(shopper.get("/me/wishlist").ok()["total"], 0);

    workspace.write(
        "prices/movies.csv",
        "movieId,title,price\n1,Renamed (The Trail 1),3\n2,The Trail 2,3\n",
    );
    workspace.succeed("import --data data prices");
    assert_eq!(buy(&shopper, 2, 200).refused(409)["detail"], "price_cents is now 300");
    assert_eq!(buy(&shopper, 1, 200).ok(), receipt);
    assert_eq!(credit(&shopper), 800);
    buy(&shopper, 2, 300).ok();
    assert_eq!(shopper.list("/me/orders", "/price_cents"), ["300", "200"]);
    assert_eq!(shopper.list("/me/orders", "/title"), ["The Trail 2", "The Trail 1"]);
}

#[test]
fn a_watch_link_goes_only_to_owners() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (owner, other, admin) =
        (server.shopper("first"), server.shopper("second"), server.admin(&workspace));
    admin.post("/admin/accounts/first/credit", json!({ "cents": 200 })).ok();
    buy(&owner, 1, 200).ok();
    for path in ["/films/ml1", "/api/v1/me/films/ml1"] {
        assert!(owner.page(path).text.contains(WATCH_URL), "{path}");
    }
    for path in [
        "/",
        "/films/ml1",
        "/api/v1/films/ml1",
        "/api/v1/me/films/ml1",
        "/api/v1/films",
        "/api/v1/search?q=trail",
    ] {
        assert!(!other.page(path).text.contains("films.example"), "{path}");
    }
    assert!(owner.get("/me/films/ml2").ok()["watch_url"].is_null());
}

#[test]
fn a_gift_code_is_spent_once_however_it_is_typed() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let (shoppers, admin) =
        ([server.shopper("first"), server.shopper("second")], server.admin(&workspace));
    let code = admin.post("/admin/gift-codes", json!({ "cents": 1250 })).ok()["code"]
        .as_str()
        .unwrap()
        .to_owned();
    let typed = json!({ "code": code.to_lowercase().replace('-', " ").replace('0', "O") });
    let statuses =
        race(10, |racer| shoppers[racer % 2].post("/me/gift-codes", typed.clone()).status);
    assert_eq!((count(&statuses, 200), count(&statuses, 404)), (1, 9));
    assert_eq!(credit(&shoppers[0]) + credit(&shoppers[1]), 1250);
}
