//! Files in the shapes that other programs and sites give them.

use super::{
    tests::{png, read_files, zip_of},
    *,
};

struct Stocked(Vec<FilmRecord>);

impl Stock for Stocked {
    fn films(&self) -> &[FilmRecord] {
        &self.0
    }

    fn film(&self, id: &str) -> Option<&FilmRecord> {
        self.0.iter().find(|film| film.id.as_str() == id)
    }

    fn relations(&self) -> &[Relation] {
        &[]
    }

    fn node(&self, _: &str) -> Option<(&str, &str)> {
        None
    }
}

fn read_one(
    name: &str,
    bytes: impl AsRef<[u8]>,
    stock: &dyn Stock,
    columns: &str,
) -> Result<Catalogue, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let options = ImportOptions { columns: Some(columns.to_owned()), ..ImportOptions::default() };
    read(file.path(), name.as_ref(), stock, &options).map_err(|error| error.to_string())
}

/// Each film with its year and its facts.
fn told(read: &Catalogue) -> String {
    let film = |(number, film): (usize, &FilmRecord)| {
        let facts = read.facts.keys().filter(|fact| fact.film as usize == number).map(|fact| {
            let (relation, node) =
                (&read.relations[fact.relation as usize], &read.nodes[fact.node as usize]);
            format!(", {} {}", relation.name.trim_start_matches("has_"), node.name)
        });
        format!("{} {}{}", film.title, film.year.unwrap_or(0), String::from_iter(facts))
    };
    assert_eq!(read.rejected.count, 0, "{:?}", read.rejected);
    Vec::from_iter(read.films.values().enumerate().map(film)).join("; ")
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let each = |text: &dyn Fn(usize) -> String| String::from_iter((1..=sheets.len()).map(text));
    let book = each(&|n| format!(r#"<sheet name="Tab{n}" sheetId="{n}" r:id="r{n}"/>"#));
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, to: &str| {
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{to}"/>"#)
    };
    let links = each(&|n| link(&format!("r{n}"), "worksheet", &format!("worksheets/{n}.xml")));
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    let mut files = vec![
        (
            "_rels/.rels".to_owned(),
            format!(
                "<Relationships>{}</Relationships>",
                link("r", "officeDocument", "xl/workbook.xml")
            ),
        ),
        (
            "xl/workbook.xml".to_owned(),
            format!(r#"<workbook xmlns:r="{kinds}"><sheets>{book}</sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels".to_owned(),
            format!("<Relationships>{links}</Relationships>"),
        ),
        ("xl/styles.xml".to_owned(), styles.to_owned()),
    ];
    for (rows, n) in sheets.iter().zip(1..) {
        files.push((
            format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    zip_of(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, text.as_bytes()))))
}

#[test]
fn each_shape_gives_its_films() {
    let tide = "Tide 1990, genre Drama";
    let flags =
        format!("1|Tide (1990)|01-Jan-1991||http://x|0{}|1{}\n", "|0".repeat(7), "|0".repeat(10));
    for (name, text, expected) in [
        (
            "a.csv",
            "title,year\nTide (and Time),1990\nHero(ine),1991",
            "Tide (and Time) 1990; Hero(ine) 1991",
        ),
        (
            "a.csv",
            "title,year,director,writer,genres\nTide,1990,N/A,NULL,Drama\nEbb,NaN,,,nan",
            "Tide 1990, genre Drama; Ebb 0",
        ),
        (
            "a.json",
            "[\n{\"title\": \"Tide\",\n\"year\": 1990},\n{\"title\": \"Ebb\"}\n]",
            "Tide 1990; Ebb 0",
        ),
        (
            "a.json",
            r#"{"page": 1, "results": [{"title": "Tide", "year": 1990, "genres": [{"name": "Drama"}]}]}"#,
            tide,
        ),
        ("a.json", r#"{"title": "Tide", "year": 1990, "genres": [{"name": "Drama"}]}"#, tide),
        ("a.csv", "title,year,genres\nTide,1990,\"[{'id': 18, 'name': 'Drama'}]\"", tide),
        (
            "a.csv",
            "Series_Title,Released_Year,Star2,Star1,Stars\nTide,1990,Bo Ray,Ann Lee,4",
            "Tide 1990, actor Ann Lee, actor Bo Ray",
        ),
        (
            "a.csv",
            "director_name,movie_title,title_year\nAnn Lee,Tide,1990",
            "Tide 1990, director Ann Lee",
        ),
        ("a.csv", "movieId:ID,title,year:int,:LABEL\ntt0000001,Tide,1990,Movie", "Tide 1990"),
        (
            "a.tsv",
            "tconst\ttitleType\tprimaryTitle\tstartYear\ntt1\tmovie\t\"Tide\t1990\ntt2\ttvEpisode\tPilot\t\\N",
            "\"Tide 1990",
        ),
        (
            "a.item",
            "item_id:token\tmovie_name:token_seq\trelease_year:token\ttype:token_seq\n1\tTide\t1990\tDrama",
            tide,
        ),
        ("u.item", &flags, tide),
    ] {
        assert_eq!(
            read_one(name, text, &NoStock, "").as_ref().map(told),
            Ok(expected.to_owned()),
            "{text}"
        );
    }
    let long = format!("[{}]", vec![r#"{"title": "Tide", "year": 1990}"#; 40_000].join(","));
    assert_eq!(told(&read_one("a.json", long, &NoStock, "").unwrap()), "Tide 1990");
}

#[test]
fn a_workbook_is_read_as_it_shows() {
    let text =
        |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let header = text("B2", "Title") + &text("C2", "Released") + &text("E2", "Price");
    let rows = format!(
        r#"<row r="2">{header}</row><row r="3"><c r="B3"><v>1917</v></c><c r="C3" s="1"><v>43824</v></c><c r="E3"><v>4.9899999999999993</v></c></row><row r="5">{}</row>"#,
        text("B5", "Tide, \"Ebb\"")
    );
    let notes = format!(r#"<row r="1">{}</row>"#, text("A1", "To do"));
    let read = read_one("mine.xlsx", workbook(&["", &rows, &notes]), &NoStock, "").unwrap();
    assert_eq!((&*told(&read), read.films[0].price_cents.0), ("1917 2019; Tide, \"Ebb\" 0", 499));
    assert_eq!(read.notes, ["The sheet Tab3 of mine.xlsx was not read."]);
    let far = format!(r#"<row r="1048576">{}</row>"#, text("XFD1048576", "x"));
    assert!(
        read_one("mine.xlsx", workbook(&[&far]), &NoStock, "")
            .is_err_and(|error| error.contains("1,000 columns"))
    );
}

#[test]
fn the_owner_says_which_column_is_which() {
    let text = "Titel,Regie,Name,Prices 2019,Preis\nTide,Ann Lee,x,9,\"4,50\"";
    let read = |columns| read_one("a.csv", text, &NoStock, columns);
    let mapped = read("Titel=title\nRegie=director\nPreis=price").unwrap();
    assert_eq!((&*told(&mapped), mapped.films[0].price_cents.0), ("Tide 0, director Ann Lee", 450));
    for (columns, refusal) in [
        ("Name=unused", "there is no title column. The columns are: Titel, Regie, Name"),
        ("Titel=title", "whether \"Prices 2019\" is the price"),
        ("Preis=price\nJahr=year", "there is no column called Jahr"),
    ] {
        assert!(read(columns).is_err_and(|error| error.contains(refusal)), "{columns}");
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "SKU,Titel,Cast,Sale price,Regular price\n1,Tide,Ann Lee,,12.99\n")
        .unwrap();
    let guesses = guess_columns(file.path(), "shop.csv".as_ref()).unwrap();
    assert_eq!(
        Vec::from_iter(guesses.iter().map(|guess| &*guess.meaning)),
        ["film_id", "unused", "actor", "unused", "price"]
    );
    assert_eq!(guesses[4].samples, ["12.99"]);
}

#[test]
fn a_file_that_loses_most_of_its_rows_is_refused() {
    let error =
        read_one("a.csv", "title,year\nA,1990\nB,old\nC,older", &NoStock, "").err().unwrap();
    assert!(error.contains("line 3") && error.contains("Of 3 rows, 2 cannot be read"), "{error}");
}

#[test]
fn a_second_file_finds_the_films_of_the_first_or_says_that_it_may_not_have() {
    let stocked = |text| {
        Stocked(read_one("a.csv", text, &NoStock, "").unwrap().films.into_values().collect())
    };
    let [by_id, by_movie_id] = ["id,title,year\n7,Low Tide,1990", "movie_id,title\n7,Low Tide"];
    for (first, second) in [(by_id, by_movie_id), (by_movie_id, by_id)] {
        let stock = stocked(first);
        assert_eq!(read_one("b.csv", second, &stock, "").unwrap().films[0].id, stock.0[0].id);
    }
    let stock = stocked(by_id);
    assert_eq!(
        read_one("b.csv", "movie_id,title\n7,Ebb", &stock, "").unwrap().films[0].id.as_str(),
        "ml7"
    );
    for (corrected, notes) in [("Low Tide,1992", 1), ("Low Tyde,1990", 1), ("High Water,1990", 0)] {
        let read = read_one("b.csv", format!("title,year\n{corrected}"), &stock, "").unwrap();
        assert_eq!(
            read.notes.iter().filter(|note| note.contains("beside Low Tide (1990)")).count(),
            notes
        );
    }
}

#[test]
fn a_triple_and_its_inverse_are_one_fact() {
    let triples = "head_id:token\trelation_id:token\ttail_id:token\nlee\tfilm.director.film\tt\n\
        t\tfilm.film.directed_by\tlee\nco\tfilm.production_company.films\tt\nsea\tfilm.film_subject.films\tt\n";
    let read = read_files(&[
        ("a.item", b"item_id:token\ttitle:token_seq\n1\tTide"),
        ("a.link", b"item_id:token\tentity_id:token\n1\tt"),
        ("a.kg", triples.as_bytes()),
    ]);
    assert_eq!(told(&read.unwrap()), "Tide 0, director lee, studio co, subject sea");
}

#[test]
fn pictures_may_lie_in_a_folder_zipped_or_not() {
    let (folder, films) = (tempfile::tempdir().unwrap(), "id,title\n1,Tide\n2,Ebb");
    std::fs::create_dir(folder.path().join("Posters")).unwrap();
    std::fs::write(folder.path().join("Posters/2.png"), png(8)).unwrap();
    std::fs::write(folder.path().join("films.csv"), films).unwrap();
    let zip = zip_of(&[
        ("all/films.csv", films.as_bytes()),
        ("all/posters/2.png", &png(8)),
        ("all/1.png", &png(8)),
    ]);
    let unzipped = read(folder.path(), folder.path(), &NoStock, &ImportOptions::default()).unwrap();
    for read in [unzipped, read_one("all.zip", zip, &NoStock, "").unwrap()] {
        let pictures =
            read.films.values().map(|film| (film.poster.is_some(), film.still.is_some()));
        assert_eq!(Vec::from_iter(pictures), [(false, false), (true, false)]);
    }
}
