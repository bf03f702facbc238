//! An owner's own files: dry runs, reports, uploads, and exports that come back whole.

use std::{collections::BTreeMap, io::Cursor};

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{
    fixture::{self, png, zip_of},
    harness::Workspace,
};

#[test]
fn a_dry_run_reports_what_the_import_then_does() {
    let workspace = Workspace::stocked();
    workspace.write(
        "more.csv",
        "Movie ID;Title;Price\n1;The Trail 1;9,50\n2;The Trail 2;free\n61;Fresh (2001);1\n",
    );
    let counts = "Films: 1 added, 1 updated, 0 unchanged\nLines of the films that are added: 4\n\
                  Lines of the films that are updated: 2\nRejected rows: 1\n  more.csv, line 3: Price is \"free\"";
    let server = workspace.serve("");
    let price = || server.visitor().get("/films/ml1").ok()["price_cents"].clone();
    assert!(workspace.succeed("import --data data more.csv --dry-run").contains(counts));
    assert_eq!(price(), 200);
    assert!(workspace.succeed("import --data data more.csv").contains(counts));
    assert_eq!(price(), 950);

    let admin = server.admin(&workspace);
    let changes = admin.get("/admin/changes").ok();
    assert!(workspace.succeed("import --data data more.csv").contains("has all of this already"));
    assert_eq!(admin.get("/admin/changes").ok(), changes);
}

#[test]
fn rows_find_the_film_and_the_rater_that_they_mean() {
    let workspace = Workspace::stocked();
    let import = |name: &str, text: &str| {
        workspace.write(name, text);
        workspace.succeed(&format!("import --data data {name}"))
    };
    import("own.csv", "id,title,year\n1,Holiday,2001\n300,Wedding,2002\nx,300,2006\n");
    assert!(import("prices.csv", "title,price\nHoliday,7\n").contains("Films: 0 added, 1 updated"));
    import("one.csv", "user,title,rating\njohn.smith,300,0.5\n");
    assert!(
        import("two.csv", "user,film_id,rating,time\njohn.smith,x,1.5,9\n")
            .contains("Ratings: 1 added")
    );
    import("three.csv", "userId,movieId,rating\n1,1,0.5\n");
    let server = workspace.serve("");
    let half_stars =
        |id| server.visitor().get(&format!("/films/{id}")).ok()["histogram"][0].clone();
    assert_eq!(["x", "300", "ml1", "1"].map(half_stars), [1, 0, 1, 0]);
}

#[test]
fn an_admin_uploads_ratings_out_of_ten_and_later_adds_to_them() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let upload = |query: &str, rows: &str| {
        admin
            .upload(
                "POST",
                &format!("/admin/imports/marks.csv{query}"),
                format!("customer,title,year,score\n{rows}"),
            )
            .ok();
        admin.job_outcome()
    };
    let nines = || server.visitor().get("/films/ml1").ok()["histogram"][8].clone();
    assert!(
        upload("", "a,The Trail 1,1941,9\n").contains("marks.csv, line 2: this rating is above 5")
    );
    assert!(
        upload("?rating_scale=10&dry_run=true", "a,The Trail 1,1941,9\n")
            .contains("Ratings: 1 added")
    );
    assert_eq!(nines(), 0);
    upload("?rating_scale=10", "a,The Trail 1,1941,9\n");
    assert_eq!(nines(), 1);
    assert!(
        upload("?rating_scale=10", "a,The Trail 2,1942,2\n").contains("give marks as the source")
    );
    assert!(
        upload("?rating_scale=10&source=marks", "a,The Trail 1,1941,2\n")
            .contains("Ratings: 0 added, 1 updated")
    );
    assert_eq!(nines(), 0);
    assert_eq!(admin.list("/admin/changes", "/by")[0], "owner");
}

fn files(workspace: &Workspace, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = workspace.path(folder).read_dir().unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (entry.file_name().display().to_string(), std::fs::read(entry.path()).unwrap())
        })
        .collect()
}

/// A catalogue whose every text is made to trip a reader or a spreadsheet.
fn write_awkward_catalogue(workspace: &Workspace, seed: u64) {
    let pieces = [
        "=1+1", "+", "-", "@A", "'", "\"", ",", ";", "|", "é", "霸王", "(1999)", ", The", "&amp;",
        "[\"", "x y", "\\N", "1.0",
    ];
    let mut rng = SmallRng::seed_from_u64(seed);
    let text = |rng: &mut SmallRng| -> String {
        (0..rng.random_range(1..4)).map(|_| *pieces.choose(rng).unwrap()).collect()
    };
    let (mut films, mut facts, mut ratings) = (String::new(), String::new(), String::new());
    for film in 0..40 {
        let record = json!({
            "id": format!("film {film}"), "title": format!("{} {film}", text(&mut rng)), "alternative_titles": [text(&mut rng)],
            "year": rng.random_bool(0.7).then(|| rng.random_range(1900..2030)), "price": f64::from(rng.random_range(0..9999)) / 100.0,
            "summary": format!("{}\n\n{}.", text(&mut rng), text(&mut rng)), "withdrawn": rng.random_bool(0.2), "imdb_id": rng.random_range(1..99_999_999),
        });
        films += &format!("{record}\n");
        for relation in ["actor", "director", "based on"] {
            let id = rng.random_bool(0.5).then(|| format!("{relation}{film}"));
            facts += &format!(
                "{}\n",
                json!({ "film_id": record["id"], "relation": relation, "node_id": id, "name": text(&mut rng) + "." })
            );
            let stars = f64::from(rng.random_range(1..=10)) / 2.0;
            ratings += &format!(
                "{}\n",
                json!({ "user": text(&mut rng) + ".", "film_id": record["id"], "rating": stars, "timestamp": rng.random::<u32>() })
            );
        }
    }
    for (name, rows) in [("films", films), ("facts", facts), ("ratings", ratings)] {
        workspace.write(&format!("awkward/{name}.jsonl"), rows);
    }
    workspace.write("awkward/stills.zip", zip_of(&[("film 3.png", &png(4, 2))]));
}

#[test]
fn export_then_import_gives_the_same_store() {
    for (seed, format) in [(1, "csv"), (2, "jsonl"), (3, "csv")] {
        let workspace = Workspace::new();
        write_awkward_catalogue(&workspace, seed);
        assert!(!workspace.succeed("import --data data awkward").contains("Rejected"));
        let server = workspace.serve("");
        let admin = server.admin(&workspace);
        admin
            .post(
                "/admin/graph/edits",
                json!({ "action": "add_relation", "name": "cast", "kind": "animal" }),
            )
            .ok();
        admin
            .post(
                "/admin/graph/edits",
                json!({ "action": "add_node", "kind": "animal", "name": "=Alone" }),
            )
            .ok();
        workspace.write("out.zip", admin.get(&format!("/admin/export?format={format}")).bytes);
        assert!(!workspace.succeed("import --data copy out.zip").contains("Rejected"));

        for store in ["data", "copy"] {
            workspace.succeed(&format!("export --data {store} {store}-out --format jsonl"));
        }
        let exported = files(&workspace, "data-out");
        assert!(exported == files(&workspace, "copy-out"), "seed {seed}");
        assert_eq!(
            (exported.len(), workspace.read("data-out/films.jsonl").lines().count()),
            (6, 40)
        );
        assert!(
            workspace.succeed("import --data data out.zip").contains("has all of this already")
        );

        let mut zip =
            zip::ZipArchive::new(Cursor::new(std::fs::read(workspace.path("out.zip")).unwrap()))
                .unwrap();
        for sheet in ["films", "nodes", "facts", "ratings"].into_iter().filter(|_| format == "csv")
        {
            for row in
                csv::Reader::from_reader(zip.by_name(&format!("reelgraph/{sheet}.csv")).unwrap())
                    .records()
            {
                assert!(
                    row.unwrap()
                        .iter()
                        .all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r']))
                );
            }
        }
    }
}

#[test]
fn a_recbole_export_can_be_evaluated_and_imported() {
    let workspace = Workspace::stocked();
    workspace.succeed("export --data data shop --format recbole");
    workspace.fail("export --data data shop", "is not empty");
    let figures: Value = serde_json::from_str(
        &workspace
            .succeed("evaluate shop --protocol random --model ease,popularity --seeds 1 --json"),
    )
    .unwrap();
    assert!(
        figures[0]["measures"][0]["mean"].as_f64() > figures[1]["measures"][0]["mean"].as_f64()
    );

    let report = workspace.succeed("import --data copy shop");
    assert!(
        report.contains(&format!("Ratings: {} added", fixture::ratings(60).count()))
            && !report.contains("Rejected")
    );
    let [original, copy] = ["data", "copy"].map(|store| {
        let mut film = workspace.node(store, "").visitor().get("/films/ml1").ok();
        film["credits"]
            .as_array_mut()
            .unwrap()
            .sort_by_key(|credit| credit["relation"].to_string());
        film
    });
    assert_eq!(original, copy);
}
