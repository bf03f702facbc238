//! Registering, staying signed in, and what ends a sign-in.

use std::{thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::harness::{Answer, PASSWORD, Workspace, race};

fn credentials(username: &str, password: &str) -> Value {
    json!({ "username": username, "password": password })
}

#[test]
fn a_name_is_taken_once_whatever_its_case() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let visitor = server.visitor();
    let mut statuses = race(6, |racer| {
        visitor.post("/auth/register", credentials(["Reel", "reel"][racer % 2], PASSWORD)).status
    });
    statuses.sort();
    assert_eq!(statuses, [201, 409, 409, 409, 409, 409]);
    assert_eq!(visitor.get("/auth/usernames/REEL").ok()["available"], false);
    assert_eq!(visitor.get("/auth/usernames/other").ok()["available"], true);
    assert_eq!(server.sign_in("REEL").get("/me").ok()["credit_cents"], 0);

    assert_eq!(
        visitor.post("/auth/register", credentials("other", "password1")).refused(422)["field"],
        "password"
    );
    assert_eq!(
        visitor.post("/auth/register", credentials("<b>", PASSWORD)).refused(422)["field"],
        "username"
    );
    let wrong = visitor.post("/auth/token", credentials("reel", "not the password")).refused(401);
    assert_eq!(visitor.post("/auth/token", credentials("nobody", PASSWORD)).refused(401), wrong);
}

#[test]
fn imported_raters_cannot_sign_in() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    for password in ["", PASSWORD] {
        server.visitor().post("/auth/token", credentials("films.1", password)).refused(401);
    }
}

#[test]
fn two_tabs_may_refresh_at_once_but_reusing_an_old_token_ends_the_sign_in() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let bystander = server.shopper("first");
    let refresh = |tokens: &Value| {
        server.visitor().post("/auth/refresh", json!({ "refresh_token": tokens["refresh_token"] }))
    };

    let first = server.tokens("first");
    let tabs = race(8, |_| refresh(&first).ok());
    tabs.iter().for_each(|tab| _ = server.bearing(&tab["access_token"]).get("/me").ok());
    let third = refresh(&tabs[5]).ok();
    refresh(&first).refused(401);
    refresh(&third).refused(401);
    server.bearing(&third["access_token"]).get("/me").refused(401);

    let old = server.tokens("first");
    let new = refresh(&old).ok();
    server.bearing(&new["access_token"]).get("/me").ok();
    let lost = server.tokens("first");
    refresh(&lost).ok();
    let browser = server.visitor().with(
        "cookie",
        &format!("reelgraph_refresh={}", server.tokens("first")["refresh_token"].as_str().unwrap()),
    );
    browser.get("/me").ok();
    sleep(Duration::from_secs(12));
    refresh(&old).refused(401);
    refresh(&new).refused(401);
    // These two never got the pair that they asked for.
    server.bearing(&refresh(&lost).ok()["access_token"]).get("/me").ok();
    browser.get("/me").ok();
    bystander.get("/me").ok();
}

fn set_cookies(answer: &Answer) -> Vec<String> {
    let mut cookies: Vec<_> = answer
        .headers
        .get_all("set-cookie")
        .iter()
        .map(|value| value.to_str().unwrap().to_owned())
        .collect();
    cookies.sort();
    cookies
}

#[test]
fn cookies_are_guarded_and_renewed_silently() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    server.shopper("first");
    let cookies = set_cookies(
        &server
            .visitor()
            .with("x-forwarded-proto", "https")
            .post("/session", credentials("first", PASSWORD)),
    );
    assert_eq!(cookies.len(), 2);
    assert!(cookies.iter().all(|cookie| {
        ["HttpOnly", "SameSite=Lax", "Secure"].iter().all(|flag| cookie.contains(flag))
    }));

    let only_refresh = server.visitor().with("cookie", cookies[1].split(';').next().unwrap());
    assert!(set_cookies(&only_refresh.get("/films/ml1/poster")).is_empty());
    let page = only_refresh.page("/account");
    assert_eq!((page.status, page.header("cache-control")), (200, "no-store"));
    assert!(page.text.contains("Signed in as first"));
    assert_ne!(set_cookies(&page)[1].split(';').next(), cookies[1].split(';').next());
}

#[test]
fn signing_out_and_changes_to_an_account_hold_on_the_next_request() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (admin, laptop) = (server.admin(&workspace), server.shopper("first"));
    let (phone, tablet) = (server.sign_in("first"), server.sign_in("first"));

    tablet.call("DELETE", "/session", Value::Null).ok();
    tablet.get("/me").refused(401);

    let gift = || laptop.post("/admin/gift-codes", json!({ "cents": 100 })).status;
    for (role, status) in [("admin", 201), ("shopper", 403)] {
        admin.call("PUT", "/admin/accounts/first/role", json!({ "role": role })).ok();
        assert_eq!(gift(), status);
    }

    let new = "a different harbour";
    let change = |current| {
        laptop.call(
            "PUT",
            "/me/password",
            json!({ "current_password": current, "new_password": new }),
        )
    };
    change("not the password").refused(403);
    phone.get("/me").ok();
    change(PASSWORD).ok();
    phone.get("/me").refused(401);
    server.visitor().post("/auth/token", credentials("first", PASSWORD)).refused(401);

    let count = || server.visitor().get("/films/ml1").ok()["rating_count"].as_u64().unwrap();
    let before = count();
    laptop.rate("ml1", 4.5);
    assert_eq!(count(), before + 1);
    assert_eq!(laptop.get("/me/export").ok()["ratings"][0]["stars"], 4.5);
    laptop.call("DELETE", "/me", json!({ "password": PASSWORD })).refused(403);
    laptop.call("DELETE", "/me", json!({ "password": new })).ok();
    laptop.get("/me").refused(401);
    assert_eq!(count(), before);
    assert_eq!(server.shopper("first").get("/me/ratings").ok()["total"], 0);
    drop(server);
    assert_eq!(workspace.serve("").visitor().get("/films/ml1").ok()["rating_count"], before);
}

#[test]
fn adding_an_admin_withdraws_the_printed_password() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    server.admin(&workspace);
    let printed = server.printed[0].rsplit(' ').next().unwrap();
    server.visitor().post("/auth/token", credentials("admin", printed)).refused(401);
}

#[test]
fn the_first_admins_password_works_once_and_the_last_admin_stays() {
    let workspace = Workspace::new();
    let stale = workspace.serve("").printed.clone();
    let server = workspace.serve("");
    let sign_in = |printed: &[String]| {
        server
            .visitor()
            .post("/auth/token", credentials("admin", printed[0].rsplit(' ').next().unwrap()))
    };
    sign_in(&stale).refused(401);
    let tokens = sign_in(&server.printed).ok();
    sign_in(&server.printed).refused(401);

    let admin = server.bearing(&tokens["access_token"]);
    assert_eq!(
        admin.post("/admin/gift-codes", json!({ "cents": 1 })).refused(403)["code"],
        "password_change_needed"
    );
    admin.call("PUT", "/me/password", json!({ "new_password": PASSWORD })).ok();
    admin.post("/admin/gift-codes", json!({ "cents": 1 })).ok();
    admin.call("PUT", "/admin/accounts/admin/role", json!({ "role": "shopper" })).refused(409);
    admin.call("DELETE", "/me", json!({ "password": PASSWORD })).refused(409);

    assert!(server.interrupt());
    let server = workspace.serve("");
    assert!(server.printed.is_empty());
    assert_eq!(server.bearing(&tokens["access_token"]).get("/me").ok()["role"], "admin");
}
