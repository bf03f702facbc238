//! Writes a catalogue that has been read and checked into the store.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    path::Path,
};

use futures::{StreamExt, stream};
use reelgraph_api::{AccountId, Cents, FilmId, NodeId};
use reelgraph_import::{
    movielens::{self, Film, Images, MovieId, PEOPLE_RELATIONS, Rating},
    starter,
};
use reelgraph_store::{
    Change, EdgeRecord, Effect, FilmRecord, ImageKind, ImageRecord, NodeRecord, RatingRecord,
    Relation, Source, Store,
};
use sha2::{Digest, Sha256};

use super::{CHUNK, OnProgress};
use crate::{
    Error, Result,
    catalogue::{Catalogue, PERSON},
    now, unique,
};

/// No folder's name becomes this, as a slug has no underscore.
const STARTER_SOURCE: &str = "starter_catalogue";
/// MovieLens has no prices.
const DEFAULT_PRICE: Cents = Cents(399);
const IMAGE_BYTES_PER_WRITE: usize = 4 << 20;
/// A second write runs while the first waits for the disk. More would crowd out shoppers.
const WRITES_AT_ONCE: usize = 2;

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
        let (sources, ratings_digest) = (store.sources().await?, digest_of(&self.files.ratings));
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
        let posters =
            self.write_images(store, ImageKind::Poster, &self.files.posters, progress).await?;
        let stills =
            self.write_images(store, ImageKind::Still, &self.files.stills, progress).await?;
        let mut films = Vec::new();
        for (movie, film) in &self.files.films {
            let id = self.film_id(*movie);
            let old = before.find_film(&id).map(|film| before.film(film));
            let record = merged(
                id,
                film.clone(),
                [posters.get(movie).cloned(), stills.get(movie).cloned()],
                old,
            );
            films.extend((old != Some(&record)).then_some(record));
        }
        let new_films = films.iter().filter(|film| before.find_film(&film.id).is_none()).count();
        write_chunks("Films", &films, store, progress, |store, films| async move {
            store.put_films(&films).await
        })
        .await?;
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
            new_films,
            changed_films: films.len() - new_films,
            new_edges,
            ratings: self.files.ratings.len(),
            raters: raters.len(),
            images: posters.len() + stills.len(),
        })
    }

    fn film_id(&self, movie: MovieId) -> FilmId {
        format!("{}{movie}", self.film_prefix).into()
    }

    /// Returns each image's digest.
    async fn write_images(
        &self,
        store: &Store,
        kind: ImageKind,
        images: &Option<Images>,
        progress: OnProgress<'_>,
    ) -> Result<HashMap<MovieId, String>> {
        let mut digests = HashMap::new();
        let Some(images) = images else { return Ok(digests) };
        let (mut pending, mut pending_bytes) = (Vec::new(), 0);
        for image in images.read().map_err(Error::fault)? {
            let image = image.map_err(Error::fault)?;
            digests.insert(image.movie, unique::digest(&image.bytes, 12));
            pending_bytes += image.bytes.len();
            let record =
                ImageRecord { media_type: image.media_type.to_owned(), bytes: image.bytes.into() };
            pending.push((self.film_id(image.movie), record));
            if pending_bytes >= IMAGE_BYTES_PER_WRITE || digests.len() == images.count() {
                store.put_images(kind, std::mem::take(&mut pending)).await?;
                pending_bytes = 0;
                progress("Images", digests.len(), images.count());
            }
        }
        Ok(digests)
    }

    /// Returns how many edges were new.
    async fn write_graph(
        &self,
        store: &Store,
        before: &Catalogue,
        progress: OnProgress<'_>,
    ) -> Result<usize> {
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        let mut edges: Vec<(Relation, EdgeRecord)> = Vec::new();
        for (&movie, film) in &self.files.films {
            let film_id = self.film_id(movie);
            let known_links =
                before.find_film(&film_id).into_iter().flat_map(|film| before.links(film));
            let mut linked: HashSet<_> = known_links
                .map(|(relation, node)| (relation.clone(), before.node(node).id.clone()))
                .collect();
            for ((relation, name), place) in film.facts.iter().zip(0..) {
                let relation = relation_named(relation);
                let node = node_id(&relation.kind, name);
                if before.find_node(&node).is_none() && seen.insert(node.clone()) {
                    nodes.push((
                        relation.kind.clone(),
                        NodeRecord { id: node.clone(), name: name.clone() },
                    ));
                }
                if linked.insert((relation.clone(), node.clone())) {
                    edges.push((relation, EdgeRecord { film: film_id.clone(), node, place }));
                }
            }
        }
        let new_edges = edges.len();
        let edges = grouped(edges);
        for relation in edges.keys() {
            store.add_relation(relation).await?;
        }
        for (kind, nodes) in grouped(nodes) {
            let write = |store: Store, nodes: Vec<_>| {
                let kind = kind.clone();
                async move { store.add_nodes(&kind, &nodes).await }
            };
            write_chunks("People and topics", &nodes, store, progress, write).await?;
        }
        let mut written = 0;
        for (relation, edges) in edges {
            let write = |store: Store, edges: Vec<_>| {
                let relation = relation.clone();
                async move { store.add_edges(&relation, &edges).await }
            };
            write_chunks(
                "Facts",
                &edges,
                store,
                &move |step, done, _| progress(step, written + done, new_edges),
                write,
            )
            .await?;
            written += edges.len();
        }
        Ok(new_edges)
    }

    async fn write_ratings(
        &self,
        store: &Store,
        source: &str,
        raters: &[u32],
        all_new: bool,
        progress: OnProgress<'_>,
    ) -> Result<()> {
        // A registered account's id has no dot, so the two can never meet.
        let account = |user: u32| AccountId::from(format!("{source}.{user}"));
        let add_raters = |store: Store, raters: Vec<u32>| {
            let raters: Vec<_> = raters.into_iter().map(account).collect();
            async move { store.add_raters(&raters, now()).await }
        };
        write_chunks("Raters", raters, store, progress, add_raters).await?;
        let put_ratings = |store: Store, ratings: Vec<Rating>| {
            let record = |Rating { user, movie, stars, time }| RatingRecord {
                account: account(user),
                film: self.film_id(movie),
                stars,
                at: time,
            };
            let ratings = ratings.into_iter().map(record).collect();
            async move { store.put_ratings(ratings, all_new).await }
        };
        write_chunks("Ratings", &self.files.ratings, store, progress, put_ratings).await
    }
}

async fn write_chunks<
    T: Clone,
    Write: Future<Output = reelgraph_store::Result<()>> + Send + 'static,
>(
    step: &str,
    records: &[T],
    store: &Store,
    progress: OnProgress<'_>,
    write: impl Fn(Store, Vec<T>) -> Write,
) -> Result<()> {
    let start = |first: usize| {
        let end = records.len().min(first + CHUNK);
        let task = tokio::spawn(write(store.clone(), records[first..end].to_vec()));
        async move { (task.await, end) }
    };
    let mut writes =
        stream::iter((0..records.len()).step_by(CHUNK)).map(start).buffered(WRITES_AT_ONCE);
    while let Some((result, done)) = writes.next().await {
        result.map_err(Error::fault)??;
        progress(step, done, records.len());
    }
    Ok(())
}

fn grouped<Key: Eq + std::hash::Hash, T>(entries: Vec<(Key, T)>) -> HashMap<Key, Vec<T>> {
    let mut groups: HashMap<Key, Vec<T>> = HashMap::new();
    entries.into_iter().for_each(|(key, entry)| groups.entry(key).or_default().push(entry));
    groups
}

/// Nodes and edges both live in tables, so the relation to a `genre` must have another name.
fn relation_named(name: &str) -> Relation {
    match PEOPLE_RELATIONS.contains(&name) {
        true => Relation { name: name.to_owned(), kind: PERSON.to_owned() },
        false => Relation { name: format!("has_{name}"), kind: name.to_owned() },
    }
}

/// Readable in a URL, the same in every import, and different for names that only look alike.
fn node_id(kind: &str, name: &str) -> NodeId {
    format!("{}-{}", unique::slug(name), unique::digest(format!("{kind}/{name}"), 10)).into()
}

fn digest_of(ratings: &[Rating]) -> String {
    let mut digest = Sha256::new();
    for chunk in ratings.chunks(CHUNK) {
        let fields =
            chunk.iter().flat_map(|r| [r.user, r.movie, r.stars.halves().into(), r.time as u32]);
        digest.update(fields.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    }
    format!("{:x}", digest.finalize())
}

/// The film as the files give it, keeping whatever they are silent on.
fn merged(
    id: FilmId,
    film: Film,
    [poster, still]: [Option<String>; 2],
    old: Option<&FilmRecord>,
) -> FilmRecord {
    let mut alternative_titles = film.alternative_titles;
    for title in old.into_iter().flat_map(|old| &old.alternative_titles) {
        if !alternative_titles.contains(title) && *title != film.title {
            alternative_titles.push(title.clone());
        }
    }
    FilmRecord {
        id,
        title: film.title,
        alternative_titles,
        year: film.year.or_else(|| old?.year),
        runtime_minutes: film.runtime_minutes.or_else(|| old?.runtime_minutes),
        price_cents: film.price.or_else(|| Some(old?.price_cents)).unwrap_or(DEFAULT_PRICE),
        summary: film.summary.or_else(|| old?.summary.clone()),
        trailer_url: film.trailer_url.or_else(|| old?.trailer_url.clone()),
        watch_url: film.watch_url.or_else(|| old?.watch_url.clone()),
        imdb_id: film.imdb_id.or_else(|| old?.imdb_id),
        tmdb_id: film.tmdb_id.or_else(|| old?.tmdb_id),
        poster: poster.or_else(|| old?.poster.clone()),
        still: still.or_else(|| old?.still.clone()),
    }
}
