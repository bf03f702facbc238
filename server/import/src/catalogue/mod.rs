//! An owner's films, facts and ratings: MovieLens folders, workbooks, CSV, JSON and RecBole atomic files.
//! `docs/importing.md` describes the files.

mod facts;
mod files;
mod films;
mod images;
mod list_columns;
mod ratings;
mod recbole;
mod references;
mod title;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use reelgraph_api::{FilmId, FilmRecord, ImportOptions, NodeId, Relation, Stars};
use tempfile::TempDir;

pub(crate) use self::title::natural_order;
pub use self::{
    files::{guess_columns, read, read_with_links},
    images::{Image, Images},
};
use crate::{
    Error, Rejected,
    table::{Row, Table},
};

/// What the store holds already, which files may refer to and add to.
pub trait Stock {
    fn films(&self) -> &[FilmRecord];
    fn film(&self, id: &str) -> Option<&FilmRecord>;
    fn relations(&self) -> &[Relation];
    /// A node's kind and name.
    fn node(&self, id: &str) -> Option<(&str, &str)>;
}

pub struct NoStock;

impl Stock for NoStock {
    fn films(&self) -> &[FilmRecord] {
        &[]
    }

    fn film(&self, _: &str) -> Option<&FilmRecord> {
        None
    }

    fn relations(&self) -> &[Relation] {
        &[]
    }

    fn node(&self, _: &str) -> Option<(&str, &str)> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: String,
    pub name: String,
}

/// Each number is a place in one of a [`Catalogue`]'s lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub film: u32,
    pub relation: u32,
    pub node: u32,
}

/// Millions are held at once, so this is kept to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub rater: u32,
    pub film: u32,
    /// Unix seconds, or 0 when unknown.
    pub time: u32,
    pub stars: Stars,
}

#[derive(Default)]
pub struct Catalogue {
    /// Every film that the files name, with what is stored wherever they are silent.
    pub films: IndexMap<FilmId, FilmRecord>,
    /// The line of each film that has one in the films file.
    pub lines: HashMap<u32, u64>,
    pub relations: IndexSet<Relation>,
    pub nodes: IndexMap<NodeId, Node>,
    /// Each with its place in the billing.
    pub facts: IndexMap<Fact, u32>,
    pub raters: IndexSet<String>,
    /// Sorted by rater and film, with no pair twice.
    pub ratings: Vec<Rating>,
    pub images: Vec<Images>,
    pub rejected: Rejected,
    pub notes: Vec<String>,
    /// Keeps `images` on disk.
    _unpacked: Option<TempDir>,
}

/// A catalogue as it is being read.
pub struct Draft<'a> {
    pub catalogue: Catalogue,
    stock: &'a dyn Stock,
    options: ImportOptions,
    /// What goes before a `movieId`. MovieLens numbers a film alike in every release.
    pub(crate) movie_prefix: &'static str,
    /// Whether any stocked film has a `movieId`, and whether any has a bare number.
    stocked_ids: [bool; 2],
    /// The columns that the owner has spoken of, and that some file has.
    columns_met: Vec<String>,
    /// The films file's own ids.
    keys: HashMap<String, u32>,
    /// For each film, the place of its next fact.
    next_places: Vec<u32>,
}

impl<'a> Draft<'a> {
    pub fn new(stock: &'a dyn Stock, options: ImportOptions) -> Self {
        let (catalogue, keys) = Default::default();
        let is_numbered = |id: &FilmId, prefix| {
            id.as_str().strip_prefix(prefix).is_some_and(|rest| rest.parse::<u32>().is_ok())
        };
        let stocked_ids =
            ["ml", ""].map(|prefix| stock.films().iter().any(|film| is_numbered(&film.id, prefix)));
        Self {
            catalogue,
            stock,
            options,
            stocked_ids,
            movie_prefix: "ml",
            keys,
            columns_met: Vec::new(),
            next_places: Vec::new(),
        }
    }

    /// Returns the film's number. Its facts are placed from `first_place` on.
    pub fn put_film(&mut self, film: FilmRecord, first_place: u32) -> u32 {
        let (number, _) = self.catalogue.films.insert_full(film.id.clone(), film);
        self.next_places.resize(self.catalogue.films.len(), first_place);
        number as u32
    }

    /// Reads a table's rows, and sets the bad ones aside. A file with mostly bad rows is refused.
    fn sift(
        &mut self,
        table: &Table,
        mut visit: impl FnMut(&mut Self, &Row) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let mut rejected = Rejected::default();
        let good = table.sift(&mut rejected, |row| visit(self, &row))?;
        if good == 0 && rejected.count > 0 {
            return Err(rejected.first.remove(0));
        }
        // The column is of something else, such as characters' names.
        if let Some(at) =
            rejected.first.iter().position(|error| error.cause.ends_with(facts::TOO_MANY_RELATIONS))
        {
            return Err(rejected.first.remove(at));
        }
        if rejected.count > good {
            let (bad, Error { place, cause }) = (rejected.count, rejected.first.remove(0));
            let cause = format!(
                "{cause}. Of {} rows, {bad} cannot be read, so none was imported",
                good + bad
            );
            return Err(Error { place, cause });
        }
        self.catalogue.rejected.count += rejected.count - rejected.first.len();
        rejected.first.into_iter().for_each(|error| self.catalogue.rejected.add(error));
        self.catalogue.notes.extend(table.note_on_unused());
        Ok(good)
    }
}

#[cfg(test)]
mod shape_tests;
#[cfg(test)]
mod tests;
