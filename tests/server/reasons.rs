//! Every card's sentence, checked against the graph and the shopper's own records.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::{
    fixture,
    harness::{Caller, Server, Workspace, column},
};

/// The fixture, in which nine films in ten are dramas too, and two are films that nobody has chosen.
fn store() -> (Workspace, Server, Caller) {
    let workspace = Workspace::stocked();
    let dramas: String = (1..=54).map(|film| format!("{film},genre,Drama\n")).collect();
    workspace.write("more/facts.csv", format!("movie_id,relation,name\n{dramas}"));
    workspace.write(
        "more/movies.csv",
        "movieId,title,director\n61,Unseen (1999),Director 1\n62,Alone (1999),\n",
    );
    workspace.succeed("import --data data more");
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    (workspace, server, admin)
}

fn has_edge(shopper: &Caller, film: &Value, link: &Value) -> bool {
    let credits =
        shopper.get(&format!("/films/{}", film["id"].as_str().unwrap())).ok()["credits"].take();
    let credit =
        credits.as_array().unwrap().iter().find(|credit| credit["relation"] == link["relation"]);
    credit.is_some_and(|credit| credit["nodes"].as_array().unwrap().contains(&link["node"]))
}

/// Returns the kinds of sentence that it met.
fn check_cards(shopper: &Caller, did: &HashMap<&str, &str>, list: &str) -> HashSet<String> {
    let mut fans: HashMap<String, HashSet<u32>> = HashMap::new();
    for (user, film, _) in fixture::ratings(60).filter(|&(.., stars)| stars >= 4) {
        fans.entry(format!("ml{film}")).or_default().insert(user);
    }
    let cards =
        shopper.get(&format!("/me/recommendations?limit=100&list={list}")).ok()["items"].take();
    let mut kinds = HashSet::new();
    for card in cards.as_array().unwrap() {
        let (film, reason) = (&card["film"], &card["reason"]);
        let (id, text, link) =
            (film["id"].as_str().unwrap(), reason["text"].as_str().unwrap(), &reason["connection"]);
        assert!(
            list == "for_you" || !link.is_null(),
            "Ripples holds only films that a path reaches: {card}"
        );
        let Some(seed) = reason["liked"]["id"].as_str() else {
            match text {
                "Popular in this store" => assert!(fans.contains_key(id), "{card}"),
                "From the catalogue" => assert!(!fans.contains_key(id), "{card}"),
                _ => assert_eq!(text, "Picked for your taste"),
            }
            kinds.insert(text.to_owned());
            continue;
        };
        let (verb, title) = (did[seed], reason["liked"]["title"].as_str().unwrap());
        assert!(text.contains(&format!("{verb} {title}")) && reason["interest"] == verb, "{card}");
        assert!(!text.starts_with("Not rated yet") || film["rating_count"] == 0, "{card}");
        if link.is_null() {
            let cites_others = text.contains("also liked") || text.contains("also chose");
            assert!(!cites_others || !fans[seed].is_disjoint(&fans[id]), "{card}");
        } else {
            assert!(
                has_edge(shopper, &reason["liked"], link) && has_edge(shopper, film, link),
                "{card}"
            );
            assert!(
                text.ends_with(link["node"]["name"].as_str().unwrap()) && !text.contains("Drama"),
                "{card}"
            );
        }
        kinds.insert(verb.to_owned());
        let why = shopper.get(&format!("/me/recommendations/{id}?list={list}")).ok();
        assert_eq!(why["reason"], *reason);
        assert!(
            column(&why["threads"], "/liked/id").iter().all(|seed| did.contains_key(&**seed)),
            "{why}"
        );
    }
    kinds
}

#[test]
fn each_sentence_is_true_before_training_after_it_and_under_ripplenet() {
    let (workspace, server, admin) = store();
    let shopper = server.customer(&admin, "first");
    let stranger = check_cards(&shopper, &HashMap::new(), "for_you");
    assert_eq!(stranger, ["Popular in this store", "From the catalogue"].map(str::to_owned).into());

    shopper.rate("ml1", 5.0);
    shopper.rate("ml7", 1.0);
    shopper.buy("ml7");
    shopper.buy("ml13");
    shopper.put("/me/wishlist/ml33");
    let did = HashMap::from([("ml1", "liked"), ("ml13", "bought"), ("ml33", "wishlisted")]);
    let check = |list| {
        let kinds = check_cards(&shopper, &did, list);
        assert!(did.values().all(|&verb| kinds.contains(verb)), "{list}: {kinds:?}");
    };
    check("for_you");
    workspace.succeed("train --data data --device cpu --force --set default.fallback=false --set ripplenet.epochs=4");
    ["for_you", "ripples"].into_iter().for_each(check);
    admin.post("/admin/training/runs/2/publish", json!(null)).ok();
    check("for_you");

    let text = |list| {
        shopper.get(&format!("/me/recommendations/ml34?list={list}")).ok()["reason"]["text"].take()
    };
    assert_eq!(text("ripples"), "You wishlisted The Revue 33, also directed by Director 7");
    shopper.buy("ml33");
    assert_eq!(text("ripples"), "You bought The Revue 33, also directed by Director 7");
}
