//! The catalogue and a shopper's shelves, through the API.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{
    fixture,
    harness::{Workspace, column, race},
};

#[test]
fn a_film_shows_what_was_imported() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let visitor = server.visitor();
    let film = visitor.get("/films/ml1").ok();
    assert_eq!(
        [&film["title"], &film["year"], &film["genres"], &film["price_cents"]],
        [&json!("The Trail 1"), &json!(1941), &json!(["Western"]), &json!(200)]
    );
    assert_eq!(
        film["rating_count"],
        fixture::ratings(60).filter(|&(_, film, _)| film == 1).count()
    );
    assert_eq!(
        column(&film["credits"], "/relation"),
        ["has_genre", "director", "has_country", "actor", "has_based_on"]
    );
    assert_eq!(
        column(&film["credits"][3]["nodes"], "/name"),
        ["Second Lead", "Director 1", "An Extra"]
    );
    assert_eq!(column(&film["similar"], "/id")[..4], ["ml2", "ml3", "ml4", "ml5"]);

    let poster = visitor.page(film["poster_url"].as_str().unwrap());
    assert_eq!(poster.header("content-type"), "image/png");
    assert!(poster.header("cache-control").contains("immutable"));
    assert!(visitor.get("/films/ml2/poster").text.starts_with("<svg"));

    let director = film["credits"][1]["nodes"][0]["id"].as_str().unwrap();
    let node = visitor.get(&format!("/nodes/{director}")).ok();
    assert_eq!(
        (&node["film_count"], column(&node["relations"], "/name")),
        (&json!(5), vec!["director".into(), "actor".into()])
    );
    assert_eq!(visitor.list(&format!("/films?node={director}&relation=actor"), "/id"), ["ml1"]);
}

#[test]
fn films_are_filtered_sorted_and_paged() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let visitor = server.visitor();
    assert_eq!(visitor.list("/films?genre=western&decade=1970", "/id"), ["ml30"]);
    assert_eq!(visitor.list("/films?country=France&sort=oldest&limit=2", "/id"), ["ml31", "ml32"]);
    assert_eq!(visitor.list("/films?max_price_cents=200&sort=newest&limit=1", "/id"), ["ml30"]);
    assert_eq!(visitor.list("/films?sort=title&limit=1", "/title"), ["The Revue 31"]);
    let averages = visitor.list("/films?min_rating=4.2&limit=100", "/rating_average");
    let is_shown_as_enough =
        |average: &&String| *format!("{:.1}", average.parse::<f32>().unwrap()) >= *"4.2";
    let all = visitor.list("/films?limit=100", "/rating_average");
    assert!((1..60).contains(&averages.len()));
    assert_eq!(Vec::from_iter(&averages), Vec::from_iter(all.iter().filter(is_shown_as_enough)));

    let (mut seen, mut path) = (Vec::new(), Some("/films?limit=7".to_owned()));
    while let Some(page) = path.map(|path| visitor.get(&path).ok()) {
        seen.extend(column(&page["items"], "/id"));
        path = page["next"].as_str().map(|cursor| format!("/films?limit=7&cursor={cursor}"));
    }
    assert_eq!(seen, visitor.list("/films?limit=100", "/id"));

    assert_eq!(visitor.list("/search?q=trial+7", "/id")[0], "ml7");
    assert_eq!(
        column(&visitor.get("/search?q=second+lead").ok()["people"], "/name"),
        ["Second Lead"]
    );
}

#[test]
fn home_repeats_no_film_but_in_the_chart_of_the_top_rated() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    for (caller, picks) in [(server.visitor(), 0), (server.shopper("first"), 14)] {
        let home = caller.get("/home").ok();
        let mut films = column(&home["for_you"], "/film/id");
        assert_eq!(films.len(), picks);
        let (chart, rows): (Vec<_>, Vec<_>) = home["rows"]
            .as_array()
            .unwrap()
            .iter()
            .partition(|row| row["theme"]["kind"] == "top_rated");
        films.extend(rows.iter().flat_map(|row| column(&row["films"], "/id")));
        assert!(films.len() > 40 && films.len() == films.iter().collect::<HashSet<_>>().len());
        let best = caller.get("/films?sort=top_rated&limit=5").ok();
        assert_eq!(column(&chart[0]["films"], "/id")[..5], column(&best["items"], "/id"));
    }
}

#[test]
fn ratings_can_be_changed_and_removed_and_the_totals_follow() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    let histogram = || shopper.get("/films/ml1").ok()["histogram"].clone();
    let mut expected = histogram();

    race(10, |racer| shopper.rate("ml1", (racer + 1) as f64 / 2.0));
    shopper.rate("ml1", 0.5);
    expected[0] = json!(1);
    assert_eq!(
        (histogram(), shopper.list("/me/ratings", "/stars")),
        (expected.clone(), vec!["0.5".to_owned()])
    );

    for _twice in 0..2 {
        shopper.call("DELETE", "/me/ratings/ml1", Value::Null).ok();
        shopper.call("PUT", "/me/wishlist/ml3", Value::Null).ok();
    }
    expected[0] = json!(0);
    assert_eq!(histogram(), expected);
    assert_eq!(shopper.list("/me/wishlist", "/id"), ["ml3"]);
    shopper.call("DELETE", "/me/wishlist/ml3", Value::Null).ok();
    assert_eq!(shopper.get("/me/films/ml3").ok()["wishlisted"], false);
}

#[test]
fn a_later_page_holds_its_place_while_the_list_changes() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let shopper = server.shopper("first");
    (1..=6).for_each(|film| shopper.put(&format!("/me/wishlist/ml{film}")));
    let (all, first) =
        (shopper.list("/me/wishlist", "/id"), shopper.get("/me/wishlist?limit=4").ok());
    all[..5].iter().for_each(|film| _ = shopper.delete(&format!("/me/wishlist/{film}")).ok());
    assert_eq!(
        shopper.list(&format!("/me/wishlist?cursor={}", first["next"].as_str().unwrap()), "/id"),
        all[5..]
    );
}
