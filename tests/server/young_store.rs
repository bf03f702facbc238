//! A new store of real films, whose customers buy and never give stars.

use serde_json::json;

use crate::{
    harness::{Caller, Server, Workspace, column},
    recommendations::top,
};

fn new_store() -> (Workspace, Server, Caller) {
    let workspace = Workspace::new();
    let sheets = [
        include_str!("../../server/import/starter/before-1980.csv"),
        include_str!("../../server/import/starter/1980-1999.csv"),
        include_str!("../../server/import/starter/animation-and-world.csv"),
    ];
    let rows = sheets.iter().flat_map(|sheet| sheet.lines().skip(1));
    workspace.write("films.csv", Vec::from_iter(sheets[0].lines().take(1).chain(rows)).join("\n"));
    workspace.succeed("import --data data films.csv");
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    (workspace, server, admin)
}

fn films_by(caller: &Caller, director: &str) -> Vec<String> {
    let found = caller.get(&format!("/search?q={}", director.replace(' ', "+"))).ok();
    let person = &column(&found["people"], "/id")[0];
    caller.list(&format!("/films?node={person}&relation=director"), "/id")
}

#[test]
fn likes_lead_to_the_same_makers_on_day_one_and_among_bestsellers() {
    let (workspace, server, admin) = new_store();
    let home = server.visitor().get("/home").ok();
    assert!(!column(&home["rows"], "/theme/kind").contains(&"popular".to_owned()));

    let (fan, sampler) = (server.customer(&admin, "fan"), server.customer(&admin, "sampler"));
    let (kubrick, kurosawa) = (films_by(&fan, "Stanley Kubrick"), films_by(&fan, "Akira Kurosawa"));
    kubrick[..3].iter().for_each(|film| fan.buy(film));
    sampler.put(&format!("/me/wishlist/{}", kurosawa[0]));
    let check = || {
        let found = |shopper, films: &[String]| {
            top(shopper, 10, "/film/id").iter().filter(|film| films.contains(film)).count()
        };
        assert_eq!(found(&fan, &kubrick), (kubrick.len() - 3).min(7));
        assert!(found(&sampler, &kurosawa) >= 2);
    };
    check();

    let bestsellers =
        [films_by(&fan, "Steven Spielberg"), films_by(&fan, "Hayao Miyazaki")].concat();
    for number in 0..12 {
        let customer = server.customer(&admin, &format!("customer{number}"));
        bestsellers.iter().skip(number % 3).take(10).for_each(|film| customer.buy(film));
    }
    check();
    assert!(
        server
            .visitor()
            .list("/films?limit=8", "/id")
            .iter()
            .all(|film| bestsellers.contains(film))
    );

    let said = workspace.succeed("train --data data --device cpu");
    assert!(
        said.contains("too few shoppers") && said.contains("stays with the built-in rule"),
        "{said}"
    );
    let training = admin.get("/admin/training").ok();
    assert_eq!(
        (&training["lineup"]["for_you"], &training["runs"][1]["state"]),
        (&json!(null), &json!("unproven"))
    );
    check();
}

#[test]
fn sales_change_similar_films_though_no_model_has_earned_for_you() {
    let (workspace, server, admin) = new_store();
    let find = |title: &str| admin.list(&format!("/search?q={title}"), "/id").remove(0);
    let (psycho, vertigo, totoro) = (find("psycho"), find("vertigo"), find("totoro"));
    let similar = || column(&admin.get(&format!("/films/{psycho}")).ok()["similar"], "/id");
    assert!(similar().contains(&vertigo) && !similar().contains(&totoro));
    for number in 0..15 {
        let customer = server.customer(&admin, &format!("customer{number}"));
        [&psycho, &totoro].into_iter().for_each(|film| customer.buy(film));
    }
    workspace.succeed("train --data data --device cpu --model default");
    assert!(similar().contains(&vertigo) && similar().contains(&totoro));
}

#[test]
fn four_likes_of_a_genre_fill_most_of_the_first_ten() {
    let (_workspace, server, _) = new_store();
    for genre in ["Horror", "Western", "Comedy"] {
        let fan = server.shopper(genre);
        fan.list(&format!("/films?genre={genre}&limit=4"), "/id")
            .iter()
            .for_each(|film| fan.rate(film, 5.0));
        let genres = top(&fan, 10, "/film/genres");
        assert!(
            genres.iter().filter(|genres| genres.contains(genre)).count() >= 7,
            "{genre}: {genres:?}"
        );
    }
}

#[test]
fn wishes_and_purchases_count_as_popularity_and_override_not_interested() {
    let workspace = Workspace::new();
    workspace.write("films.csv", "id,title,price\na,A,1\nb,B,1\nc,C,1\nd,D,1\n");
    workspace.succeed("import --data data films.csv");
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let [first, second] = ["first", "second"].map(|name| server.customer(&admin, name));
    let order = |caller: &Caller| caller.list("/films", "/id").concat();
    ["c", "d"].iter().for_each(|film| first.put(&format!("/me/dismissed/{film}")));
    first.put("/me/wishlist/c");
    first.put("/me/wishlist/c");
    first.buy("d");
    second.put("/me/wishlist/d");
    second.buy("d");
    assert_eq!((order(&first), first.all("/me/dismissed").len()), ("dcab".to_owned(), 0));
    assert_eq!(admin.get("/admin/accounts/first").ok()["seed_count"], 2);
    drop(server);
    let server = workspace.serve("");
    assert_eq!(order(&server.visitor()), "dcab");
    server.sign_in("first").delete("/me/wishlist/c").ok();
    assert_eq!(order(&server.visitor()), "dabc");
}
