//! The first byte picks a reader, and the rest is its file. No input may panic or hang.
#![no_main]

use std::fs;

use reelgraph_import::{
    catalogue::{self, NoStock},
    history, ids,
};

const FILMS: &str = "movieId,title\n1,One (1990)\n2,Two (1991)\n";
const FILES: [&str; 9] = [
    "films.csv",
    "films.jsonl",
    "movies.dat",
    "a.item",
    "ratings.csv",
    "facts.csv",
    "nodes.csv",
    "a.kg",
    "posters.zip",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&pick, bytes)) = input.split_first() else { return };
    let Some(&name) = FILES.get(usize::from(pick) % 12) else {
        return drop(history::read(Some("watchlist.csv"), bytes.to_vec().into()));
    };
    let folder = tempfile::tempdir().unwrap();
    if !FILES[..4].contains(&name) {
        fs::write(folder.path().join("films.csv"), FILMS).unwrap();
        fs::write(folder.path().join("a.link"), "item_id\tentity_id\n1\te1\n").unwrap();
    }
    fs::write(folder.path().join(name), bytes).unwrap();
    if let Ok(read) = catalogue::read(folder.path(), folder.path(), &NoStock, &Default::default()) {
        assert!(
            read.films
                .values()
                .all(|film| !film.title.is_empty() && ids::is_safe(film.id.as_str()))
        );
        assert!(
            read.nodes
                .keys()
                .all(|id| ids::is_safe(id.as_str()) && !read.films.contains_key(id.as_str()))
        );
    }
});
