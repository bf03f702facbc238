//! Training, and the lists that it leaves.

use serde_json::{Value, json};

use crate::harness::{Caller, Workspace};

fn top(shopper: &Caller, length: usize, pointer: &str) -> Vec<String> {
    shopper.list(&format!("/me/recommendations?limit={length}"), pointer)
}

#[test]
fn lists_are_popular_until_training_and_then_suit_each_shopper() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let [rider, dancer, newcomer] =
        ["rider", "dancer", "newcomer"].map(|name| server.shopper(name));
    assert_eq!(top(&rider, 10, "/film/id"), server.visitor().list("/films?limit=10", "/id"));
    for film in ["ml1", "ml7", "ml13"] {
        rider.rate(film, 5.0);
    }
    for film in ["ml31", "ml37", "ml43"] {
        dancer.call("PUT", &format!("/me/wishlist/{film}"), Value::Null).ok();
    }
    assert_eq!(top(&rider, 5, "/reason/source"), ["popular"; 5]);

    assert!(workspace.succeed("train --data data --device cpu").contains("Published 62 lists"));
    assert_eq!(top(&rider, 10, "/film/genres/0"), ["Western"; 10]);
    assert_eq!(top(&dancer, 10, "/film/genres/0"), ["Musical"; 10]);
    assert_eq!(top(&newcomer, 10, "/reason/source"), ["popular"; 10]);
    let (films, reasons) = (top(&rider, 100, "/film/id"), top(&rider, 100, "/reason/text"));
    let same_director = films.iter().position(|film| film == "ml8").unwrap();
    assert_eq!(
        (films.len(), &*reasons[same_director]),
        (57, "You liked The Trail 7, also directed by Director 2")
    );

    // What is rated or bought leaves the list at once, and a disliked film explains nothing.
    rider.rate("ml7", 1.0);
    rider.rate(&films[0], 2.0);
    server.admin(&workspace).post("/admin/accounts/rider/credit", json!({ "cents": 200 })).ok();
    rider.post("/me/orders", json!({ "film_id": films[1], "price_cents": 200 })).ok();
    assert_eq!(top(&rider, 100, "/film/id"), films[2..]);
    assert!(top(&rider, 100, "/reason/text").iter().all(|reason| !reason.contains("Trail 7,")));

    workspace.fail("train --data data --set hops=0", "hops is 0");
    drop(server);
    let server = workspace.serve("");
    assert_eq!(top(&server.sign_in("rider"), 100, "/film/id"), films[2..]);

    workspace.succeed("train --data data --model popularity");
    assert_ne!(top(&server.sign_in("rider"), 20, "/film/genres/0"), ["Western"; 20]);
}

#[test]
fn the_demo_is_stocked_and_trained_once_and_tells_tastes_apart() {
    let workspace = Workspace::new();
    let server = workspace.serve("--demo");
    assert!(server.visitor().get("/films").ok()["total"].as_u64() >= Some(400));
    let tastes = [
        ("pixar", ["toy+story", "finding+nemo", "monsters+inc"], "Animation"),
        ("crime", ["the+godfather", "goodfellas", "chinatown"], "Crime"),
    ];
    for (name, titles, _) in tastes {
        let shopper = server.shopper(name);
        assert_eq!(shopper.get("/me").ok()["credit_cents"], 5000);
        titles.iter().for_each(|title| {
            shopper.rate(&shopper.list(&format!("/search?q={title}"), "/id")[0], 5.0)
        });
    }
    assert!(server.interrupt());

    let server = workspace.serve("--demo");
    assert_eq!(
        top(&server.sign_in("pixar"), 1, "/reason/source"),
        ["popular"],
        "a restart does not train"
    );
    workspace.succeed("train --data data --device cpu");
    for (name, _, genre) in tastes {
        let genres = top(&server.sign_in(name), 10, "/film/genres");
        assert!(
            genres.iter().filter(|genres| genres.contains(genre)).count() >= 8,
            "{name}: {genres:?}"
        );
    }
}
