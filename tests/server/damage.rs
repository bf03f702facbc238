//! A store whose files are damaged either opens whole or is refused unchanged.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use rand::{Rng, SeedableRng, rngs::SmallRng};
use serde_json::Value;

use crate::harness::{Caller, Process, Workspace};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// By their paths from `root`.
fn files(root: &Path, folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in root.join(folder).read_dir().unwrap().map(Result::unwrap) {
        let (kind, name) = (entry.file_type().unwrap(), folder.join(entry.file_name()));
        found.extend(kind.is_dir().then(|| files(root, &name)).into_iter().flatten());
        found.extend(kind.is_file().then(|| (name, fs::read(entry.path()).unwrap())));
    }
    found
}

fn contents(shopper: &Caller) -> Vec<Value> {
    let mut seen =
        Vec::from(["/me", "/me/orders", "/films?limit=100"].map(|path| shopper.get(path).ok()));
    seen.push(shopper.get("/films/ml1/poster").bytes.into());
    seen
}

/// The files of a store with seven purchases, its shopper, and what they saw.
fn store(is_killed: bool) -> (Files, Caller, Vec<Value>) {
    let workspace = Workspace::embedded().with_stock();
    let server = workspace.serve("");
    let shopper = server.customer(&server.admin(&workspace), "first");
    (1..=7).for_each(|film| shopper.buy(&format!("ml{film}")));
    // A crash may tear the last write, so that is one which nothing here depends on.
    server.tokens("first");
    let seen = contents(&shopper);
    if is_killed {
        drop(server)
    } else {
        assert!(server.interrupt())
    }
    (files(&workspace.path("data"), Path::new("store")), shopper, seen)
}

/// Whether it opened.
fn opens_whole_or_is_refused(
    damaged: &Files,
    shopper: &Caller,
    seen: &[Value],
    case: &str,
) -> bool {
    let workspace = Workspace::embedded();
    damaged
        .iter()
        .for_each(|(name, bytes)| workspace.write(&format!("data/{}", name.display()), bytes));
    let mut server =
        Process(workspace.command("serve --data data --listen 127.0.0.1:0").spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    if let Some(address) =
        lines.find_map(|line| Some(line.split_once("serving at http://")?.1.to_owned()))
    {
        assert!(contents(&shopper.at(&address)) == seen, "{case}");
        return true;
    }
    let error = std::io::read_to_string(server.0.stderr.take().unwrap()).unwrap();
    assert!(error.contains("reelgraph restore") || error.contains("is newer"), "{case}: {error}");
    let mut left = files(&workspace.path("data"), Path::new("store"));
    left.retain(|name, _| damaged.contains_key(name) || !name.ends_with("store/lock"));
    assert!(left == *damaged, "{case} changed the store");
    false
}

fn damage_each_file(is_killed: bool) {
    let ((whole, shopper, seen), mut rng) = (store(is_killed), SmallRng::seed_from_u64(1));
    assert!(opens_whole_or_is_refused(&whole, &shopper, &seen, "no damage"));
    let mut refusals = 0;
    for (name, bytes) in &whole {
        let mut damages = vec![("removing", None)];
        if !bytes.is_empty() {
            let mut flipped = bytes.clone();
            flipped[rng.random_range(0..bytes.len())] ^= 1 << rng.random_range(0..8);
            let cut = bytes[..rng.random_range(0..bytes.len())].to_vec();
            damages.extend([("flipping a bit of", Some(flipped)), ("truncating", Some(cut))]);
        }
        for (how, left) in damages {
            let mut damaged = whole.clone();
            damaged.remove(name);
            damaged.extend(left.map(|bytes| (name.clone(), bytes)));
            let case = format!("{how} {}", name.display());
            refusals += usize::from(!opens_whole_or_is_refused(&damaged, &shopper, &seen, &case));
        }
    }
    assert!(refusals >= 8);
    let mut emptied = whole.clone();
    emptied.retain(|name, _| !name.starts_with("store/database"));
    assert!(!opens_whole_or_is_refused(&emptied, &shopper, &seen, "removing the database"));
}

#[test]
fn each_file_of_a_stopped_store() {
    damage_each_file(false);
}

#[test]
fn each_file_of_a_killed_store() {
    damage_each_file(true);
}

#[test]
fn a_torn_last_write_is_normal() {
    let (whole, shopper, seen) = store(true);
    let log = whole
        .keys()
        .filter(|name| name.extension().is_some_and(|ending| ending == "log"))
        .max()
        .unwrap();
    let bytes = &whole[log];
    for torn in
        [bytes[..bytes.len() - 5].to_vec(), [bytes, &[9, 9, 9, 9, 200, 0, 1, 7][..]].concat()]
    {
        let mut damaged = whole.clone();
        damaged.insert(log.clone(), torn);
        assert!(opens_whole_or_is_refused(&damaged, &shopper, &seen, "a torn log"));
    }
}

#[test]
fn a_path_that_the_database_would_misread_is_refused() {
    let workspace = Workspace::embedded();
    workspace.fail("user add first --data odd/q?x=1", "no question mark");
    assert!(!workspace.path("odd").exists());
}
