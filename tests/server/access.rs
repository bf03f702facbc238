//! Who may call what. The routes come from the OpenAPI document, which the router generates.

use std::{thread::sleep, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::harness::{Caller, PASSWORD, Server, Workspace};

/// Every other route must refuse a visitor, so a new route is private until it is listed here.
const PUBLIC: [&str; 15] = [
    "POST /auth/register",
    "POST /auth/token",
    "POST /auth/refresh",
    "GET /auth/usernames/{username}",
    "GET /session",
    "POST /session",
    "DELETE /session",
    "GET /home",
    "GET /films",
    "GET /films/{id}",
    "GET /films/{id}/poster",
    "GET /films/{id}/still",
    "GET /facets",
    "GET /nodes/{id}",
    "GET /search",
];

/// Each route's method, its path, and its entry in the document.
pub fn routes(server: &Server) -> Vec<(String, String, Value)> {
    let document = server.visitor().get("/openapi.json").ok();
    let mut routes = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            routes.push((method.to_uppercase(), path.replace("/api/v1", ""), operation.clone()));
        }
    }
    assert!(routes.len() > 2 * PUBLIC.len());
    routes
}

fn filled(path: &str) -> String {
    path.replace("{id}", "ml1")
        .replace("{username}", "first")
        .replace("{name}", "first")
        .replace("{number}", "1")
        .replace("{key}", "title")
}

#[test]
fn the_document_is_the_one_that_is_committed() {
    let workspace = Workspace::new();
    let served = workspace.serve("").visitor().get("/openapi.json").ok();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/openapi.json");
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, format!("{served:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    assert!(
        served == committed,
        "the API has changed; run this test with UPDATE_OPENAPI=1 and review the difference"
    );
}

#[test]
fn private_routes_refuse_visitors_and_admin_routes_refuse_shoppers() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    for (method, path, operation) in routes(&server) {
        let declared = operation["parameters"].as_array().into_iter().flatten();
        let in_path = declared.filter(|parameter| parameter["in"] == "path");
        assert_eq!(in_path.count(), path.matches('{').count(), "{method} {path}");
        let public = PUBLIC.contains(&&*format!("{method} {path}"));
        assert_eq!(operation["security"].is_null(), public, "{method} {path}");
        let body = if operation["requestBody"].is_null() { Value::Null } else { json!({}) };
        let answer = server.visitor().call(&method, &filled(&path), body.clone());
        assert!((200..500).contains(&answer.status), "{method} {path}");
        assert_eq!(answer.status == 401, !public, "{method} {path}");
        if path.starts_with("/admin") {
            assert_eq!(
                shopper.call(&method, &filled(&path), body).refused(403)["code"],
                "admin_only"
            );
        }
    }
}

#[test]
fn no_route_shows_or_changes_another_shoppers_data() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (first, second, admin) =
        (server.shopper("first"), server.shopper("second"), server.admin(&workspace));
    let mut routes = routes(&server);
    let read_everything = |caller: &Caller| -> Vec<_> {
        let reads =
            routes.iter().filter(|(method, path, _)| method == "GET" && path.starts_with("/me"));
        reads.map(|(_, path, _)| caller.get(&filled(path)).ok()).collect()
    };
    first.rate("ml1", 1.0);
    first.call("PUT", "/me/wishlist/ml2", Value::Null).ok();
    admin.post("/admin/accounts/first/credit", json!({ "cents": 777 })).ok();
    first.post("/me/orders", json!({ "film_id": "ml1", "price_cents": 200 })).ok();
    first.call("PUT", "/me/wishlist/ml1", Value::Null).ok();
    let seen_by_second = read_everything(&second);
    // Everyone's lists of films follow what others choose, but no record of theirs does.
    let has_records = |reply: &&Value| reply["total"].as_u64() > Some(0) && reply["total"] != 60;
    assert_eq!(seen_by_second.iter().find(has_records), None);
    let export = second.get("/me/export").ok();
    assert!(
        ["ratings", "wishlist", "orders", "ledger"].iter().all(|list| export[list] == json!([]))
    );
    assert!(!json!(seen_by_second).to_string().contains("films.example"));
    assert_eq!(second.get("/me/films/ml1").ok()["owned"], false);
    assert!(second.get("/me/films/ml1").ok()["stars"].is_null());
    assert_eq!(second.get("/me/ratings").ok()["total"], 0);

    let own =
        || ["/me", "/me/films/ml1", "/me/orders", "/me/ledger"].map(|path| first.get(path).ok());
    let before = own();
    // One body that suits every route, and names the other shopper in every way it can.
    let body = json!({
        "stars": 5, "film_id": "ml1", "price_cents": 200, "code": "x", "cents": 1, "role": "admin",
        "password": PASSWORD, "current_password": PASSWORD, "new_password": "another harbour entirely",
        "username": "first", "account": before[0]["id"], "id": before[0]["id"],
    });
    routes.retain(|(method, _, operation)| method != "GET" && !operation["security"].is_null());
    routes.sort_by_key(|(_, path, _)| (path == "/me", path == "/me/password"));
    for (method, path, operation) in routes {
        let mut body = if operation["requestBody"].is_null() { Value::Null } else { body.clone() };
        if path == "/me" {
            body["password"] = body["new_password"].clone();
        }
        let status = second.call(&method, &filled(&path), body).status;
        assert!((200..500).contains(&status) && status != 401, "{method} {path}: {status}");
    }
    second.get("/me").refused(401);
    assert_eq!(own(), before);
    server.sign_in("first");
}

#[test]
fn expired_forged_and_unsigned_tokens_fail() {
    let (workspace, elsewhere) = (Workspace::new(), Workspace::new());
    let (server, other_store) = (workspace.serve("--token-lifetime 4"), elsewhere.serve(""));
    other_store.shopper("first");
    server.shopper("first");
    let tokens = server.tokens("first");
    let [header, claims, signature] =
        tokens["access_token"].as_str().unwrap().split('.').collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    server.bearing(&tokens["access_token"]).get("/me").ok();

    let encoded = |value: Value| BASE64_URL_SAFE_NO_PAD.encode(value.to_string());
    let mut extended: Value =
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).unwrap()).unwrap();
    extended["exp"] = json!(4_000_000_000_u64);
    for token in [
        json!(format!("{}.{claims}.", encoded(json!({ "alg": "none", "typ": "JWT" })))),
        json!(format!("{}.{claims}.{signature}", encoded(json!({ "alg": "HS256", "typ": "JWT" })))),
        json!(format!("{header}.{}.{signature}", encoded(extended))),
        json!(format!("{header}.{claims}.")),
        other_store.tokens("first")["access_token"].clone(),
        tokens["refresh_token"].clone(),
    ] {
        server.bearing(&token).get("/me").refused(401);
    }
    server
        .visitor()
        .post("/auth/refresh", json!({ "refresh_token": tokens["access_token"] }))
        .refused(401);

    sleep(Duration::from_secs(6));
    server.bearing(&tokens["access_token"]).get("/me").refused(401);
}

#[test]
fn cross_site_writes_are_refused() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    let wish =
        |name, value: &str| shopper.with(name, value).call("PUT", "/me/wishlist/ml1", Value::Null);
    for (name, value) in [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "https://other.example"),
        ("origin", "null"),
    ] {
        let answer = wish(name, value);
        assert_eq!(answer.header("x-request-id").len(), 16);
        assert_eq!(answer.refused(403)["code"], "cross_site");
    }
    assert_eq!(shopper.get("/me/wishlist").ok()["total"], 0);
    wish("origin", &format!("http://{}", server.address)).ok();
}

#[test]
fn rate_limits_follow_the_client_and_believe_only_a_configured_proxy() {
    // A malformed call spends a turn too, and costs no hash.
    let allowed = |server: &Server, path: &str, forwarded: &dyn Fn(usize) -> String| {
        let status = |call| {
            server.visitor().with("x-forwarded-for", &forwarded(call)).post(path, json!({})).status
        };
        (0..100).take_while(|&call| status(call) != 429).count()
    };
    let (direct, proxied) = (Workspace::new(), Workspace::new());
    let (direct, proxied) = (direct.serve(""), proxied.serve("--trusted-proxy 127.0.0.0/8"));
    for path in ["/auth/register", "/auth/token"] {
        assert!((20..100).contains(&allowed(&direct, path, &|call| format!("192.0.2.{call}"))));
        assert_eq!(allowed(&proxied, path, &|call| format!("192.0.2.{call}")), 100);
        assert!(
            (20..100).contains(&allowed(&proxied, path, &|call| format!(
                "192.0.2.{call}, 198.51.100.7"
            )))
        );
        assert!((20..100).contains(&allowed(&proxied, path, &|call| format!("2001:db8::{call}"))));
    }
    assert!(
        direct
            .visitor()
            .post("/auth/register", json!({}))
            .header("retry-after")
            .parse::<u32>()
            .is_ok()
    );
    direct.visitor().get("/films").ok();

    let shopper = proxied.shopper("first");
    let guesses = (0..100)
        .take_while(|_| shopper.post("/me/gift-codes", json!({ "code": "guess" })).status == 404);
    assert!((10..20).contains(&guesses.count()));
}
