//! Writes of every kind, and a check that each one that was acknowledged is there.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use rand::{Rng, SeedableRng, rngs::SmallRng};
use serde_json::{Value, json};

use crate::{
    fixture::{FILMS, is_western},
    harness::{Answer, Caller, Server, column},
};

const GRANT: i64 = 301;

/// One shopper's and the admin's writes.
pub struct Traffic {
    name: String,
    shopper: Caller,
    admin: Caller,
    stopped: AtomicBool,
    pub acknowledged: AtomicUsize,
    /// For each film, the last acknowledged half stars, and any that were sent since.
    ratings: Mutex<HashMap<String, Vec<u8>>>,
    orders: Mutex<HashSet<String>>,
    /// Acknowledged, and sent.
    grants: Mutex<[i64; 2]>,
    nodes: Mutex<Vec<String>>,
}

impl Traffic {
    pub fn new(server: &Server, admin: &Caller, name: &str) -> Self {
        let (stopped, acknowledged, ratings, orders, grants, nodes) = Default::default();
        let (shopper, admin) = (server.shopper(name), admin.clone());
        Self {
            name: name.to_owned(),
            shopper,
            admin,
            stopped,
            acknowledged,
            ratings,
            orders,
            grants,
            nodes,
        }
    }

    /// Writes through each of `addresses` in turn while `meanwhile` runs.
    pub fn during<T>(&self, addresses: &[&str], seed: u64, meanwhile: impl FnOnce() -> T) -> T {
        self.stopped.store(false, Ordering::Relaxed);
        std::thread::scope(|scope| {
            for (number, write) in
                [Self::rate, Self::buy, Self::buy, Self::edit].into_iter().enumerate()
            {
                scope.spawn(move || {
                    let mut rng = SmallRng::seed_from_u64(seed * 10 + number as u64);
                    for address in addresses
                        .iter()
                        .cycle()
                        .take_while(|_| !self.stopped.load(Ordering::Relaxed))
                    {
                        write(self, address, &mut rng);
                    }
                });
            }
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(meanwhile));
            self.stopped.store(true, Ordering::Relaxed);
            outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn took(&self, answer: Answer) -> Option<Value> {
        assert_ne!(answer.status, 500, "{}", answer.text);
        if matches!(answer.status, 0 | 503) {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let took = (200..300).contains(&answer.status);
        self.acknowledged.fetch_add(took.into(), Ordering::Relaxed);
        took.then(|| answer.ok())
    }

    fn rate(&self, address: &str, rng: &mut SmallRng) {
        let (film, halves) =
            (format!("ml{}", rng.random_range(1..=FILMS)), rng.random_range(1..=10));
        let stars = json!({ "stars": f64::from(halves) / 2.0 });
        let took =
            self.took(self.shopper.at(address).call("PUT", &format!("/me/ratings/{film}"), stars));
        let mut ratings = self.ratings.lock().unwrap();
        let possible = ratings.entry(film).or_insert(vec![0]);
        possible.retain(|_| took.is_none());
        possible.push(halves);
    }

    fn buy(&self, address: &str, rng: &mut SmallRng) {
        let granted = self
            .admin
            .at(address)
            .post(&format!("/admin/accounts/{}/credit", self.name), json!({ "cents": GRANT }));
        let granted = self.took(granted).is_some();
        self.grants
            .lock()
            .unwrap()
            .iter_mut()
            .zip([granted, true])
            .for_each(|(sum, counts)| *sum += i64::from(counts) * GRANT);
        let film = rng.random_range(1..=FILMS);
        let purchase = json!({ "film_id": format!("ml{film}"), "price_cents": if is_western(film) { 200 } else { 500 } });
        if let Some(order) = self.took(self.shopper.at(address).post("/me/orders", purchase)) {
            self.orders.lock().unwrap().insert(order["id"].as_str().unwrap().to_owned());
        }
    }

    fn edit(&self, address: &str, rng: &mut SmallRng) {
        let edit = json!({ "action": "add_node", "kind": "person", "name": format!("Extra {}", rng.random::<u64>()) });
        if let Some(edited) = self.took(self.admin.at(address).post("/admin/graph/edits", edit)) {
            self.nodes.lock().unwrap().push(edited["vertex"]["id"].as_str().unwrap().to_owned());
        }
    }

    #[track_caller]
    pub fn check(&self, address: &str) {
        let (shopper, admin) = (self.shopper.at(address), self.admin.at(address));
        let halves = |rated: &Value| {
            (
                rated["film"]["id"].as_str().unwrap().to_owned(),
                (2.0 * rated["stars"].as_f64().unwrap()) as u8,
            )
        };
        let stored: HashMap<_, _> = shopper.all("/me/ratings").iter().map(halves).collect();
        for (film, possible) in &*self.ratings.lock().unwrap() {
            assert!(
                possible.contains(stored.get(film).unwrap_or(&0)),
                "a rating of {film} was lost"
            );
        }

        let (orders, ledger) = (shopper.all("/me/orders"), shopper.all("/me/ledger"));
        let receipts = HashSet::from_iter(column(&json!(orders), "/id"));
        assert!(self.orders.lock().unwrap().is_subset(&receipts), "an order was lost");
        let total = |kind| {
            ledger
                .iter()
                .filter(|entry| entry["kind"] == kind)
                .map(|entry| entry["cents"].as_i64().unwrap())
                .sum::<i64>()
        };
        let (paid, [acknowledged, sent]) = (
            orders.iter().map(|order| order["price_cents"].as_i64().unwrap()).sum::<i64>(),
            *self.grants.lock().unwrap(),
        );
        assert!((acknowledged..=sent).contains(&total("grant")), "credit was lost or made up");
        assert_eq!(
            (total("purchase"), &shopper.get("/me").ok()["credit_cents"]),
            (-paid, &json!(total("grant") - paid))
        );

        for nodes in self.nodes.lock().unwrap().chunks(1000) {
            let found = admin.post("/admin/graph/subgraph", json!(nodes)).ok();
            assert_eq!(
                found["vertices"].as_array().unwrap().len(),
                nodes.len(),
                "a graph edit was lost"
            );
        }
    }
}
