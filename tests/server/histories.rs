//! A shopper's history from Letterboxd or IMDb.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng, rngs::SmallRng};
use serde_json::{Value, json};

use crate::{
    fixture::zip_of,
    harness::{Caller, Workspace, column},
};

const RATINGS: &str = "Date,Name,Year,Letterboxd URI,Rating
2020-01-01,The Trail 1,1941,a,4.5
2020-01-02,Hamlet,1990,b,3
2020-01-03,The Trail 2,,c,2
2020-01-04,\"Unclosed,1950,d,1
2020-01-05,Nowhere,1999,e,5
2020-01-06,The Trail 3,1943,f,eleven
2020-01-07,The Trail 4,1944,g,1
";

fn with_hamlets() -> Workspace {
    let workspace = Workspace::stocked();
    workspace.write("plays.csv", "id,title,year,imdb_id\nh1,Hamlet,1990,tt0000101\nh2,Hamlet,1990,\nh3,Hamlet,1948,tt0000103\n");
    workspace.succeed("import --data data plays.csv");
    workspace
}

fn ratings(shopper: &Caller) -> Vec<String> {
    let mut ratings: Vec<_> = shopper
        .all("/me/ratings")
        .iter()
        .map(|rated| format!("{} {}", rated["film"]["id"].as_str().unwrap(), rated["stars"]))
        .collect();
    ratings.sort();
    ratings
}

#[test]
fn a_letterboxd_zip_is_previewed_imported_with_picks_and_undone() {
    let workspace = with_hamlets();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    shopper.rate("ml4", 5.0);
    let list = |rows: &str| format!("Date,Name,Year,Letterboxd URI\n{rows}");
    let zip = zip_of(&[
        (
            "deleted/ratings.csv",
            b"Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,The Trail 9,1949,z,1\n",
        ),
        ("ratings.csv", RATINGS.as_bytes()),
        ("watchlist.csv", list("2021-01-01,The Revue 31,1971,h\n").as_bytes()),
        (
            "watched.csv",
            list("2020-01-01,The Trail 1,1941,a\n2020-02-02,The Trail 5,1945,i\n").as_bytes(),
        ),
    ]);
    let send = |query: &str| shopper.upload("POST", &format!("/me/imports{query}"), zip.clone());
    let fives =
        |film: &str| server.visitor().get(&format!("/films/{film}")).ok()["histogram"][8].clone();

    let preview = send("?preview=true").ok();
    assert_eq!(column(&preview["matched"], "/films/0/id"), ["ml1", "ml4", "ml31", "ml5"]);
    assert_eq!(column(&preview["ambiguous"][0]["films"], "/id"), ["h1", "h2"]);
    assert_eq!(column(&preview["ambiguous"], "/title"), ["Hamlet", "The Trail 2"]);
    assert_eq!(column(&preview["not_stocked"], "/title"), ["Nowhere"]);
    assert_eq!(
        column(&preview["invalid"], "/place"),
        ["ratings.csv, line 5", "ratings.csv, line 7"]
    );
    assert_eq!((ratings(&shopper), fives("ml1")), (vec!["ml4 5.0".to_owned()], json!(0)));

    let row = &preview["ambiguous"][0]["row"];
    send(&format!("?picks={row}:h3")).refused(422);
    let import = send(&format!("?picks={row}:h2")).ok()["import"].clone();
    assert_eq!(
        ratings(&shopper),
        ["h2 3.0", "ml1 4.5", "ml4 5.0"],
        "a later rating made here stands"
    );
    assert_eq!(shopper.list("/me/wishlist", "/id"), ["ml31"]);
    assert_eq!(shopper.list("/me/dismissed", "/id"), ["ml5"]);
    assert_eq!(fives("ml1"), 1);
    assert_eq!(send("").ok()["import"]["id"], "", "the same file changes nothing");
    assert_eq!(shopper.all("/me/imports"), std::slice::from_ref(&import));

    shopper.rate("h2", 1.0);
    let path = format!("/me/imports/{}", import["id"].as_str().unwrap());
    server.shopper("second").call("DELETE", &path, Value::Null).refused(404);
    shopper.call("DELETE", &path, Value::Null).ok();
    assert_eq!(ratings(&shopper), ["h2 1.0", "ml4 5.0"]);
    assert_eq!(
        (fives("ml1"), shopper.all("/me/wishlist").len(), shopper.all("/me/dismissed").len()),
        (json!(0), 0, 0)
    );
    shopper.call("DELETE", &path, Value::Null).refused(404);
}

#[test]
fn imdb_files_match_by_id_first_and_count_out_of_ten() {
    let workspace = with_hamlets();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    let send = |file: &str| shopper.upload("POST", "/me/imports", file).ok();
    let report = send(
        "Const,Your Rating,Date Rated,Title,Title Type,IMDb Rating,Year\ntt0000101,9,2020-01-01,Amleto,Película,6.7,1990\n\
         tt0000999,8,2020-01-01,The Trail 1,TV Series,9,1941\ntt0000998,7,2020-01-01,Hamlet,Movie,7,1948\n\
         tt0000997,1,2020-01-01,The Trail 2,Movie,7,1942\n",
    );
    assert_eq!(column(&report["not_stocked"], "/title"), ["The Trail 1", "Hamlet"]);
    send(
        "\"position\",\"const\",\"created\",\"Title\",\"Title type\",\"You rated\",\"Year\"\n\
         \"1\",\"tt0000103\",\"Sun Mar  1 00:00:00 2015\",\"Hamlet\",\"Feature Film\",\"\",\"1948\"\n",
    );
    assert_eq!(ratings(&shopper), ["h1 4.5", "ml2 0.5"]);
    assert_eq!(shopper.list("/me/wishlist", "/id"), ["h3"]);
}

#[test]
fn files_that_are_ambiguous_or_too_large_are_refused_with_the_cause() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    let list = "Date,Name,Year,Letterboxd URI\n2020-01-01,The Trail 1,1941,a\n";
    for (file, cause) in [
        (list.into(), "only the name watchlist.csv or watched.csv"),
        (b"hello".to_vec(), "Is this an export from Letterboxd or IMDb?"),
        (zip_of(&[("ratings.csv", &vec![b'\n'; 51 << 20])]), "unpacks to 50 MB or more"),
        (vec![b'x'; 2 << 20], "line 1 is longer than 1 MB"),
    ] {
        let problem = shopper.upload("POST", "/me/imports", file).refused(422);
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    shopper.upload("POST", "/me/imports", vec![b'\n'; 20 << 20]).refused(413);
    assert_eq!(
        shopper.upload("POST", "/me/imports?name=watchlist.csv", list).ok()["import"]["wishlisted"],
        1
    );
}

/// What a shopper did, for a model that plays it all from the start.
enum Event {
    /// Its id, and each film's stars and year of rating, or `None` for a wish.
    Import(String, Vec<(u32, Option<(u8, u32)>)>),
    Rate(u32, Option<u8>),
    Unwish(u32),
}

/// The ratings as [`ratings`] gives them, and the wishlist.
fn played(events: &[Event]) -> (Vec<String>, Vec<String>) {
    let (mut rated, mut wished) = (BTreeMap::new(), BTreeMap::new());
    for event in events {
        match *event {
            Event::Rate(film, Some(stars)) => _ = rated.insert(film, (stars, u32::MAX)),
            Event::Rate(film, None) => _ = rated.remove(&film),
            Event::Unwish(film) => _ = wished.remove(&film),
            Event::Import(_, ref rows) => {
                for &(film, said) in rows {
                    let Some((stars, year)) = said else {
                        wished.insert(film, format!("ml{film}"));
                        continue;
                    };
                    if rated
                        .get(&film)
                        .is_none_or(|&(old, old_year)| old != stars && old_year <= year)
                    {
                        rated.insert(film, (stars, year));
                    }
                }
            }
        }
    }
    (
        rated.iter().map(|(film, (stars, _))| format!("ml{film} {stars}.0")).collect(),
        wished.into_values().collect(),
    )
}

#[test]
fn after_any_imports_undos_and_ratings_a_shopper_has_what_the_rest_give() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("--trusted-proxy 127.0.0.1");
    for seed in 0..5 {
        let shopper = server
            .shopper(&format!("shopper{seed}"))
            .with("x-forwarded-for", &format!("192.0.2.{seed}"));
        let (mut rng, mut events) = (SmallRng::seed_from_u64(seed), Vec::new());
        for step in 0..40 {
            let imports: Vec<_> =
                (0..events.len()).filter(|&at| matches!(events[at], Event::Import(..))).collect();
            let (film, before) = (rng.random_range(1..=4), played(&events));
            match rng.random_range(0..10) {
                0..4 => {
                    let (mut rows, mut files) = (
                        Vec::new(),
                        ["Date,Name,Year,Rating\n", "Date,Name,Year\n"].map(str::to_owned),
                    );
                    for film in (1..=4).filter(|_| rng.random_bool(0.6)).collect::<Vec<_>>() {
                        let said = rng
                            .random_bool(0.75)
                            .then(|| (rng.random_range(3..=5), rng.random_range(2010..2015)));
                        let (stars, year) = said.map_or((String::new(), 2010), |(stars, year)| {
                            (format!(",{stars}"), year)
                        });
                        files[usize::from(said.is_none())] +=
                            &format!("{year}-01-01,The Trail {film},{}{stars}\n", 1940 + film);
                        rows.push((film, said));
                    }
                    let zip = zip_of(&[
                        ("ratings.csv", files[0].as_bytes()),
                        ("watchlist.csv", files[1].as_bytes()),
                    ]);
                    let id = shopper.upload("POST", "/me/imports", zip).ok()["import"]["id"].take();
                    events.extend(
                        (id != "").then(|| Event::Import(id.as_str().unwrap().to_owned(), rows)),
                    );
                }
                4..7 if !imports.is_empty() => {
                    let Event::Import(id, _) =
                        events.remove(imports[rng.random_range(0..imports.len())])
                    else {
                        unreachable!()
                    };
                    shopper.delete(&format!("/me/imports/{id}")).ok();
                }
                7 if before.0.iter().any(|rated| rated.starts_with(&format!("ml{film} "))) => {
                    shopper.delete(&format!("/me/ratings/ml{film}")).ok();
                    events.push(Event::Rate(film, None));
                }
                8 if before.1.contains(&format!("ml{film}")) => {
                    shopper.delete(&format!("/me/wishlist/ml{film}")).ok();
                    events.push(Event::Unwish(film));
                }
                9 => {
                    shopper.rate(&format!("ml{film}"), 1.0);
                    events.push(Event::Rate(film, Some(1)));
                }
                _ => {}
            }
            let mut wished = shopper.list("/me/wishlist", "/id");
            wished.sort();
            assert_eq!((ratings(&shopper), wished), played(&events), "seed {seed}, step {step}");
        }
    }
}
