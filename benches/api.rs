//! What shoppers and an admin do over HTTP.

use std::time::Duration;

use axum::{body::Body, http::Request};
use reelgraph_import::ids::slug;
use serde_json::{Value, json};

use crate::{
    harness::{Caller, Server, Workspace, eventually},
    load::{self, Load},
    row, timed,
};

const SHOPPERS: usize = 24;
const RATINGS_EACH: usize = 50;
const CLIENTS: usize = 4;
const WRITERS: usize = 32;

pub struct People {
    admin: Caller,
    shoppers: Vec<(Caller, Value)>,
    /// The 1,000 most popular.
    films: Vec<Value>,
}

fn median(latencies: impl Iterator<Item = Duration>) -> Duration {
    Load::of(latencies.collect(), Duration::MAX).percentile(50)
}

impl People {
    pub fn sign_up(server: &Server, workspace: &Workspace) -> Self {
        let page = |page| server.visitor().get(&format!("/films?limit=100&cursor=p{}", page * 100));
        let pages = (0..10).map(page).take_while(|answer| answer.status == 200);
        let films =
            pages.flat_map(|answer| answer.ok()["items"].as_array().unwrap().clone()).collect();
        let mut people = Self { admin: server.admin(workspace), shoppers: Vec::new(), films };
        for number in 0..SHOPPERS {
            let name = format!("shopper{number}");
            server
                .visitor()
                .post(
                    "/auth/register",
                    json!({ "username": name, "password": crate::harness::PASSWORD }),
                )
                .ok();
            let token = server.tokens(&name)["access_token"].clone();
            let shopper = server.bearing(&token);
            (0..RATINGS_EACH).for_each(|turn| {
                shopper.rate(people.film(number + turn * 7, "id"), 5.0 - (turn % 3) as f64)
            });
            people.shoppers.push((shopper, token));
        }
        people
    }

    pub fn at(self, server: &Server) -> Self {
        let shoppers =
            self.shoppers.into_iter().map(|(shopper, token)| (shopper.at(&server.address), token));
        Self { admin: self.admin.at(&server.address), shoppers: shoppers.collect(), ..self }
    }

    fn film(&self, number: usize, field: &str) -> &str {
        self.films[number % self.films.len()][field].as_str().unwrap()
    }

    fn request(&self, number: usize, path: &str, signed_in: bool) -> axum::http::request::Builder {
        let (request, token) = (
            Request::builder().uri(path).header("host", "store"),
            &self.shoppers[number % SHOPPERS].1,
        );
        if signed_in {
            request.header("authorization", format!("Bearer {}", token.as_str().unwrap()))
        } else {
            request
        }
    }

    fn get(&self, signed_in: bool, path: impl Fn(usize) -> String) -> Load {
        load::run(&self.admin.address, CLIENTS, |number| {
            self.request(number, &path(number), signed_in).body(Body::empty()).unwrap()
        })
    }

    /// Each is a shopper's first request for that list, so nothing of it is in memory.
    pub fn first_lists(&self) {
        let lists = || {
            median(
                self.shoppers
                    .iter()
                    .map(|(shopper, _)| timed(|| shopper.get("/me/recommendations").ok()).1),
            )
        };
        let stored = lists();
        self.shoppers
            .iter()
            .zip(400..)
            .for_each(|((shopper, _), film)| shopper.rate(self.film(film, "id"), 4.5));
        let live = lists();
        row("a stored list, first read", format!("{stored:.1?}"));
        row(
            "the first list after a new rating",
            format!("{live:.1?}, {:.1} times that", live.div_duration_f64(stored)),
        );
    }

    pub fn reads(&self) {
        let health = self.get(false, |_| "/healthz".to_owned());
        row("`/healthz`", format!("{:.0} a second", health.per_second));
        let report = |what, load: Load| {
            let share = health.per_second / load.per_second;
            row(
                what,
                format!(
                    "{:.0} a second, 1/{share:.1} of `/healthz`, median {:.2?}",
                    load.per_second,
                    load.percentile(50)
                ),
            );
        };
        let words: Vec<_> = (0..self.films.len())
            .map(|film| slug(self.film(film, "title")).replace('-', "+"))
            .collect();
        report(
            "one film",
            self.get(false, |number| format!("/api/v1/films/{}", self.film(number, "id"))),
        );
        report(
            "a page of films",
            self.get(false, |number| format!("/api/v1/films?decade={}", 1930 + number % 9 * 10)),
        );
        report(
            "search, a whole title",
            self.get(false, |number| format!("/api/v1/search?q={}", words[number % words.len()])),
        );
        report(
            "search, as it is typed",
            self.get(false, |number| {
                format!("/api/v1/search?q={:.*}", 1 + number % 7, words[number % words.len()])
            }),
        );
        report(
            "24 recommendations with reasons",
            self.get(true, |_| "/api/v1/me/recommendations".to_owned()),
        );
        report("the home page, signed in", self.get(true, |_| "/".to_owned()));
        report(
            "a film's page, signed in",
            self.get(true, |number| format!("/films/{}", self.film(number, "id"))),
        );
        report(
            "a poster",
            self.get(false, |number| format!("{}&w=200", self.film(number, "poster_url"))),
        );
    }

    pub fn downloads(&self) {
        let (browser, page) =
            (self.admin.with("accept-encoding", "br"), self.shoppers[0].0.page("/").text);
        let paths = page
            .split("href=\"")
            .filter_map(|rest| rest.split('"').next())
            .filter(|path| path.starts_with("/pkg"));
        let bytes: usize = paths.map(|path| browser.page(path).bytes.len()).sum();
        row("a shopper's wasm, script and CSS", format!("{} KB", bytes / 1000));
    }

    pub fn writes(&self, workspace: &Workspace) {
        let load = load::run(&self.admin.address, WRITERS, |number| {
            let request = self.request(
                number,
                &format!("/api/v1/me/ratings/{}", self.film(number / SHOPPERS, "id")),
                true,
            );
            request
                .method("PUT")
                .header("content-type", "application/json")
                .body(json!({ "stars": 1 + number % 5 }).to_string().into())
                .unwrap()
        });
        let bare = load::bare_writes(workspace.path("bare"), WRITERS);
        row(
            "ratings from 32 clients",
            format!(
                "{:.0} a second, {:.2} of the bare {bare:.0}",
                load.per_second,
                load.per_second / bare
            ),
        );

        let (shopper, film) = (&self.shoppers[0].0, &self.films[0]);
        self.admin.post("/admin/accounts/shopper0/credit", json!({ "cents": 100_000 })).ok();
        let purchase = json!({ "film_id": film["id"], "price_cents": film["price_cents"] });
        row("a purchase", format!("{:.1?}", timed(|| shopper.post("/me/orders", purchase).ok()).1));
        let rows: String = self
            .films
            .iter()
            .map(|film| format!("2099-01-01,{},{},0.5\n", film["title"], film["year"]))
            .collect();
        let (_, took) = timed(|| {
            shopper.upload("POST", "/me/imports", format!("Date,Name,Year,Rating\n{rows}")).ok()
        });
        row(&format!("a history of {} ratings", self.films.len()), format!("{took:.1?}"));
    }

    pub fn administration(&self, with_console: bool) {
        let once = |what, method, path: &str, body: Value| {
            row(what, format!("{:.1?}", timed(|| self.admin.call(method, path, body).ok()).1))
        };
        once("the dashboard", "GET", "/admin/dashboard", Value::Null);
        once("the list of accounts", "GET", "/admin/accounts", Value::Null);
        once(
            "a shortest path",
            "GET",
            &format!("/admin/graph/path?from={}&to={}", self.film(1, "id"), self.film(300, "id")),
            Value::Null,
        );
        once(
            "renaming a film",
            "POST",
            "/admin/graph/edits",
            json!({ "action": "rename_node", "id": self.film(2, "id"), "name": "Renamed" }),
        );
        for what in ["the first typed query", "the next"].into_iter().filter(|_| with_console) {
            let query = format!("SELECT ->actor->person.name FROM film:{}", self.film(3, "id"));
            once(
                what,
                "POST",
                "/admin/graph/query",
                json!({ "language": "surrealql", "query": query }),
            );
        }
    }

    pub fn reads_while_training(&self) {
        let reads = || {
            self.get(true, |number| match number % 3 {
                0 => format!("/api/v1/films/{}", self.film(number, "id")),
                1 => format!("/api/v1/search?q={:.5}", slug(self.film(number, "title"))),
                _ => "/api/v1/me/recommendations".to_owned(),
            })
        };
        let idle = (reads(), reads()).1.percentile(99);
        let order = json!({ "model": "ripplenet", "device": "cpu", "settings": ["epochs=1000", "patience=1000"] });
        self.admin.post("/admin/training", order).ok();
        let at_first = reads().percentile(99);
        eventually(|| {
            self.admin.get("/admin/training").ok()["runs"][0]["device"]
                .as_str()
                .filter(|_| self.is_training())
                .map(drop)
        });
        let later = reads().percentile(99);
        let [first_ratio, later_ratio] = [at_first, later].map(|busy| busy.div_duration_f64(idle));
        row(
            "p99 of reads",
            format!(
                "{idle:.1?} idle, {first_ratio:.1} times that as training starts, {later_ratio:.1} times in its epochs"
            ),
        );
        self.admin.call("DELETE", "/admin/job", Value::Null).ok();
        self.admin.job_outcome();
    }

    fn is_training(&self) -> bool {
        self.admin.get("/admin/training").ok()["runs"][0]["state"] == "running"
    }
}
