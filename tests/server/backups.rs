//! Backups, restores, and stores of earlier and later formats.

use std::{os::unix::fs::PermissionsExt, path::Path};

use serde_json::{Value, json};

use crate::{
    harness::{Caller, Workspace, column, eventually},
    traffic::Traffic,
};

fn everything(shopper: &Caller, admin: &Caller) -> Vec<Value> {
    let own =
        ["/me/orders", "/me/ledger", "/me/ratings", "/me/recommendations", "/films?limit=100"];
    let mut seen = Vec::from(own.map(|path| shopper.get(path).ok()["items"].clone()));
    seen.extend(["/me", "/films/ml1"].map(|path| shopper.get(path).ok()));
    seen.extend(["/admin/changes", "/admin/graph/schema"].map(|path| admin.get(path).ok()));
    seen.extend([
        admin.get("/admin/training").ok()["runs"].clone(),
        json!(shopper.get("/films/ml1/poster").bytes),
    ]);
    seen
}

#[test]
fn a_restored_store_is_the_one_that_was_backed_up() {
    let workspace = Workspace::stocked();
    workspace.succeed("train --data data --model ease --device cpu --force");
    let server = workspace.serve("");
    let (admin, shopper) = (server.admin(&workspace), server.shopper("first"));
    admin.post("/admin/accounts/first/credit", json!({ "cents": 999 })).ok();
    shopper.post("/me/orders", json!({ "film_id": "ml2", "price_cents": 200 })).ok();
    shopper.rate("ml1", 5.0);
    admin
        .post(
            "/admin/graph/edits",
            json!({ "action": "rename_node", "id": "ml3", "name": "Renamed" }),
        )
        .ok();
    let before = everything(&shopper, &admin);
    workspace.write("downloaded", admin.get("/admin/backup").bytes);
    workspace.succeed("backup --data data served");
    assert_eq!(workspace.path("served").metadata().unwrap().permissions().mode() & 0o077, 0);
    drop(server);
    workspace.succeed("backup --data data stopped");

    for file in ["downloaded", "served", "stopped"] {
        workspace.succeed(&format!("restore --data from-{file} {file}"));
        let restored = workspace.node(&format!("from-{file}"), "");
        let (shopper, admin) = (shopper.at(&restored.address), admin.at(&restored.address));
        assert_eq!(everything(&shopper, &admin), before, "{file}");
        admin.post("/admin/changes/2/undo", Value::Null).ok();
        restored.sign_in("first");
    }
}

#[test]
fn a_backup_taken_under_load_adds_up() {
    let workspace = Workspace::stocked();
    let server = workspace.serve("");
    let admin = server.admin(&workspace);
    let [earlier, meanwhile] =
        ["earlier", "meanwhile"].map(|name| Traffic::new(&server, &admin, name));
    earlier.during(&[&server.address], 1, || std::thread::sleep(std::time::Duration::from_secs(1)));
    meanwhile.during(&[&server.address], 2, || workspace.succeed("backup --data data file"));
    workspace.succeed("restore --data copy file");
    let restored = workspace.node("copy", "");
    earlier.check(&restored.address);
    let shopper = restored.sign_in("meanwhile");
    let sum = |path, field| {
        shopper.all(path).iter().map(|item| item[field].as_i64().unwrap()).sum::<i64>()
    };
    assert_eq!(shopper.get("/me").ok()["credit_cents"], sum("/me/ledger", "cents"));
    assert_eq!(
        (sum("/me/ledger", "cents") + sum("/me/orders", "price_cents")) % 301,
        0,
        "each debit has its order"
    );
}

#[test]
fn a_restore_refuses_a_damaged_file_and_a_folder_in_use() {
    let workspace = Workspace::embedded().with_stock();
    workspace.succeed("backup --data data whole");
    let whole = std::fs::read(workspace.path("whole")).unwrap();
    let mut flipped = whole.clone();
    // One bit is too few: it may only point gzip at another copy of the same bytes.
    flipped[whole.len() / 2..][..8].iter_mut().for_each(|byte| *byte = !*byte);
    for damaged in [&whole[..0], &whole[..whole.len() / 2], &whole[..whole.len() - 1], &flipped] {
        workspace.write("damaged", damaged);
        workspace.fail("restore --data fresh damaged", "damaged is cut short or damaged");
    }
    workspace.fail(
        "restore --data fresh films/movies.csv",
        "movies.csv: this is not a Reelgraph backup",
    );
    assert!(!workspace.path("fresh").exists());
    workspace.fail("restore --data data whole", "there is a store there already");
    let server = workspace.serve("");
    workspace.fail("restore --data data whole", "a server is using this data folder");
    assert_eq!(server.visitor().get("/films").ok()["total"], 60);
}

fn stored(name: &str) -> Workspace {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stores").join(name);
    let workspace = Workspace::embedded();
    if name.ends_with(".zip") {
        zip::ZipArchive::new(std::fs::File::open(file).unwrap())
            .unwrap()
            .extract(workspace.path("data"))
            .unwrap();
    } else {
        workspace.write(name, std::fs::read(file).unwrap());
        workspace.succeed(&format!("restore --data data {name}"));
    }
    workspace
}

/// In this one `default` serves. `owner` has priced ml3 at $9, priced ml4 so and undone that, and removed ml5's director.
/// `first` has imported a wish and 5 stars for ml6, and then 3 stars for it.
#[test]
fn an_upgrade_keeps_admins_edits_and_undoable_imports_and_trains_again() {
    let workspace = stored("format-3-edited.backup");
    let server = workspace.serve("--tick 1");
    let (admin, shopper) = (server.sign_in("owner"), server.sign_in("first"));
    let overrides =
        |film| column(&admin.get(&format!("/admin/films/{film}")).ok()["overrides"], "/field");
    assert_eq!(
        ["ml3", "ml4", "ml5"].map(overrides),
        [vec!["price_cents"], vec![], vec!["director"]]
    );
    admin.post("/admin/changes/2/undo", Value::Null).ok();
    assert!(overrides("ml3").is_empty());

    let imports = shopper.list("/me/imports", "/id");
    let standing = || shopper.get("/me/films/ml6").ok();
    shopper.delete(&format!("/me/imports/{}", imports[1])).ok();
    assert_eq!((&standing()["stars"], &standing()["wishlisted"]), (&json!(3.0), &json!(false)));
    shopper.delete(&format!("/me/imports/{}", imports[0])).ok();
    assert!(standing()["stars"].is_null());
    eventually(|| admin.get("/admin/training").ok()["lineup"]["similar"].as_u64());
}

/// Each holds the fixture, trained, and a shopper who has rated one film and bought another.
#[test]
fn a_store_of_each_format_opens_whole() {
    for name in [
        "format-1.zip",
        "format-2.zip",
        "format-3.zip",
        "format-3.backup",
        "format-4.zip",
        "format-4.backup",
    ] {
        let workspace = stored(name);
        let server = workspace.serve("");
        let shopper = server.sign_in("first");
        assert_eq!(shopper.get("/me").ok()["credit_cents"], 799, "{name}");
        assert_eq!(shopper.list("/me/library", "/id"), ["ml2"], "{name}");
        assert_eq!(shopper.list("/me/ratings", "/film/id"), ["ml1"], "{name}");
        assert_eq!(shopper.get("/films/ml1/poster").bytes, crate::fixture::png(2, 3), "{name}");
        assert_eq!(
            shopper.list("/me/recommendations?limit=3", "/film/genres/0"),
            ["Western"; 3],
            "{name}"
        );
        let model = server.sign_in("owner").get("/admin/accounts/first").ok()["model"].take();
        assert_eq!(model.is_null(), name == "format-1.zip", "{name}: format 1 kept no model");
        crate::fixture::write_films(&workspace);
        assert!(
            workspace.succeed("import --data data films").contains("has all of this already"),
            "{name}"
        );
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let workspace = Workspace::embedded().with_stock();
    workspace.write("data/store/format", "99\n");
    let files = || {
        let entries = workspace.path("data/store/database").read_dir().unwrap().map(Result::unwrap);
        std::collections::BTreeMap::from_iter(
            entries.map(|entry| (entry.path(), std::fs::read(entry.path()).unwrap())),
        )
    };
    let before = files();
    for command in
        ["serve --data data --listen 127.0.0.1:0", "train --data data", "backup --data data file"]
    {
        workspace.fail(command, "format 99, which is newer");
    }
    assert!(files() == before && workspace.read("data/store/format") == "99\n");
}
