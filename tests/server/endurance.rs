//! Kills, a full disk and a long load. `docs/contributing.md` says how to run each at length.

use std::{
    io::Write,
    sync::atomic::{AtomicUsize, Ordering},
    thread::sleep,
    time::{Duration, Instant},
};

use rand::{Rng, SeedableRng, rngs::SmallRng};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::{
    fixture::FILMS,
    harness::{Workspace, eventually, race},
    traffic::Traffic,
};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn nothing_that_was_acknowledged_is_lost_to_a_kill() {
    const OPTIONS: &str = "--write-buffer 64 --token-lifetime 86400";
    const RATERS: u32 = 20;
    let (workspace, mut rng) = (Workspace::embedded().with_stock(), SmallRng::seed_from_u64(1));
    let mut server = workspace.serve(OPTIONS);
    let (admin, mut rounds) = (server.admin(&workspace), Vec::new());
    let (mut imports, mut trainings) = (0, 0);
    for round in 0..setting("REELGRAPH_KILLS", 4) {
        let ratings = (0..RATERS)
            .flat_map(|rater| (1..=FILMS).map(move |film| format!("{rater},{film},3\n")));
        workspace.write("more.csv", format!("user,movieId,rating\n{}", String::from_iter(ratings)));
        let import = format!("import --data data more.csv --source round{round}");
        let job =
            if round % 2 == 0 { &import } else { "train --data data --model ease --device cpu" };
        let traffic = Traffic::new(&server, &admin, &format!("shopper{round}"));
        let running = traffic.during(&[&server.address], round, || {
            let running = workspace.command(job).spawn().unwrap();
            sleep(Duration::from_millis(
                rng.random_range(100..setting("REELGRAPH_KILL_WITHIN_MS", 2500)),
            ));
            server.process.signal(Signal::KILL);
            running
        });
        drop(server);
        let said = String::from_utf8(running.wait_with_output().unwrap().stdout).unwrap();

        server = workspace.serve(OPTIONS);
        traffic.check(&server.address);
        let state = admin.at(&server.address).get("/admin/training").ok();
        if said.starts_with("Published") {
            assert!(said.contains(&format!("run {}.", state["lineup"]["for_you"])), "{said}");
            trainings += 1;
        }
        if round % 2 == 0 {
            let was_whole = workspace.succeed(&import).contains("has all of this already");
            assert!(was_whole || !said.starts_with("Imported"), "an import was lost");
            let again = workspace.succeed(&format!("{import} --dry-run"));
            assert!(
                again.contains(&format!(
                    "Ratings: 0 added, 0 updated, {} unchanged",
                    RATERS * FILMS
                )),
                "{again}"
            );
            imports += usize::from(said.starts_with("Imported"));
        }
        rounds.push(traffic);
    }
    rounds.iter().for_each(|traffic| traffic.check(&server.address));
    let writes: usize =
        rounds.iter().map(|traffic| traffic.acknowledged.load(Ordering::Relaxed)).sum();
    println!(
        "{} kills; {writes} writes, {imports} imports and {trainings} trainings were acknowledged",
        rounds.len()
    );
    assert!(writes > 0);
}

#[test]
#[ignore = "REELGRAPH_SMALL_DISK must name a file system of a few hundred megabytes, which this fills"]
fn a_full_disk_is_a_clear_error_until_there_is_room() {
    let (workspace, disk) = (
        Workspace::embedded(),
        tempfile::tempdir_in(std::env::var("REELGRAPH_SMALL_DISK").unwrap()).unwrap(),
    );
    std::os::unix::fs::symlink(disk.path(), workspace.path("data")).unwrap();
    let workspace = workspace.with_stock();
    // The engine sets aside a buffer's worth of disk, which must run out too.
    let server = workspace.serve("--write-buffer 64");
    let (admin, shopper) = (server.admin(&workspace), server.shopper("first"));
    let traffic = Traffic::new(&server, &admin, "second");
    let rate =
        || shopper.call("PUT", "/me/ratings/ml1", json!({ "stars": rand::random_range(1..=5) }));
    traffic.during(&[&server.address], 0, || {
        for _ in 0..2 {
            let mut ballast = tempfile::tempfile_in(disk.path()).unwrap();
            while ballast.write_all(&[0; 4096]).is_ok() {}
            let refusal = eventually(|| Some(rate()).filter(|answer| answer.status != 204));
            assert_eq!(refusal.refused(507)["code"], "disk_full");
            assert_eq!(shopper.page("/").status, 200);
            sleep(Duration::from_secs(2));
            drop(ballast);
            eventually(|| (rate().status == 204).then_some(()));
        }
    });
    drop(server);
    traffic.check(&workspace.serve("").address);
}

#[test]
#[ignore = "it takes REELGRAPH_SOAK_MINUTES, or 30"]
fn a_long_mixed_load_meets_no_fault_and_memory_levels_off() {
    let workspace = Workspace::embedded();
    let server = workspace.serve("--demo --token-lifetime 86400");
    let (admin, films) = (server.admin(&workspace), server.visitor().all("/films"));
    let shoppers: Vec<_> =
        (0..25).map(|number| server.shopper(&format!("shopper{number}"))).collect();
    let (started, length) =
        (Instant::now(), Duration::from_secs(60 * setting("REELGRAPH_SOAK_MINUTES", 30)));
    let requests = AtomicUsize::new(0);
    let memory = race(5, |thread| {
        let (mut rng, mut memory) = (SmallRng::seed_from_u64(thread as u64), Vec::new());
        while started.elapsed() < length {
            let (shopper, film) = (
                &shoppers[rng.random_range(0..shoppers.len())],
                &films[rng.random_range(0..films.len())],
            );
            let (id, node) = (film["id"].as_str().unwrap(), rng.random::<u32>());
            let history = format!(
                "Name,Year,Rating\n{},{},{}\n",
                film["title"],
                film["year"],
                rng.random_range(1..=5)
            );
            let answer = match (thread, rng.random_range(0..12)) {
                (0, kind) => {
                    memory.push(server.process.megabytes_with_children());
                    sleep(Duration::from_secs(5));
                    match kind {
                        0 => admin.post("/admin/training", json!({ "model": "ease", "device": "cpu" })),
                        1 => admin.get("/admin/backup"),
                        2 => admin.get("/admin/dashboard"),
                        3 => admin.post("/admin/graph/query", json!({ "language": "surrealql", "query": "SELECT * FROM film LIMIT 9" })),
                        4..8 => shopper.upload("POST", "/me/imports", history),
                        _ => admin.post("/admin/graph/edits", json!({ "action": "add_node", "kind": "person", "name": node.to_string() })),
                    }
                }
                (_, 0 | 1) => shopper.page("/"),
                (_, 2) => shopper.page(&format!("/films/{id}")),
                (_, 3) => shopper.page(film["poster_url"].as_str().unwrap()),
                (_, 4 | 5) => shopper.get(&format!(
                    "/search?q={:.3}",
                    reelgraph_import::ids::slug(film["title"].as_str().unwrap())
                )),
                (_, 6 | 7) => shopper.get("/me/recommendations"),
                (_, 8) => shopper.call(
                    "PUT",
                    &format!("/me/ratings/{id}"),
                    json!({ "stars": rng.random_range(1..=5) }),
                ),
                (_, 9) => shopper.call("DELETE", &format!("/me/ratings/{id}"), Value::Null),
                (_, 10) => shopper.post(
                    "/me/orders",
                    json!({ "film_id": id, "price_cents": film["price_cents"] }),
                ),
                _ => shopper.call(
                    ["PUT", "DELETE"][node as usize % 2],
                    &format!("/me/wishlist/{id}"),
                    Value::Null,
                ),
            };
            assert!((200..500).contains(&answer.status), "{}: {}", answer.status, answer.text);
            requests.fetch_add(1, Ordering::Relaxed);
            sleep(Duration::from_millis(setting("REELGRAPH_SOAK_PAUSE_MS", 0)));
        }
        memory
    });
    let peaks: Vec<_> = memory[0]
        .chunks(memory[0].len().div_ceil(6))
        .map(|part| part.iter().copied().fold(0.0, f64::max))
        .collect();
    println!(
        "{requests:?} requests; the most megabytes held in each sixth of the time: {peaks:.0?}"
    );
    assert!(peaks[5] < 1.15 * peaks[2].max(peaks[3]));
}
