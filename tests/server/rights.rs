//! Rights that have been taken away, guessed passwords, one-time codes, and deleted accounts.

use std::{
    io::Write,
    sync::atomic::{AtomicBool, Ordering},
};

use aws_lc_rs::hmac;
use serde_json::{Value, json};

use crate::harness::{Caller, PASSWORD, Workspace, column, race};

#[test]
fn a_body_that_comes_after_a_demotion_has_no_admins_rights() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let (owner, deputy) = (server.admin(&workspace), server.shopper("deputy"));
    let set_role =
        |role| owner.call("PUT", "/admin/accounts/deputy/role", json!({ "role": role })).ok();
    let file = format!("id,title\nlate,Late\n{}", "\n".repeat(300_000));
    for (method, path, body) in [
        ("PUT", "/admin/accounts/deputy/role", r#"{"role":"admin"}"#),
        ("POST", "/admin/imports/late.csv", &file),
    ] {
        set_role("admin");
        let (mut connection, (most, last)) =
            (deputy.begin(method, path, body.len()), body.split_at(body.len() - 1));
        connection.write_all(most.as_bytes()).unwrap();
        deputy.get("/admin/dashboard").ok();
        set_role("shopper");
        connection.write_all(last.as_bytes()).unwrap();
        assert!(std::io::read_to_string(connection).unwrap().starts_with("HTTP/1.1 403"), "{path}");
    }
}

#[test]
fn guessing_from_many_addresses_is_slowed_and_does_not_lock_the_owner_out() {
    let workspace = Workspace::new();
    let server = workspace.serve("--trusted-proxy 127.0.0.1");
    server.admin(&workspace);
    let from = |address: &str| server.visitor().with("x-forwarded-for", address);
    let sign_in = |caller: Caller, password| {
        caller.post("/session", json!({ "username": "owner", "password": password }))
    };
    let at_home = sign_in(from("198.51.100.1"), PASSWORD);
    let cookies =
        at_home.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap());
    let device = cookies
        .filter_map(|cookie| cookie.split(';').next())
        .find(|cookie| cookie.contains("device"));

    let guessed = (0..200)
        .filter(|number| sign_in(from(&format!("192.0.2.{number}")), "a guess").status == 401);
    assert!((30..40).contains(&guessed.count()));
    sign_in(from("198.51.100.1"), PASSWORD).ok();
    sign_in(from("203.0.113.9").with("cookie", device.unwrap()), PASSWORD).ok();
}

fn code(secret: &Value, steps_ahead: u64) -> String {
    let secret = data_encoding::BASE32_NOPAD.decode(secret.as_str().unwrap().as_bytes()).unwrap();
    let step = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 30 + steps_ahead;
    let tag = hmac::sign(
        &hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, &secret),
        &step.to_be_bytes(),
    );
    let bytes = tag.as_ref()[usize::from(tag.as_ref()[19] % 16)..].first_chunk().unwrap();
    format!("{:06}", u32::from_be_bytes(*bytes) % (1 << 31) % 1_000_000)
}

#[test]
fn one_time_codes_guard_a_sign_in_until_they_are_turned_off_or_the_password_is_reset() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let (admin, elsewhere) = (server.admin(&workspace), server.sign_in("owner"));
    let sign_in = |code: Option<&str>| {
        server
            .visitor()
            .post("/auth/token", json!({ "username": "owner", "password": PASSWORD, "code": code }))
    };
    let turn_on = || {
        let secret = admin.post("/me/totp", json!({ "password": PASSWORD })).ok()["secret"].take();
        sign_in(None).ok();
        admin.call("PUT", "/me/totp", json!({ "code": "12345" })).refused(403);
        admin.call("PUT", "/me/totp", json!({ "code": code(&secret, 0) })).ok();
        assert_eq!(sign_in(None).refused(401)["code"], "code_needed");
        secret
    };
    admin.post("/me/totp", json!({ "password": "a guess" })).refused(403);
    let next = code(&turn_on(), 1);
    elsewhere.get("/me").refused(401);
    assert_eq!(
        race(4, |_| sign_in(Some(&next)).status).iter().filter(|&&status| status == 200).count(),
        1
    );
    admin
        .call(
            "PUT",
            "/me/password",
            json!({ "current_password": PASSWORD, "new_password": PASSWORD }),
        )
        .ok();
    assert_eq!(admin.get("/me/totp").ok()["enabled"], true);
    admin.call("DELETE", "/me/totp", json!({ "password": PASSWORD })).ok();
    turn_on();
    workspace.succeed("user password --data data owner");
    sign_in(None).ok();
}

#[test]
fn a_shopper_and_an_imported_rater_are_never_taken_for_each_other() {
    let workspace = Workspace::new();
    let server = workspace.serve("");
    let (admin, early) = (server.admin(&workspace), server.shopper("films.2"));
    let workspace = workspace.with_stock();
    server
        .visitor()
        .post("/auth/register", json!({ "username": "films.1", "password": PASSWORD }))
        .refused(409);
    admin.delete("/admin/accounts/films.2").refused(409);
    admin.delete("/admin/accounts/id:films.2").ok();
    early.get("/me").ok();
    drop((server, workspace));
}

#[test]
fn sales_outlive_an_account_and_ratings_do_not() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let ratings = admin.get("/admin/dashboard").ok()["ratings"].take();
    for round in 0..5 {
        let (shopper, is_gone) =
            (server.customer(&admin, &format!("leaver{round}")), AtomicBool::new(false));
        shopper.buy("ml1");
        race(6, |racer| match racer {
            0 => is_gone.store(
                shopper.call("DELETE", "/me", json!({ "password": PASSWORD })).ok().is_null(),
                Ordering::Relaxed,
            ),
            _ => {
                let films = (1..=60).skip(racer).step_by(6).cycle().take(500);
                for film in films.take_while(|_| !is_gone.load(Ordering::Relaxed)) {
                    shopper.call("PUT", &format!("/me/ratings/ml{film}"), json!({ "stars": 5 }));
                }
            }
        });
    }
    drop(server);
    let dashboard = workspace.serve("").sign_in("owner").get("/admin/dashboard").ok();
    let sales: u32 = column(&dashboard["days"], "/sales_cents")
        .iter()
        .map(|cents| cents.parse::<u32>().unwrap())
        .sum();
    assert_eq!((sales, &dashboard["ratings"]), (1000, &ratings));
    workspace.succeed("backup --data data file");
    let backup = std::fs::read(workspace.path("file")).unwrap();
    let mut records = Vec::new();
    std::io::copy(
        &mut flate2::read::GzDecoder::new(&backup[b"Reelgraph backup\n".len()..]),
        &mut records,
    )
    .unwrap();
    assert!(!String::from_utf8_lossy(&records).contains("leaver"));
}
