//! Writes a catalogue that has been read and checked into the store.

mod admins_edits;
mod chunks;
mod films;
mod graph;
mod identity;
mod ratings;

use std::{fmt, path::Path};

use reelgraph_api::FilmId;
use reelgraph_import::{
    movielens::{self, MovieId},
    starter,
};
use reelgraph_store::{Change, Effect, Source, Store};

use self::admins_edits::AdminsEdits;
use super::OnProgress;
use crate::{Error, Result, catalogue::Catalogue, now, unique};

/// No folder's name becomes this, as a slug has no underscore.
const STARTER_SOURCE: &str = "starter_catalogue";
const MIXED_WITH_DEMO: &str = "This store also holds the demo's films and simulated shoppers. \
                               For a real store, use a new data folder.";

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
    notes: Vec<String>,
}

impl fmt::Display for ImportReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { films, new_films, changed_films, new_edges, ratings, raters, images, notes } =
            self;
        write!(
            formatter,
            "Imported {films} films ({new_films} new, {changed_films} changed), {new_edges} new facts, \
             {images} images, and {ratings} ratings by {raters} raters."
        )?;
        notes.iter().try_for_each(|note| write!(formatter, "\n{note}"))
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

    /// Adds and updates. It never deletes, and never reverses what an admin did.
    pub async fn write(&self, store: &Store, progress: OnProgress<'_>) -> Result<ImportReport> {
        let (before, digest) =
            (Catalogue::load(store).await?, ratings::digest(&self.files.ratings));
        self.check_films(&before)?;
        let known = self.earlier_source(store, &digest).await?;
        let ratings_stand =
            known.as_ref().is_some_and(|known| known.finished && known.ratings_digest == digest);
        let name = known.as_ref().map_or(&self.source, |known| &known.name).clone();
        let mut source = Source { name, ratings_digest: digest, finished: false };
        store.put_source(&source, None).await?;

        let edits = AdminsEdits::load(store).await?;
        let films = self.write_films(store, &before, &edits, progress).await?;
        let new_edges = self.write_graph(store, &before, &edits, progress).await?;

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
            shown: Default::default(),
            undone_by: None,
        };
        store.put_source(&source, Some(change)).await?;
        let mut notes = Vec::new();
        if !self.files.unused_columns.is_empty() {
            notes.push(format!(
                "These columns of the movies file were not used: {}.",
                self.files.unused_columns.join(", ")
            ));
        }
        if self.source != STARTER_SOURCE && holds_starter(store).await? {
            notes.push(MIXED_WITH_DEMO.to_owned());
        }
        Ok(ImportReport {
            films: self.files.films.len(),
            new_films: films.new,
            changed_films: films.changed,
            new_edges,
            ratings: self.files.ratings.len(),
            raters: raters.len(),
            images: films.images,
            notes,
        })
    }

    fn film_id(&self, movie: MovieId) -> FilmId {
        format!("{}{movie}", self.film_prefix).into()
    }
}
