//! The films' own records, and their pictures.

use std::collections::HashMap;

use reelgraph_api::{Cents, FilmId};
use reelgraph_import::movielens::{Film, Images, MovieId};
use reelgraph_store::{FilmRecord, ImageRecord, Store};

use super::{
    AdminsEdits, Import,
    chunks::{CHUNK, write_all},
};
use crate::{Error, Result, catalogue::Catalogue, jobs::OnProgress, unique};

/// MovieLens has no prices.
const DEFAULT_PRICE: Cents = Cents(399);
const IMAGE_BYTES_PER_WRITE: usize = 4 << 20;

pub struct Written {
    pub new: usize,
    pub changed: usize,
    pub images: usize,
}

impl Import {
    /// Pictures go first, so that no film ever names one that is not there.
    pub(super) async fn write_films(
        &self,
        store: &Store,
        before: &Catalogue,
        edits: &AdminsEdits,
        progress: OnProgress<'_>,
    ) -> Result<Written> {
        let posters = self.write_images(store, &self.files.posters, progress).await?;
        let stills = self.write_images(store, &self.files.stills, progress).await?;
        let mut films = Vec::new();
        for (movie, film) in &self.files.films {
            let id = self.film_id(*movie);
            if edits.deleted_film(&id) {
                continue;
            }
            let old = before.find_film(&id).map(|film| before.film(film));
            let record = merged(
                id,
                film.clone(),
                [posters.get(movie).cloned(), stills.get(movie).cloned()],
                old,
            );
            let record = edits.laid_over(record)?;
            films.extend((old != Some(&record)).then_some(record));
        }
        let new_films = films.iter().filter(|film| before.find_film(&film.id).is_none()).count();
        let write = |films: &[FilmRecord]| {
            let (store, films) = (store.clone(), films.to_vec());
            (films.len(), async move { store.put_films(films).await })
        };
        let writes: Vec<_> = films.chunks(CHUNK).map(write).collect();
        write_all("Films", films.len(), writes.into_iter(), progress).await?;
        Ok(Written {
            new: new_films,
            changed: films.len() - new_films,
            images: posters.len() + stills.len(),
        })
    }

    /// Returns each image's digest.
    async fn write_images(
        &self,
        store: &Store,
        images: &Option<Images>,
        progress: OnProgress<'_>,
    ) -> Result<HashMap<MovieId, String>> {
        let mut digests = HashMap::new();
        let Some(images) = images else { return Ok(digests) };
        let (mut pending, mut pending_bytes) = (Vec::new(), 0);
        for image in images.read().map_err(Error::fault)? {
            let image = image.map_err(Error::fault)?;
            let digest = unique::digest(&image.bytes, 12);
            digests.insert(image.movie, digest.clone());
            pending_bytes += image.bytes.len();
            let record = ImageRecord {
                digest,
                media_type: image.media_type.to_owned(),
                bytes: image.bytes.into(),
            };
            pending.push(record);
            if pending_bytes >= IMAGE_BYTES_PER_WRITE || digests.len() == images.count() {
                store.put_images(std::mem::take(&mut pending)).await?;
                pending_bytes = 0;
                progress("Images", digests.len(), images.count());
            }
        }
        Ok(digests)
    }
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
        withdrawn: old.is_some_and(|old| old.withdrawn),
    }
}
