//! `fetch` and `enrich`, against a local server that answers as the services' documents say.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    Form, Json, Router,
    extract::{Path, Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde_json::{Value, json};

use crate::{
    fixture::{png, zip_of},
    harness::{Workspace, column},
};

const KEY: &str = "0123456789abcdef0123456789abcdef";
const FILMS: u32 = 50;

#[derive(Default)]
struct Record {
    address: String,
    /// When each query came, and how many films it named.
    queries: Vec<(Instant, usize)>,
    movies_asked: Vec<u32>,
    /// TMDB refuses the key after this many films.
    movies_allowed: usize,
}

type Shared = Arc<Mutex<Record>>;
type Fields = HashMap<String, String>;

async fn download(Path(name): Path<String>) -> Response {
    let links: String = (1..=FILMS + 5).map(|film| format!("{film},{film:07},\n")).collect();
    let movies: String = (1..=FILMS + 1)
        .map(|film| format!("{}::Picture {film} (1990)::Drama\n", film + 100 * (film / 51)))
        .collect();
    match &*name {
        "ml-1m.zip" => zip_of(&[
            ("ml-1m/README", b"Terms"),
            ("ml-1m/movies.dat", movies.as_bytes()),
            ("ml-1m/ratings.dat", b"1::1::5::9\n"),
        ]),
        "ml-latest-small.zip" => zip_of(&[(
            "ml-latest-small/links.csv",
            format!("movieId,imdbId,tmdbId\n{links}").as_bytes(),
        )]),
        _ => return StatusCode::NOT_FOUND.into_response(),
    }
    .into_response()
}

async fn sparql(
    State(record): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    if !headers["user-agent"].to_str().unwrap().contains("owner@films.example") {
        return StatusCode::FORBIDDEN.into_response();
    }
    let keys: Vec<_> = form["query"].split("(wdt:P345 \"").skip(1).map(|rest| &rest[..9]).collect();
    let mut record = record.lock().unwrap();
    record.queries.push((Instant::now(), keys.len()));
    let row = |key: &str, property: &str, value: &str, label: &str| {
        json!({
            "key": { "type": "literal", "value": key },
            "film": { "type": "uri", "value": format!("http://www.wikidata.org/entity/Q{}", &key[2..]) },
            "property": { "type": "uri", "value": format!("http://www.wikidata.org/prop/direct/{property}") },
            "value": { "type": "uri", "value": format!("http://www.wikidata.org/{value}") },
            "valueLabel": { "type": "literal", "xml:lang": "en", "value": label },
        })
    };
    let rows = keys.iter().flat_map(|key| {
        [
            row(key, "P57", if *key == "tt0000001" { "entity/Q1" } else { "entity/Q2" }, "Sam Lee"),
            row(key, "P161", "entity/Q3", "Q3"),
            row(key, "P58", ".well-known/genid/5d41", "5d41"),
            row(key, "P495", "entity/Q142", "France"),
        ]
    });
    match record.queries.len() {
        1 => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "2")]).into_response(),
        // A query that runs out of time breaks off in the middle of its reply.
        2 => "{\"results\":{\"bindings\":[SPARQL-QUERY: java.util.concurrent.TimeoutException"
            .into_response(),
        _ => Json(json!({ "head": {}, "results": { "bindings": Vec::from_iter(rows) } }))
            .into_response(),
    }
}

async fn tmdb(
    State(record): State<Shared>,
    Path(path): Path<String>,
    Query(query): Query<Fields>,
) -> (StatusCode, Json<Value>) {
    let mut record = record.lock().unwrap();
    let film = path.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().unwrap_or(0);
    let spent = path.starts_with("movie") && record.movies_asked.len() >= record.movies_allowed;
    if query.get("api_key").is_none_or(|key| key != KEY) || spent {
        return (StatusCode::UNAUTHORIZED, Json(json!({ "status_code": 7, "success": false })));
    }
    let reply = match path.split('/').next().unwrap() {
        "configuration" => json!({ "images": {
            "secure_base_url": format!("{}/images/", record.address),
            "poster_sizes": ["w342", "w500", "w780", "original"], "backdrop_sizes": ["w780", "w1280", "original"],
        } }),
        "find" if film == FILMS => json!({ "movie_results": [], "tv_results": [] }),
        "find" if query["external_source"] == "imdb_id" => {
            json!({ "movie_results": [{ "id": film }] })
        }
        _ => {
            record.movies_asked.push(film);
            json!({
                "id": film, "imdb_id": format!("tt{film:07}"), "overview": "Told by TMDB.", "runtime": 90,
                "poster_path": "/poster.jpg", "backdrop_path": null,
                "videos": { "results": [
                    { "site": "YouTube", "type": "Teaser", "key": "teaser", "official": true },
                    { "site": "YouTube", "type": "Trailer", "key": "fan", "official": false },
                    { "site": "YouTube", "type": "Trailer", "key": "real", "official": true },
                ] },
            })
        }
    };
    (StatusCode::OK, Json(reply))
}

/// Returns the options that point a command at it.
fn start_services() -> (String, Shared) {
    let (listener, record) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), Shared::default());
    let address = format!("http://{}", listener.local_addr().unwrap());
    record.lock().unwrap().address.clone_from(&address);
    let router = Router::new()
        .route("/sets/{name}", get(download))
        .route("/sparql", post(sparql))
        .route("/3/{*path}", get(tmdb))
        .route("/images/w500/poster.jpg", get(png(500, 750)))
        .with_state(record.clone());
    listener.set_nonblocking(true).unwrap();
    let serve =
        async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await };
    std::thread::spawn(move || tokio::runtime::Runtime::new().unwrap().block_on(serve));
    let urls = format!(
        "--grouplens-url {address}/sets --wikidata-url {address}/sparql --tmdb-url {address}/3"
    );
    (format!("{urls} --contact owner@films.example"), record)
}

#[test]
fn two_commands_give_an_illustrated_catalogue() {
    let (workspace, (services, record)) = (Workspace::new(), start_services());
    let fetched = workspace.succeed(&format!("fetch --data data movielens-1m {services}"));
    assert!(
        fetched.contains("ml-1m-README.txt") && fetched.contains("Films: 51 added"),
        "{fetched}"
    );
    let server = workspace.serve(&services);
    let admin = server.admin(&workspace);
    let mut edited = admin.get("/admin/films/ml2").ok();
    edited["film"]["summary"] = json!("Told by the owner.");
    admin.call("PUT", "/admin/films/ml2", edited).ok();

    let enrich = |key: &str| format!("enrich --data data {services} --tmdb-key {key}");
    let refusal = workspace.run(&enrich("not-the-key")).unwrap_err();
    assert!(
        refusal.contains("TMDB: it does not accept this key") && !refusal.contains("not-the-key"),
        "{refusal}"
    );
    let queries = record.lock().unwrap().queries.clone();
    assert_eq!(Vec::from_iter(queries.iter().map(|query| query.1)), [40, 40, 40, 10]);
    assert!(queries[1].0 - queries[0].0 >= Duration::from_secs(2), "Retry-After is obeyed");
    assert_eq!(server.visitor().get("/session").ok()["tmdb"], false);

    record.lock().unwrap().movies_allowed = 30;
    workspace.fail(&enrich(KEY), "Run this again");
    record.lock().unwrap().movies_allowed = usize::MAX;
    admin.post("/admin/enrichments", json!({ "tmdb_key": KEY })).ok();
    assert!(admin.job_outcome().contains("TMDB knows 49 of the 50 films"));
    assert!(
        (49..58).contains(&record.lock().unwrap().movies_asked.len()),
        "only those under way are asked again"
    );

    let film = |id: &str| server.visitor().get(&format!("/films/{id}")).ok();
    let (first, second) = (film("ml1"), film("ml2"));
    assert_eq!(column(&first["credits"], "/nodes/0/name"), ["Drama", "Sam Lee", "France"]);
    assert_eq!(
        column(&second["credits"], "/nodes/0/film_count"),
        ["51", "49", "50"],
        "the two Sam Lees stay apart"
    );
    assert_eq!(
        (&first["summary"], &second["summary"]),
        (&json!("Told by TMDB."), &json!("Told by the owner."))
    );
    assert_eq!(first["trailer_url"], "https://www.youtube.com/watch?v=real");
    let poster = |width: &str| {
        server.visitor().page(&format!("{}{width}", first["poster_url"].as_str().unwrap())).bytes
    };
    assert_eq!(poster(""), png(500, 750));
    assert_eq!(image::load_from_memory(&poster("&w=200")).unwrap().width(), 200);
    assert!(server.visitor().page("/").text.contains("not endorsed, certified"));

    admin.call("DELETE", "/admin/films/ml1/poster", Value::Null).ok();
    let asked = || {
        let record = record.lock().unwrap();
        (record.queries.len(), record.movies_asked.len())
    };
    let before = asked();
    let again = workspace.succeed(&enrich(KEY));
    assert!(
        again.contains("has all of this already") && again.contains("Kept as admins set them"),
        "{again}"
    );
    assert_eq!(
        (asked(), &admin.get("/admin/films/ml1").ok()["has_poster"]),
        (before, &json!(false))
    );
}
