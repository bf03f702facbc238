//! MovieLens folders, in the `.dat` layout of 1M and 10M or the newer `.csv` one.
//! `docs/importing.md` describes the files.

mod films;
mod images;
mod ratings;
mod title;

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use reelgraph_api::{Cents, Stars};

pub(crate) use self::films::read_movies;
pub use self::{
    films::{PEOPLE_RELATIONS, name as tidy_name},
    images::{Image, Images},
};
use crate::{
    Error,
    folder::{Folder, TextFile},
    table::{Layout, Table},
};

/// A film's id in its files.
pub type MovieId = u32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Film {
    pub title: String,
    pub alternative_titles: Vec<String>,
    pub year: Option<u16>,
    pub runtime_minutes: Option<u16>,
    pub price: Option<Cents>,
    pub summary: Option<String>,
    pub trailer_url: Option<String>,
    pub watch_url: Option<String>,
    pub imdb_id: Option<u32>,
    pub tmdb_id: Option<u32>,
    /// Relations and names in billing order, genres among them. A relation is in `snake_case`.
    pub facts: IndexSet<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub user: u32,
    pub movie: MovieId,
    pub stars: Stars,
    /// Unix seconds, or 0 when unknown.
    pub time: i64,
}

#[derive(Default)]
pub struct Catalogue {
    pub films: IndexMap<MovieId, Film>,
    /// Sorted by user and movie, with no pair twice.
    pub ratings: Vec<Rating>,
    pub posters: Option<Images>,
    pub stills: Option<Images>,
    /// Of the movies file.
    pub unused_columns: Vec<String>,
}

pub fn read(folder: &Path) -> Result<Catalogue, Error> {
    let folder = Folder::open(folder)?;
    let find = |stem: &str| {
        let path = folder.find(|name| matches!(name.strip_prefix(stem), Some(".csv" | ".dat")))?;
        path.map(TextFile::read).transpose()
    };
    let movies = find("movies")?.ok_or_else(|| {
        Error::in_file(
            &folder.path,
            "there is no movies.dat or movies.csv, so this is no MovieLens folder",
        )
    })?;
    let mut catalogue = Catalogue::default();
    let films = &mut catalogue.films;
    let movies = table(&movies, &["movieId", "title", "genres"])?;
    read_movies(&movies, films)?;
    catalogue.unused_columns = movies.unused();
    if let Some(file) = find("links")? {
        films::read_links(&table(&file, &["movieId", "imdbId", "tmdbId"])?, films)?;
    }
    if let Some(file) = find("summaries")? {
        films::read_summaries(&table(&file, &["movieId", "summary"])?, films)?;
    }
    if let Some(file) = find("facts")? {
        films::read_facts(&table(&file, &["movieId", "relation", "name"])?, films)?;
    }
    if let Some(file) = find("ratings")? {
        catalogue.ratings =
            ratings::read(&table(&file, &["userId", "movieId", "rating", "timestamp"])?, films)?;
    }
    let images = |name: &str| {
        folder
            .find(|found| found == name)?
            .map(|zip| {
                Images::check(zip, |stem| {
                    stem.parse().ok().filter(|movie| films.contains_key(movie))
                })
            })
            .transpose()
    };
    catalogue.posters = images("posters.zip")?;
    catalogue.stills = images("stills.zip")?;
    Ok(catalogue)
}

fn table<'a>(file: &'a TextFile, dat_columns: &'static [&'static str]) -> Result<Table<'a>, Error> {
    let name = file.path.to_string_lossy().to_lowercase();
    let is_dat = name.trim_end_matches(".gz").ends_with(".dat");
    Table::new(file, if is_dat { Layout::Bare("::", dat_columns) } else { Layout::Csv }, "movieId")
}

#[cfg(test)]
mod tests;
