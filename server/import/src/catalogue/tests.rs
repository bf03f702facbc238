use std::io::Write;

use flate2::write::GzEncoder;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::*;

const MOVIES: &str = "movieId,title,genres\n1,\"Cité, La (1995)\",Drama|Children\n2,Heat (1995),(no genres listed)\n";
const RATINGS: &str = "userId,movieId,rating,timestamp\n7,2,4.5,100\n7,1,3,200\n";

pub(super) fn read_files(files: &[(&str, &[u8])]) -> Result<Catalogue, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    read(folder.path(), folder.path(), &NoStock, &ImportOptions::default())
        .map_err(|error| error.to_string())
}

fn gzip(contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(contents.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(super) fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// One pixel, under a header that claims this size.
pub(super) fn png(side: u32) -> Vec<u8> {
    let (mut bytes, mut checksum) = (Vec::new(), flate2::Crc::new());
    image::GrayImage::new(1, 1)
        .write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))
        .unwrap();
    bytes[16..24].copy_from_slice(&side.to_be_bytes().repeat(2));
    checksum.update(&bytes[12..29]);
    bytes[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    bytes
}

#[test]
fn every_way_of_saving_gives_the_same_catalogue() {
    let clean =
        read_files(&[("movies.csv", MOVIES.as_bytes()), ("ratings.csv", RATINGS.as_bytes())])
            .unwrap();
    assert_eq!(clean.films["ml1"].title, "La Cité");
    assert_eq!(Vec::from_iter(clean.facts.keys().map(|fact| fact.film)), [0, 0]);
    assert_eq!(
        Vec::from_iter(clean.ratings.iter().map(|r| (r.film, r.stars.halves()))),
        [(0, 6), (1, 9)]
    );

    let utf16: Vec<u8> =
        format!("\u{feff}{MOVIES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spreadsheet = "\u{feff}My films;;;\r\n\r\nTitle;Movie ID;Genre;\r\nCite\u{301}, La (1995) ;1.0;Drama | Children;\r\n;;;\r\nHeat (1995);2;;";
    let dat = b"1::Cit\xe9, La (1995)::Drama|Children's\r\n2::Heat (1995)::\r\n";
    let saved: [[(&str, &[u8]); 2]; 4] = [
        [
            ("movies.dat", dat),
            ("ratings.dat.gz", &gzip("7::1::1::50\n7::2::4.5::100\n7::1::3::200\n")),
        ],
        [("Movies.CSV", &utf16), ("ratings.csv.gz", &gzip(RATINGS))],
        [
            ("movies.csv", spreadsheet.as_bytes()),
            ("ratings.csv", b"user_id;movie_id;rating;timestamp\r7;2;4,5;100\r7;1;3;200"),
        ],
        [
            ("films.jsonl", "{\"movieId\":1,\"title\":\"La Cité\",\"year\":1995,\"genres\":[\"Drama\",\"Children\"]}\n\n{\"movieId\":2,\"title\":\"Heat (1995)\"}".as_bytes()),
            ("ratings.tsv", b"Date\tUser\tTitle\tStars\n1970-01-01 00:01:40\t7\theat\t4.5\n1 Jan 1970 00:03:20\t7\tLa Cite\t3\n"),
        ],
    ];
    for files in saved {
        let catalogue = read_files(&files).unwrap();
        assert_eq!((&catalogue.films, &catalogue.ratings), (&clean.films, &clean.ratings));
        assert_eq!((&catalogue.nodes, &catalogue.facts), (&clean.nodes, &clean.facts));
    }
}

#[test]
fn a_bad_row_is_named_and_stops_no_other() {
    let cases: [(&str, &[u8], &str); 9] = [
        (
            "ratings.csv",
            b"userId,movieId,rating\r\n1,1,4\r\n\r\n1,2,4.2\r\n",
            "ratings.csv, line 4: rating is \"4.2\"",
        ),
        (
            "ratings.dat",
            b"1::1::4::0\n1::9::4::0\n",
            "line 2: movieId is \"9\", but there is no such film",
        ),
        ("ratings.dat", b"1::1\n1::2::3\n", "line 1: rating is missing"),
        ("ratings.csv", b"userId,movieId,rating\n1,1,4,5\n1,2,4\n", "line 2: there are 4 fields"),
        (
            "ratings.jsonl",
            b"{\"user\":1,\"film_id\":1,\"rating\":4}\n{\"user\":\n",
            "line 2: each line must be one JSON object",
        ),
        (
            "summaries.csv",
            b"movie_id,summary\n1,\"Open\n2,\"Not, swallowed\"\n",
            "line 2: a quote is opened",
        ),
        (
            "facts.csv",
            b"movie_id,relation,name\n1,x`; REMOVE,y\n1,actor,A\n",
            "line 2: relation is",
        ),
        (
            "posters.zip",
            &zip_of(&[("1.jpg", b"<svg onload='alert(1)'/>")]),
            "1.jpg: it is not a JPEG",
        ),
        ("stills.zip", &zip_of(&[("2.png", &png(60_000))]), "2.png: it has over 50 million pixels"),
    ];
    for (name, bytes, expected) in cases {
        let Rejected { count, first } =
            read_files(&[("movies.csv", MOVIES.as_bytes()), (name, bytes)]).unwrap().rejected;
        assert!(count == 1 && first[0].to_string().contains(expected), "{first:?}");
    }
}

#[test]
fn a_file_that_is_ambiguous_or_too_large_is_refused_with_its_cause() {
    let long_line = gzip(format!("userId,movieId,rating\n1,1,4\n{}", "7".repeat(3 << 20)));
    let cases: [(&str, &[u8], &str); 9] = [
        ("ratings.csv", b"u\0s\0e\0r\0\n\0", "UTF-16 with no byte-order mark"),
        (
            "ratings.csv",
            b"1,1,4,0\n",
            "there is no film_id, movieId, imdb_id or title column. The columns are: 1, 1, 4, 0",
        ),
        ("ratings.csv.gz", &gzip(RATINGS)[..30], "ratings.csv.gz: cannot read"),
        ("ratings.csv.gz", &long_line, "line 3 is longer than 1 MB"),
        ("ratings.csv", b"user,film_id,rating\n1,1,3\n1,2,9\n", "line 3: this rating is above 5"),
        (
            "ratings.csv",
            b"user,film_id,rating,date\n1,1,3,01/02/2024\n",
            "line 2: date is \"01/02/2024\", but could have the day or the month first",
        ),
        ("ratings.json", b"[{\"user\": 1},", "this is not whole JSON"),
        ("movies.dat", b"1::Other (2000)::Drama", "remove one of the two"),
        ("posters.zip", b"no zip", "posters.zip"),
    ];
    for (name, bytes, expected) in cases {
        let error = read_files(&[("movies.csv", MOVIES.as_bytes()), (name, bytes)]).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
    for (movies, expected) in [
        ("movieId,title,trailer_url\n1,One,javascript:alert(1)\n", "must start with https://"),
        ("movieId,title\n", "there are no films"),
        ("movieId,title,price\n1,One,N/A\n", "price is \"N/A\""),
        ("", "movies.csv: this file is empty"),
        ("movieId,title,price_cents\n1,One,499\n", "whether \"price_cents\" is the price"),
    ] {
        let error = read_files(&[("movies.csv", movies.as_bytes())]).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn one_clear_date_settles_the_rest() {
    let ratings = b"user,film_id,rating,date\n1,1,3,01/02/1970\n1,2,3,13/02/1970\n";
    let read = read_files(&[("movies.csv", MOVIES.as_bytes()), ("ratings.csv", ratings)]).unwrap();
    assert_eq!(Vec::from_iter(read.ratings.iter().map(|rating| rating.time / 86_400)), [31, 43]);
}

#[test]
fn two_people_of_one_name_stay_apart_where_ids_say_so() {
    let facts = b"film_id,role,person_id,name\n1,director,7,Sam Lee\n2,director,8,Sam Lee\n2,actor,7,Sam Lee\n";
    let read =
        read_files(&[("films.csv", b"id,title\n1,One\n2,Two\n"), ("facts.csv", facts)]).unwrap();
    let people =
        read.facts.keys().map(|fact| read.nodes.get_index(fact.node as usize).unwrap().0.as_str());
    assert_eq!(Vec::from_iter(people), ["person-7", "person-8", "person-7"]);
}

#[test]
fn images_that_are_for_no_film_are_passed_over() {
    let zip = zip_of(&[
        ("posters/2.png", &png(8)),
        ("__MACOSX/._2.png", b"x"),
        ("posters/9.png", &png(8)),
    ]);
    let read =
        read_files(&[("movies.csv", MOVIES.as_bytes()), ("posters.zip.gz", &gzip(zip))]).unwrap();
    assert_eq!(
        Vec::from_iter(read.films.values().map(|film| film.poster.is_some())),
        [false, true]
    );
    assert_eq!(read.rejected.count, 0);
}

#[test]
fn whatever_is_read_from_damaged_files_is_sound() {
    let diary = "Date,Name,Year,Letterboxd URI,Rating,Watched Date\n2024-01-31,\"Cité, La\",1995,a,4.5,1/2/24\n";
    let facts = "movieId,relation,node_id,name\n1,actor,a,\"Lee, A\"\n2,based on,,Book\n";
    let pieces = [
        "\"",
        ",",
        ";",
        "\n",
        "\r",
        "\t",
        "(",
        ")",
        "|",
        "é",
        "\u{feff}",
        "\0",
        "9999999999",
        "-",
        "/",
        "'=",
    ];
    let mut accepted = 0;
    for seed in 0..400 {
        let mut rng = SmallRng::seed_from_u64(seed);
        let [movies, facts, ratings, diary] = [MOVIES, facts, RATINGS, diary].map(|text| {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..rng.random_range(0..3) {
                let at = rng.random_range(0..bytes.len());
                bytes.splice(
                    at..at + rng.random_range(0..2),
                    pieces.choose(&mut rng).unwrap().bytes(),
                );
            }
            bytes
        });
        if let Ok(history) = crate::history::read(None, diary.into()) {
            assert!(
                history.lines.iter().all(|line| line.year.is_none_or(|year| year >= 1870)),
                "{seed}"
            );
        }
        let Ok(read) = read_files(&[
            ("movies.csv", &movies),
            ("facts.csv", &facts),
            ("ratings.csv", &ratings),
        ]) else {
            continue;
        };
        accepted += 1;
        let names = read
            .films
            .values()
            .map(|film| &film.title)
            .chain(read.nodes.values().map(|node| &node.name));
        assert!(
            names.into_iter().all(|name| !name.is_empty() && !name.contains(char::is_control)),
            "{seed}"
        );
        assert!(read.films.keys().all(|id| crate::ids::is_safe(id.as_str())), "{seed}");
        assert!(read.ratings.is_sorted_by(|a, b| (a.rater, a.film) < (b.rater, b.film)), "{seed}");
    }
    assert!(accepted > 50);
}

#[test]
fn a_rater_is_one_person_however_an_accent_is_encoded() {
    let ratings = "user,movieId,rating\njos\u{e9},1,4\njose\u{301},2,3\n";
    let files = [("movies.csv", MOVIES.as_bytes()), ("ratings.csv", ratings.as_bytes())];
    assert_eq!(Vec::from_iter(read_files(&files).unwrap().raters), ["josé"]);
}
