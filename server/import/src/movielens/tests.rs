use std::io::Write;

use flate2::write::GzEncoder;

use super::*;

const MOVIES: &str = "movieId,title,genres\n1,\"Cité, La (1995)\",Drama|Children\n2,Heat (1995),(no genres listed)\n";
const RATINGS: &str = "userId,movieId,rating,timestamp\n7,2,4.5,100\n7,1,3,200\n";

fn read_files(files: &[(&str, &[u8])]) -> Result<Catalogue, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    read(folder.path()).map_err(|error| error.to_string())
}

fn gzip(contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(contents.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// One pixel, under a header that claims this size.
fn png(side: u32) -> Vec<u8> {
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
    assert_eq!(clean.films[&1].title, "La Cité");
    assert_eq!((clean.films[&1].facts.len(), clean.films[&2].facts.len()), (2, 0));
    assert_eq!(
        clean.ratings.iter().map(|r| (r.movie, r.stars.halves())).collect::<Vec<_>>(),
        [(1, 6), (2, 9)]
    );

    let utf16: Vec<u8> =
        format!("\u{feff}{MOVIES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spreadsheet = "\u{feff}My films;;;\r\n\r\nTitle;Movie ID;Genre;\r\nCite\u{301}, La (1995) ;1.0;Drama | Children;\r\n;;;\r\nHeat (1995);2;;";
    let dat = b"1::Cit\xe9, La (1995)::Drama|Children's\r\n2::Heat (1995)::\r\n";
    let saved: [[(&str, &[u8]); 2]; 3] = [
        [
            ("movies.dat", dat),
            ("ratings.dat.gz", &gzip("7::1::1::50\n7::2::4.5::100\n7::1::3::200\n")),
        ],
        [("Movies.CSV", &utf16), ("ratings.csv.gz", &gzip(RATINGS))],
        [
            ("movies.csv", spreadsheet.as_bytes()),
            ("ratings.csv", b"user_id;movie_id;rating;timestamp\r7;2;4,5;100\r7;1;3;200"),
        ],
    ];
    for files in saved {
        let catalogue = read_files(&files).unwrap();
        assert_eq!((&catalogue.films, &catalogue.ratings), (&clean.films, &clean.ratings));
    }
}

#[test]
fn errors_name_the_file_the_line_and_the_value() {
    let cases: [(&str, &[u8], &str); 12] = [
        (
            "ratings.csv",
            b"userId,movieId,rating\r\n1,1,4\r\n\r\n1,2,4.2\r\n",
            "ratings.csv, line 4: rating is \"4.2\"",
        ),
        (
            "ratings.dat",
            b"1::1::4::0\n1::9::4::0\n",
            "line 2: movieId is \"9\", but the movies file has no",
        ),
        ("ratings.dat", b"1::1\n", "line 1: rating is missing"),
        ("ratings.csv", b"userId,movieId,rating\n1,1,4,5\n", "line 2: there are 4 fields"),
        ("ratings.csv", b"1,1,4,0\n", "there is no header with a movieId column"),
        ("ratings.csv.gz", &gzip(RATINGS)[..30], "ratings.csv.gz: cannot read"),
        (
            "summaries.csv",
            b"movie_id,summary\n1,\"Open\n2,Swallowed\n",
            "line 2: a quote is opened",
        ),
        ("facts.csv", b"movie_id,relation,name\n1,x`; REMOVE,y\n", "line 2: relation is"),
        ("movies.dat", b"1::Other (2000)::Drama", "remove one of the two"),
        ("posters.zip", b"no zip", "posters.zip"),
        (
            "posters.zip",
            &zip_of(&[("1.jpg", b"<svg onload='alert(1)'/>")]),
            "film 1: it is not a JPEG",
        ),
        (
            "stills.zip",
            &zip_of(&[("2.png", &png(60_000))]),
            "film 2: it has over 50 million pixels",
        ),
    ];
    for (name, bytes, expected) in cases {
        let error = read_files(&[("movies.csv", MOVIES.as_bytes()), (name, bytes)]).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
    for (movies, expected) in [
        ("movieId,title\n1,One\n1,Another\n", "line 3: movieId 1 is already that of \"One\""),
        ("movieId,title,trailer_url\n1,One,javascript:alert(1)\n", "must start with https://"),
        ("movieId,title\n", "there are no films"),
        ("movieId,title,price_cents\n1,One,499\n", "rename \"price_cents\" to price"),
    ] {
        let error = read_files(&[("movies.csv", movies.as_bytes())]).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn images_that_are_for_no_film_are_passed_over() {
    let zip = zip_of(&[
        ("posters/2.png", &png(8)),
        ("__MACOSX/._2.png", b"x"),
        ("posters/9.png", &png(8)),
    ]);
    let catalogue =
        read_files(&[("movies.csv", MOVIES.as_bytes()), ("posters.zip.gz", &gzip(zip))]).unwrap();
    assert_eq!(catalogue.posters.unwrap().count(), 1);
}
