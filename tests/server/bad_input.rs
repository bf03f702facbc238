//! Bad input gets a 4xx that names the field.

use serde_json::{Value, json};

use crate::{access::routes, harness::Workspace};

#[test]
fn bad_values_are_refused_by_name() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let long_query = format!("GET /search?q={}", "x".repeat(201));
    for (call, body, status, named) in [
        ("GET /films?limit=0", Value::Null, 422, "limit"),
        ("GET /films?limit=101", Value::Null, 422, "limit"),
        ("GET /films?limit=-1", Value::Null, 422, "limit"),
        ("GET /films?cursor=bogus", Value::Null, 422, "cursor"),
        ("GET /me/ratings?cursor=p99999999999999999999", Value::Null, 422, "cursor"),
        ("GET /films?sort=loudest", Value::Null, 422, "sort"),
        ("GET /films?decade=1995", Value::Null, 422, "decade"),
        ("GET /films?min_rating=NaN", Value::Null, 422, "min_rating"),
        ("GET /films?genre=Polka", Value::Null, 422, "genre"),
        ("GET /films?node=nobody", Value::Null, 404, "node"),
        ("GET /films/ml999", Value::Null, 404, "id"),
        ("GET /films/%FF", Value::Null, 400, "id"),
        ("GET /search", Value::Null, 422, "q"),
        (&long_query, Value::Null, 422, "q"),
        ("PUT /me/ratings/ml1", json!({ "stars": 4.2 }), 422, "stars"),
        ("PUT /me/ratings/ml1", json!({ "stars": 0 }), 422, "stars"),
        ("PUT /me/ratings/ml1", json!({ "stars": "4" }), 422, "stars"),
        ("PUT /me/ratings/ml1", json!({}), 422, "stars"),
        ("PUT /me/ratings/ml1", json!({ "stars": 4, "note": "x".repeat(300_000) }), 413, "body"),
        ("PUT /me/ratings/ml999", json!({ "stars": 4 }), 404, "id"),
        ("PUT /me/ratings/ml1", Value::Null, 415, "Content-Type"),
        ("POST /me/orders", json!({ "film_id": "ml999", "price_cents": 200 }), 404, "film_id"),
        (
            "POST /me/orders",
            json!({ "film_id": "ml1", "price_cents": i64::MIN }),
            422,
            "price_cents",
        ),
        ("POST /admin/gift-codes", json!({ "cents": -5 }), 422, "cents"),
        ("POST /admin/accounts/owner/credit", json!({ "cents": i64::MAX }), 422, "cents"),
        ("POST /admin/accounts/nobody/credit", json!({ "cents": 1 }), 404, "username"),
        ("GET /nowhere", Value::Null, 404, "path"),
        ("DELETE /films", Value::Null, 405, "method"),
    ] {
        let (method, path) = call.split_once(' ').unwrap();
        let problem = admin.call(method, path, body).refused(status);
        assert!(problem["detail"].as_str().unwrap().contains(named), "{call}: {problem}");
    }
    for body in ["{\"stars\": ".to_owned(), "[".repeat(10_000)] {
        assert_eq!(
            admin.send("PUT", "/api/v1/me/ratings/ml1", Some(body)).refused(400)["field"],
            "body"
        );
    }
}

#[test]
fn no_route_fails_on_awkward_text() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let fields = [
        "username",
        "password",
        "current_password",
        "new_password",
        "refresh_token",
        "film_id",
        "code",
        "title",
        "name",
        "query",
        "model",
    ];
    for text in
        ["'; REMOVE TABLE film; --", "film:ml1", "⟩`\"\\", "\0", "𝔘İ\u{202e}", &"9".repeat(150)]
    {
        let escaped: String = text.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let mut body = json!({ "stars": 1, "price_cents": 200, "cents": 1, "role": "admin", "language": "gql", "action": "add_node", "kind": "person" });
        fields.iter().for_each(|field| body[field] = json!(text));
        for (method, path, operation) in
            routes(&server).into_iter().filter(|(_, path, _)| path != "/session")
        {
            let path = format!(
                "{}?q={escaped}&v={escaped}",
                path.replace("{id}", &escaped)
                    .replace("{username}", &escaped)
                    .replace("{name}", &escaped)
                    .replace("{number}", &escaped)
            );
            let answer = admin.call(
                &method,
                &path,
                if operation["requestBody"].is_null() { Value::Null } else { body.clone() },
            );
            assert!(answer.status < 500, "{method} {path}: {}", answer.text);
        }
    }
    assert_eq!(admin.get("/films?genre=Western").ok()["total"], 30);
    admin.get("/films/ml1").ok();
}
