//! The files that describe films: movies, links, summaries and facts.

use indexmap::IndexMap;
use reelgraph_api::{LONGEST_NAME, is_table_name, web_address};
use unicode_normalization::UnicodeNormalization;

use super::{Film, MovieId, title::Title};
use crate::{
    Error,
    table::{Column, Row, Table, whole},
};

pub type Films = IndexMap<MovieId, Film>;

/// The relations that lead to a person. Any other leads to a thing of its own kind.
pub const PEOPLE_RELATIONS: [&str; 7] =
    ["director", "writer", "actor", "producer", "composer", "editor", "cinematographer"];
/// With the people, these may be columns of the movies file.
const OTHER_RELATIONS: [&str; 6] =
    ["studio", "country", "language", "subgenre", "subject", "category"];
const MOST_RELATIONS: usize = 200;

pub fn read_movies(table: &Table, films: &mut Films) -> Result<(), Error> {
    let (id, title) = (table.column("movieId")?, table.column("title")?);
    let (year, runtime, price) =
        (table.optional("year")?, table.optional("runtime")?, table.optional("price")?);
    let summary = table.any_of(&["summary", "synopsis"])?;
    let (trailer, watch) = (table.optional("trailer_url")?, table.optional("watch_url")?);
    let mut lists = Vec::new();
    for relation in ["genre"].into_iter().chain(PEOPLE_RELATIONS).chain(OTHER_RELATIONS) {
        let plural =
            relation.strip_suffix('y').map_or(format!("{relation}s"), |stem| format!("{stem}ies"));
        let synonym = if relation == "actor" { "cast" } else { relation };
        lists.push((relation, table.any_of(&[relation, &plural, synonym])?));
    }
    // Passing over `price_cents` or `Price (EUR)` would put every film on sale at the default.
    if let Some(other) =
        table.unused().iter().find(|name| price.is_none() && name.to_lowercase().contains("price"))
    {
        return Err(table.header_error(format!(
            "rename {other:?} to price, with amounts in dollars such as 4.99"
        )));
    }
    table.each_row(|row| {
        let title = Title::parse(&row.parse(title, name)?);
        let mut film = Film {
            title: title.main,
            alternative_titles: title.alternatives,
            year: row.parse_optional(year, whole)?.or(title.year),
            runtime_minutes: row.parse_optional(runtime, whole)?,
            price: row.parse_optional(price, str::parse)?,
            summary: row.optional(summary).map(paragraphs),
            trailer_url: row.parse_optional(trailer, web_address)?,
            watch_url: row.parse_optional(watch, web_address)?,
            ..Film::default()
        };
        for &(relation, column) in &lists {
            let list = row.parse_optional(column, |cell| {
                cell.split('|')
                    .filter(|part| !part.trim().is_empty())
                    .map(name)
                    .collect::<Result<Vec<_>, _>>()
            })?;
            film.facts.extend(list.into_iter().flatten().filter_map(|name| fact(relation, name)));
        }
        let id = row.parse(id, whole)?;
        match films.insert(id, film) {
            Some(earlier) if earlier != films[&id] => {
                Err(row.error(format!("movieId {id} is already that of {:?}", earlier.title)))
            }
            _ => Ok(()),
        }
    })?;
    match films.is_empty() {
        true => Err(Error::in_file(table.path(), "there are no films in this file")),
        false => Ok(()),
    }
}

pub fn read_links(table: &Table, films: &mut Films) -> Result<(), Error> {
    let (id, imdb, tmdb) =
        (table.column("movieId")?, table.optional("imdbId")?, table.optional("tmdbId")?);
    table.each_row(|row| {
        let film = place(&row, id, films)?;
        let film = &mut films[film];
        film.imdb_id = row.parse_optional(imdb, |id| whole(id.trim_start_matches("tt")))?;
        film.tmdb_id = row.parse_optional(tmdb, whole)?;
        Ok(())
    })
}

pub fn read_summaries(table: &Table, films: &mut Films) -> Result<(), Error> {
    let (id, summary) = (table.column("movieId")?, table.column("summary")?);
    table.each_row(|row| {
        let film = place(&row, id, films)?;
        if let Some(summary) = row.optional(Some(summary)) {
            films[film].summary = Some(paragraphs(summary));
        }
        Ok(())
    })
}

pub fn read_facts(table: &Table, films: &mut Films) -> Result<(), Error> {
    let (id, relation, node) =
        (table.column("movieId")?, table.column("relation")?, table.column("name")?);
    let mut relations = std::collections::HashSet::new();
    table.each_row(|row| {
        let film = place(&row, id, films)?;
        let relation = row.parse(relation, relation_name)?;
        films[film].facts.extend(fact(&relation, row.parse(node, name)?));
        relations.insert(relation);
        match relations.len() > MOST_RELATIONS {
            true => Err(row.error(format!("there are over {MOST_RELATIONS} different relations"))),
            false => Ok(()),
        }
    })
}

/// Where in `films` the row's film is.
pub fn place(row: &Row, id: Column, films: &Films) -> Result<usize, Error> {
    row.parse(id, |id| {
        films.get_index_of(&whole::<MovieId>(id)?).ok_or("the movies file has no such film")
    })
}

fn fact(relation: &str, name: String) -> Option<(String, String)> {
    // A name wholly in brackets is a note, such as "(no genres listed)" or "(voices)".
    let is_note = name.starts_with('(') && name.find(')') == Some(name.len() - 1);
    // The MovieLens releases spell this genre in two ways.
    let name =
        if relation == "genre" && name == "Children's" { "Children".to_owned() } else { name };
    (!is_note).then(|| (relation.to_owned(), name))
}

/// One name is one node, so the two ways of encoding an accent must come out the same.
pub fn name(text: &str) -> Result<String, &'static str> {
    let text: String = text.nfc().map(|c| if c.is_control() { ' ' } else { c }).collect();
    match text.chars().count() {
        ..=LONGEST_NAME => Ok(text.split_whitespace().collect::<Vec<_>>().join(" ")),
        _ => Err("must be at most 500 characters"),
    }
}

fn paragraphs(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// Relations become table names, so they are plain words.
fn relation_name(text: &str) -> Result<String, &'static str> {
    let name = text.to_lowercase().replace([' ', '-'], "_");
    if name == "film" || name.starts_with("has_") {
        return Err("that name is reserved");
    }
    if name.len() <= 40 && is_table_name(&name) {
        Ok(name)
    } else {
        Err("must be up to 40 ASCII letters, digits and spaces, a letter first")
    }
}
