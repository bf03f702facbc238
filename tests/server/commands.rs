//! `import`, `user add` and `serve`, and what happens when they go wrong.

use std::{
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    time::Duration,
};

use crate::{
    fixture,
    harness::{Server, Workspace},
};

fn rating_count(server: &Server) -> usize {
    server
        .visitor()
        .list("/films?limit=100", "/rating_count")
        .iter()
        .map(|count| count.parse::<usize>().unwrap())
        .sum()
}

#[test]
fn importing_again_changes_nothing_even_from_a_renamed_folder() {
    let workspace = Workspace::stocked();
    std::fs::rename(workspace.path("films"), workspace.path("copy")).unwrap();
    assert!(workspace.succeed("import --data data copy").contains("has all of this already"));
    let server = workspace.serve("--demo");
    assert_eq!(
        server.visitor().get("/films").ok()["total"],
        60,
        "the demo fills only an empty store"
    );
    assert_eq!(rating_count(&server), fixture::ratings(60).count());

    // Another data set's rater 1 is someone else, and the running server takes the work.
    workspace.write("other/movies.dat", "1::Trail 1, The (1941)::Western\n61::New (2001)::Drama\n");
    workspace.write("other/ratings.dat", "1::1::5::0\n1::61::3::0\n");
    assert!(
        workspace
            .succeed("import --data data other")
            .contains("Films: 1 added, 0 updated, 1 unchanged")
    );
    assert_eq!(rating_count(&server), fixture::ratings(60).count() + 2);
    assert_eq!(server.visitor().list("/search?q=new", "/id"), ["ml61"]);
}

#[test]
fn other_data_under_the_same_ids_is_refused_and_an_update_is_not() {
    let workspace = Workspace::stocked();
    workspace.write("own/movies.csv", "movieId,title\n1,Holiday\n2,Wedding\n");
    workspace.fail(
        "import --data data own",
        "movieId 1 is \"Holiday\" in these files, but \"The Trail 1\"",
    );
    workspace.write("elsewhere/films/movies.csv", "movieId,title\n1,The Trail 1\n");
    workspace.write("elsewhere/films/ratings.dat", "1::1::5::999\n");
    workspace.fail("import --data data elsewhere/films", "rename the folder");

    fixture::write_ratings(&workspace, 70);
    workspace.write(
        "films/movies.csv",
        workspace.read("films/movies.csv").replacen("watch_url", "stream", 1),
    );
    std::fs::rename(workspace.path("films"), workspace.path("newer")).unwrap();
    assert!(workspace.succeed("import --data data newer").contains("were not used: stream."));
    assert_eq!(rating_count(&workspace.serve("")), fixture::ratings(70).count());
}

#[test]
fn an_import_completes_when_run_again_after_a_kill() {
    let workspace = Workspace::new();
    fixture::write_films(&workspace);
    fixture::write_ratings(&workspace, 1500);
    for step in ["Films", "Raters"] {
        let mut import = workspace.command("import --data data films").spawn().unwrap();
        let mut progress = BufReader::new(import.stderr.take().unwrap()).lines();
        assert!(progress.any(|line| line.unwrap().starts_with(step)));
        std::thread::sleep(Duration::from_millis(if step == "Raters" { 500 } else { 0 }));
        import.kill().unwrap();
        assert!(!import.wait().unwrap().success(), "the import ended before the kill");
    }
    workspace.succeed("import --data data films");
    let server = workspace.serve("");
    assert_eq!(rating_count(&server), fixture::ratings(1500).count());
    assert_eq!(server.visitor().get("/films?country=France").ok()["total"], 30);
}

#[test]
fn mistakes_get_clear_errors_and_cost_nothing() {
    let workspace = Workspace::embedded().with_stock();
    workspace.fail("import --data fresh nowhere", "cannot open nowhere");
    assert!(!workspace.path("fresh").exists());
    workspace.fail("import --data data data", "there is no films.csv");
    workspace.fail("train --data nowhere", "there is no store in nowhere");
    workspace.succeed("user add --data empty first");

    let server = workspace.serve("");
    workspace.fail("serve --data data --listen 127.0.0.1:0", "another server is already serving");
    workspace
        .fail(&format!("serve --data empty --listen {}", server.address), "Address already in use");
    workspace.succeed("user add --data data first");
    workspace.fail("user add --data data First", "username is taken");
    assert_eq!(server.sign_in("first").get("/me").ok()["role"], "shopper");
    assert_eq!(rating_count(&server), fixture::ratings(60).count());
    assert_eq!(
        workspace.path("data/store").metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
}

/// Only there can a test hide a real GPU from wgpu.
#[cfg(target_os = "linux")]
#[test]
fn asking_for_a_gpu_where_there_is_none_is_an_error() {
    let workspace = Workspace::stocked();
    let no_drivers = [
        ("VK_DRIVER_FILES", "none"),
        ("VK_ICD_FILENAMES", "none"),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", "none"),
    ];
    let output =
        workspace.command("train --data data --device gpu").envs(no_drivers).output().unwrap();
    assert!(!output.status.success());
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("no GPU was found") && !said.contains("panicked"), "{said}");
}

#[test]
fn a_long_path_and_the_invited_admins_name_are_no_obstacle() {
    let workspace = Workspace::embedded();
    let deep = workspace.path(&"folder/".repeat(20));
    std::fs::create_dir_all(&deep).unwrap();
    std::os::unix::fs::symlink(&deep, workspace.path("data")).unwrap();
    let server = workspace.serve("");
    workspace.succeed(&format!("user add --data {} admin --admin", deep.display()));
    assert_eq!(server.sign_in("admin").get("/me").ok()["must_choose_password"], false);
}
