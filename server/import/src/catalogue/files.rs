//! Tells which file holds what, and reads them in order.

use std::path::Path;

use reelgraph_api::{ColumnGuess, ImportOptions, column_meanings};

use super::{
    Catalogue, Draft, Images, NoStock, Stock, facts, films, list_columns::MOVIELENS_100K, ratings,
    references,
};
use crate::{
    Error,
    folder::{Entry, Folder},
    json,
    table::{Layout, Table},
    text::TextFile,
    workbook,
};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Films,
    Links,
    Summaries,
    Relations,
    Nodes,
    Facts,
    Ratings,
}

/// In the order of reading: each with its files' names, and the columns of a `.dat` file.
const PARTS: [(Part, &[&str], &[&str]); 7] = [
    (Part::Films, &["films", "movies"], &["movieId", "title", "genres"]),
    (Part::Links, &["links"], &["movieId", "imdbId", "tmdbId"]),
    (Part::Summaries, &["summaries"], &["movieId", "summary"]),
    (Part::Relations, &["relations"], &["relation", "kind"]),
    (Part::Nodes, &["nodes"], &["id", "kind", "name"]),
    (Part::Facts, &["facts"], &["movieId", "relation", "name"]),
    (Part::Ratings, &["ratings"], &["userId", "movieId", "rating", "timestamp"]),
];
const ENDINGS: [&str; 8] = ["xlsx", "csv", "tsv", "txt", "dat", "jsonl", "ndjson", "json"];
const ATOMIC_ENDINGS: [&str; 5] = ["item", "inter", "kg", "link", "ent"];
const PICTURES: [&str; 2] = ["posters", "stills"];

fn part_of(key: &str) -> Option<Part> {
    match key.rsplit_once('.')? {
        (_, "item") => Some(Part::Films),
        (_, "inter") | ("u", "data") => Some(Part::Ratings),
        (stem, ending) if ENDINGS.contains(&ending) => {
            PARTS.iter().find(|(_, names, _)| names.contains(&stem)).map(|&(part, ..)| part)
        }
        _ => None,
    }
}

fn is_read(key: &str) -> bool {
    let is_atomic =
        key.rsplit_once('.').is_some_and(|(_, ending)| ATOMIC_ENDINGS.contains(&ending));
    part_of(key).is_some() || is_atomic || PICTURES.contains(&key.trim_end_matches(".zip"))
}

/// `path` is a folder, a zip of one, or a single file. Messages call it `name`.
pub fn read(
    path: &Path,
    name: &Path,
    stock: &dyn Stock,
    options: &ImportOptions,
) -> Result<Catalogue, Error> {
    read_with_links(path, name, None, stock, options)
}

/// `links` is a zip whose `links.csv` gives ids to those of these films that it knows.
pub fn read_with_links(
    path: &Path,
    name: &Path,
    links: Option<&Path>,
    stock: &dyn Stock,
    options: &ImportOptions,
) -> Result<Catalogue, Error> {
    let alone = Folder::of_file(path, name);
    let key = alone.entries()[0].key.clone();
    let is_zip = !path.is_dir() && key.ends_with(".zip") && !is_read(&key);
    let (folder, is_alone) = match path.is_dir() {
        true => (Folder::open(path)?, false),
        false if is_zip => (Folder::of_zip(path, name, is_read)?, false),
        false => (alone, true),
    };
    if [".xls", ".ods", ".numbers"].iter().any(|ending| key.ends_with(ending)) {
        return Err(Error::in_file(name, "save this workbook as .xlsx or CSV"));
    }
    let mut draft = Draft::new(stock, options.clone());
    if is_alone && !is_read(&key) {
        draft.read_part(None, &folder.entries()[0])?;
    } else if !folder.entries().iter().any(|entry| is_read(&entry.key)) {
        return Err(Error::in_file(
            &folder.name,
            "there is no films.csv, movies.dat, ratings.csv, facts.csv or RecBole file here",
        ));
    }
    for (part, ..) in PARTS {
        if let Some(entry) = folder.find(|key| part_of(key) == Some(part))? {
            draft.read_part(Some(part), entry)?;
        }
    }
    draft.read_atomic_graph(&folder)?;
    if let Some(zip) = links {
        for entry in Folder::of_zip(zip, zip, |key| key == "links.csv")?.entries() {
            draft.borrow_links(&Table::new(&entry.text()?, Layout::Csv, &["movieId"])?)?;
        }
    }
    for (key, is_poster) in PICTURES.into_iter().zip([true, false]) {
        let film_named = |stem: &str| draft.film_by_key(stem, false);
        let images = match folder.find(|found| found.trim_end_matches(".zip") == key)? {
            Some(entry) => Images::list(entry, None, film_named)?,
            None if is_zip => {
                Images::list(&Folder::of_file(path, name).entries()[0], Some(key), film_named)?
            }
            None => continue,
        };
        draft.take_images(images, is_poster);
    }
    let meanings =
        column_meanings(options.columns.as_deref().unwrap_or_default()).unwrap_or_default();
    if let Some((column, _)) =
        meanings.iter().find(|(name, _)| !draft.columns_met.iter().any(|met| met == name))
    {
        return Err(Error::in_file(name, format!("there is no column called {column:.60}")));
    }
    let is_table = |key: &str| {
        [".csv", ".tsv", ".jsonl", ".json", ".xlsx"].iter().any(|ending| key.ends_with(ending))
    };
    let unread = folder.keys().filter(|key| !is_alone && is_table(key) && !is_read(key));
    draft.catalogue.notes.extend(unread.take(20).map(|key| format!("{key} was not read.")));
    Ok(Catalogue { _unpacked: folder.into_unpacked(), ..draft.catalogue })
}

/// What an import of this one file would take each of its columns for.
pub fn guess_columns(path: &Path, name: &Path) -> Result<Vec<ColumnGuess>, Error> {
    let folder = Folder::of_file(path, name);
    let (entry, mut draft) = (&folder.entries()[0], Draft::new(&NoStock, ImportOptions::default()));
    if entry.key.ends_with(".zip") {
        return Ok(Vec::new());
    }
    let part = part_of(&entry.key);
    let (file, layout) = draft.open(part, entry)?;
    let mut table = draft.table(&file, layout)?;
    table.hides_rows = true;
    // Reading asks for each column that it knows. What it finds amiss is for the import to say.
    _ = draft.read_table(part, &table);
    table.hides_rows = false;
    let mut guesses = table.guesses()?;
    if guesses.iter().all(|guess| guess.meaning != "price") {
        let unclear = guesses.iter_mut().filter(|guess| films::may_be_price(&guess.name));
        unclear.for_each(|guess| guess.meaning.clear());
    }
    Ok(guesses)
}

impl Draft<'_> {
    /// With no `part`, the file's columns decide.
    fn read_part(&mut self, part: Option<Part>, entry: &Entry) -> Result<(), Error> {
        let (file, layout) = self.open(part, entry)?;
        if file.is_empty()? {
            return match part {
                None | Some(Part::Films) => Err(Error::in_file(&file.name, "this file is empty")),
                Some(_) => Ok(()),
            };
        }
        let table = self.table(&file, layout)?;
        self.read_table(part, &table)
    }

    fn open(&mut self, part: Option<Part>, entry: &Entry) -> Result<(TextFile, Layout), Error> {
        let (key, notes) = (&entry.key, &mut self.catalogue.notes);
        if key.ends_with(".xlsx") {
            let sheet = workbook::first_sheet(&entry.path)
                .map_err(|cause| Error::in_file(&entry.name, cause))?;
            notes.extend(
                sheet.others.iter().map(|name| format!("The sheet {name} of {key} was not read.")),
            );
            return Ok((TextFile::of_utf8(&entry.name, sheet.csv), Layout::Csv));
        }
        let file = entry.text()?;
        if file.encoding != encoding_rs::UTF_8 {
            notes.push(format!("{key} was read as {}.", file.encoding.name()));
        }
        let layout = match (key.rsplit('.').next().unwrap_or_default(), part) {
            _ if key == "u.item" => Layout::Bare("|", &MOVIELENS_100K),
            _ if key == "u.data" => {
                Layout::Bare("\t", &["user_id", "item_id", "rating", "timestamp"])
            }
            ("json", _) => return Ok((json::as_lines(file)?, Layout::JsonLines)),
            ("jsonl" | "ndjson", _) => Layout::JsonLines,
            ("item" | "inter", _) => Layout::Atomic,
            ("dat", Some(part)) => Layout::Bare("::", PARTS[part as usize].2),
            _ => Layout::Csv,
        };
        Ok((file, layout))
    }

    fn table<'f>(&mut self, file: &'f TextFile, layout: Layout) -> Result<Table<'f>, Error> {
        let meanings = column_meanings(self.options.columns.as_deref().unwrap_or_default())
            .unwrap_or_default();
        let spoken_of: Vec<_> = meanings.iter().map(|&(name, _)| name).collect();
        let known = [
            &references::IDS[..],
            &references::TITLES,
            &references::YEARS,
            &references::IMDB_IDS,
            &facts::RELATIONS,
            &ratings::RATERS,
            &films::SUMMARIES,
            &["kind", "genres", "rating"],
            &spoken_of,
        ];
        let mut table = Table::new(file, layout, &known.concat())?;
        let missing = table.take_meanings(&meanings);
        let met = spoken_of.into_iter().filter(|name| !missing.contains(name));
        self.columns_met.extend(met.map(str::to_owned));
        Ok(table)
    }

    fn read_table(&mut self, part: Option<Part>, table: &Table) -> Result<(), Error> {
        let part = match part {
            Some(part) => part,
            None if table.first_of(&facts::RELATIONS)?.is_some() => Part::Facts,
            None if table.first_of(&ratings::RATERS)?.is_some() => Part::Ratings,
            None => Part::Films,
        };
        match part {
            Part::Films => self.read_films(table),
            Part::Links | Part::Summaries => self.read_details(table),
            Part::Relations => self.read_relations(table),
            Part::Nodes => self.read_nodes(table),
            Part::Facts => self.read_facts(table),
            Part::Ratings => self.read_ratings(table),
        }
    }

    fn take_images(&mut self, mut images: Images, are_posters: bool) {
        for (film, digest) in images.check(&mut self.catalogue.rejected) {
            let film = &mut self.catalogue.films[film as usize];
            *if are_posters { &mut film.poster } else { &mut film.still } = Some(digest);
        }
        self.catalogue.images.push(images);
    }
}
