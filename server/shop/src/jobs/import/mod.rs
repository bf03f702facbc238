//! Writes a catalogue that has been read and checked into the store.

mod chunks;
mod films;
mod graph;
mod ratings;

use std::{fmt, path::Path};

use reelgraph_api::FilmId;
use reelgraph_import::{
    movielens::{self, MovieId},
    starter,
};
use reelgraph_store::{Change, Effect, Source, Store};

use super::OnProgress;
use crate::{Error, Result, catalogue::Catalogue, now, unique};

/// No folder's name becomes this, as a slug has no underscore.
const STARTER_SOURCE: &str = "starter_catalogue";

pub struct Import {
    source: String,
    /// MovieLens numbers a film alike in every release, so all folders share one prefix.
    film_prefix: &'static str,
    files: movielens::Catalogue,
}

pub struct ImportReport {
    films: usize,
    new_films: usize,
    changed_films: usize,
    new_edges: usize,
    ratings: usize,
    raters: usize,
    images: usize,
}

impl fmt::Display for ImportReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { films, new_films, changed_films, new_edges, ratings, raters, images } = self;
        write!(
            formatter,
            "Imported {films} films ({new_films} new, {changed_films} changed), {new_edges} new facts, \
             {images} images, and {ratings} ratings by {raters} raters."
        )
    }
}

/// The names of imports that were cut short.
pub async fn unfinished_imports(store: &Store) -> Result<Vec<String>> {
    Ok(store
        .sources()
        .await?
        .into_iter()
        .filter(|source| !source.finished)
        .map(|source| source.name)
        .collect())
}

pub async fn holds_starter(store: &Store) -> Result<bool> {
    Ok(store.sources().await?.iter().any(|source| source.name == STARTER_SOURCE))
}

impl Import {
    /// Reads and checks every file, and writes nothing.
    pub fn read_folder(folder: &Path) -> Result<Self> {
        let files = movielens::read(folder).map_err(Error::fault)?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self { source: unique::slug(&name), film_prefix: "ml", files })
    }

    /// The starter catalogue, if the store is empty or was cut short while loading it.
    pub async fn starter_for(store: &Store) -> Result<Option<Self>> {
        if !store
            .sources()
            .await?
            .iter()
            .all(|source| source.name == STARTER_SOURCE && !source.finished)
        {
            return Ok(None);
        }
        let files = starter::catalogue().map_err(Error::fault)?;
        Ok(Some(Self { source: STARTER_SOURCE.to_owned(), film_prefix: "st", files }))
    }

    /// Adds and updates, and never deletes.
    pub async fn write(&self, store: &Store, progress: OnProgress<'_>) -> Result<ImportReport> {
        let (sources, ratings_digest) =
            (store.sources().await?, ratings::digest(&self.files.ratings));
        // The same ratings from a renamed folder are the same raters, and must not count twice.
        let same_ratings = sources
            .iter()
            .find(|known| known.ratings_digest == ratings_digest && !self.files.ratings.is_empty());
        let known = same_ratings.or_else(|| sources.iter().find(|known| known.name == self.source));
        let ratings_stand = same_ratings.is_some_and(|known| known.finished);
        let name = known.map_or(&self.source, |known| &known.name).clone();
        let mut source = Source { name, ratings_digest, finished: false };
        store.put_source(&source, None).await?;

        let before = Catalogue::load(store).await?;
        let films = self.write_films(store, &before, progress).await?;
        let new_edges = self.write_graph(store, &before, progress).await?;

        let mut raters: Vec<u32> = self.files.ratings.iter().map(|rating| rating.user).collect();
        raters.dedup();
        if !ratings_stand {
            self.write_ratings(store, &source.name, &raters, known.is_none(), progress).await?;
        }

        source.finished = true;
        let summary = format!("Imported {}", source.name);
        let change = Change {
            at: now(),
            by: "the command line".to_owned(),
            summary,
            effect: Effect::Reload,
        };
        store.put_source(&source, Some(change)).await?;
        Ok(ImportReport {
            films: self.files.films.len(),
            new_films: films.new,
            changed_films: films.changed,
            new_edges,
            ratings: self.files.ratings.len(),
            raters: raters.len(),
            images: films.images,
        })
    }

    fn film_id(&self, movie: MovieId) -> FilmId {
        format!("{}{movie}", self.film_prefix).into()
    }
}
