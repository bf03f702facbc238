//! A made-up catalogue whose right answers are known.
//!
//! Films 1 to 30 are westerns at $2, and 31 to 60 musicals at $5. Odd raters like westerns and
//! even raters musicals.

use std::io::Write;

use crate::harness::Workspace;

pub const FILMS: u32 = 60;
pub const WATCH_URL: &str = "https://films.example/watch/";

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let (picture, mut bytes) =
        (image::GrayImage::from_fn(width, height, |x, y| [(x * y) as u8].into()), Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes)).unwrap();
    bytes
}

/// A few bytes whose header gives this size.
pub fn png_claiming(width: u32, height: u32) -> Vec<u8> {
    let (mut bytes, mut checksum) = (png(1, 1), flate2::Crc::new());
    bytes[16..24].copy_from_slice(&[width.to_be_bytes(), height.to_be_bytes()].concat());
    checksum.update(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    bytes
}

pub fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn is_western(film: u32) -> bool {
    film <= 30
}

/// User, film and stars.
pub fn ratings(raters: u32) -> impl Iterator<Item = (u32, u32, u32)> {
    let pairs = (1..=raters).flat_map(|user| (1..=FILMS).map(move |film| (user, film)));
    pairs.filter_map(|(user, film)| {
        let chance = (user * 31 + film * 17 + user * film) % 11;
        match is_western(film) == (user % 2 == 1) {
            true => (chance < 6).then_some((user, film, 4 + chance % 2)),
            false => (chance == 0).then_some((user, film, 2)),
        }
    })
}

pub fn write_ratings(workspace: &Workspace, raters: u32) {
    let rows =
        ratings(raters).map(|(user, film, stars)| format!("{user}::{film}::{stars}::{film}\n"));
    workspace.write("films/ratings.dat", rows.collect::<String>());
}

pub fn write_films(workspace: &Workspace) {
    let mut movies = "movieId,title,genres,price,watch_url\n".to_owned();
    let mut facts = "movie_id,relation,name\n".to_owned();
    for film in 1..=FILMS {
        let (title, genre, price, country) = if is_western(film) {
            ("Trail", "Western", 2, "Mexico")
        } else {
            ("Revue", "Musical", 5, "France")
        };
        movies += &format!(
            "{film},\"{title} {film}, The ({})\",{genre},{price},{WATCH_URL}{film}\n",
            1940 + film
        );
        facts +=
            &format!("{film},director,Director {}\n{film},country,{country}\n", film.div_ceil(5));
    }
    facts += "1,actor,Second Lead\n1,actor,Director 1\n1,actor,An Extra\n1,based on,A Ballad\n";
    workspace.write("films/movies.csv", movies);
    workspace.write("films/facts.csv", facts);
    workspace.write("films/summaries.csv", "movie_id,summary\n1,A rider comes to town.\n");
    write_ratings(workspace, 60);
    workspace.write("films/posters.zip", zip_of(&[("posters/1.png", &png(2, 3))]));
}
