//! Tells which file holds what, and reads them in order.

use std::path::Path;

use reelgraph_api::ImportOptions;

use super::{Catalogue, Draft, Images, Stock, facts, films, ratings, references};
use crate::{
    Error,
    folder::{Entry, Folder},
    table::{Layout, Table},
    text::TextFile,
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
const ENDINGS: [&str; 7] = ["csv", "tsv", "txt", "dat", "jsonl", "ndjson", "json"];
const ATOMIC_ENDINGS: [&str; 5] = ["item", "inter", "kg", "link", "ent"];
const PICTURES: [&str; 2] = ["posters.zip", "stills.zip"];

fn part_of(key: &str) -> Option<Part> {
    match key.rsplit_once('.')? {
        (_, "item") => Some(Part::Films),
        (_, "inter") => Some(Part::Ratings),
        (stem, ending) if ENDINGS.contains(&ending) => {
            PARTS.iter().find(|(_, names, _)| names.contains(&stem)).map(|&(part, ..)| part)
        }
        _ => None,
    }
}

fn is_read(key: &str) -> bool {
    let is_atomic =
        key.rsplit_once('.').is_some_and(|(_, ending)| ATOMIC_ENDINGS.contains(&ending));
    part_of(key).is_some() || is_atomic || PICTURES.contains(&key)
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
    let (folder, is_alone) = match path.is_dir() {
        true => (Folder::open(path)?, false),
        false if key.ends_with(".zip") && !is_read(&key) => {
            (Folder::of_zip(path, name, is_read)?, false)
        }
        false => (alone, true),
    };
    if [".xlsx", ".xls", ".ods", ".numbers"].iter().any(|ending| key.ends_with(ending)) {
        return Err(Error::in_file(name, "this is a workbook; save it as CSV"));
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
        if let Some(entry) = folder.find(|found| found == key)? {
            draft.read_images(entry, is_poster)?;
        }
    }
    let is_table =
        |key: &str| [".csv", ".tsv", ".jsonl"].iter().any(|ending| key.ends_with(ending));
    let unread = folder.keys().filter(|key| !is_alone && is_table(key) && !is_read(key));
    draft.catalogue.notes.extend(unread.take(20).map(|key| format!("{key} was not read.")));
    Ok(Catalogue { _unpacked: folder.into_unpacked(), ..draft.catalogue })
}

impl Draft<'_> {
    /// With no `part`, the file's columns decide.
    fn read_part(&mut self, part: Option<Part>, entry: &Entry) -> Result<(), Error> {
        let file = entry.text()?;
        if file.is_empty()? {
            return match part {
                None | Some(Part::Films) => Err(Error::in_file(&file.name, "this file is empty")),
                Some(_) => Ok(()),
            };
        }
        let layout = match (entry.key.rsplit('.').next().unwrap_or_default(), part) {
            ("jsonl" | "ndjson" | "json", _) => Layout::JsonLines,
            ("item" | "inter", _) => Layout::Atomic,
            ("dat", Some(part)) => Layout::Bare("::", PARTS[part as usize].2),
            _ => Layout::Csv,
        };
        if file.encoding != encoding_rs::UTF_8 {
            self.catalogue.notes.push(format!(
                "{} was read as {}.",
                entry.key,
                file.encoding.name()
            ));
        }
        self.read_table(part, &file, layout)
    }

    fn read_table(
        &mut self,
        part: Option<Part>,
        file: &TextFile,
        layout: Layout,
    ) -> Result<(), Error> {
        let known = [
            &references::IDS[..],
            &references::TITLES,
            &references::YEARS,
            &references::IMDB_IDS,
            &facts::RELATIONS,
            &ratings::RATERS,
            &films::SUMMARIES,
            &["kind", "genres", "rating"],
        ];
        let table = Table::new(file, layout, &known.concat())?;
        let part = match part {
            Some(part) => part,
            None if table.first_of(&facts::RELATIONS)?.is_some() => Part::Facts,
            None if table.first_of(&ratings::RATERS)?.is_some() => Part::Ratings,
            None => Part::Films,
        };
        match part {
            Part::Films => self.read_films(&table),
            Part::Links | Part::Summaries => self.read_details(&table),
            Part::Relations => self.read_relations(&table),
            Part::Nodes => self.read_nodes(&table),
            Part::Facts => self.read_facts(&table),
            Part::Ratings => self.read_ratings(&table),
        }
    }

    fn read_images(&mut self, entry: &Entry, are_posters: bool) -> Result<(), Error> {
        let mut images = Images::list(entry, |stem| self.film_by_key(stem, false))?;
        for (film, digest) in images.check(&mut self.catalogue.rejected) {
            let film = &mut self.catalogue.films[film as usize];
            *if are_posters { &mut film.poster } else { &mut film.still } = Some(digest);
        }
        self.catalogue.images.push(images);
        Ok(())
    }
}
