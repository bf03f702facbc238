//! Tells an update of what the store has from other data under the same ids, before anything is
//! written. Mixing the two could not be undone.

use std::collections::HashSet;

use reelgraph_store::{Source, Store};

use super::{Import, ratings::rater_id};
use crate::{Error, Result, catalogue::Catalogue, search::significant_words};

const SAMPLED_RATERS: usize = 25;
/// Fewer ratings than this may agree with those of a folder of another name by chance.
const CONVINCING_RATINGS: usize = 20;

impl Import {
    /// Releases retitle a few films, so only a majority of strangers means another catalogue.
    pub(super) fn check_films(&self, before: &Catalogue) -> Result<()> {
        let words = |title: &String, others: &[String]| -> HashSet<String> {
            others.iter().chain([title]).flat_map(|title| significant_words(title)).collect()
        };
        let shared: Vec<_> = (self.files.films.iter())
            .filter_map(|(&movie, new)| {
                Some((movie, new, before.film(before.find_film(&self.film_id(movie))?)))
            })
            .collect();
        let strangers: Vec<_> = (shared.iter())
            .filter(|(_, new, old)| {
                new.title != old.title
                    && words(&new.title, &new.alternative_titles)
                        .is_disjoint(&words(&old.title, &old.alternative_titles))
            })
            .collect();
        match strangers.first().filter(|_| 2 * strangers.len() > shared.len()) {
            None => Ok(()),
            Some((movie, new, old)) => Err(Error::Fault(format!(
                "movieId {movie} is {:?} in these files, but {:?} in the store. Give new films ids that the store \
                 does not use; to retitle a film, keep its old title in brackets",
                new.title, old.title
            ))),
        }
    }

    /// The earlier import whose raters these are, if any. Every data set numbers its raters from 1.
    pub(super) async fn earlier_source(
        &self,
        store: &Store,
        digest: &str,
    ) -> Result<Option<Source>> {
        let mut sources = store.sources().await?;
        sources.sort_by_key(|source| (source.ratings_digest != digest, source.name != self.source));
        for source in sources {
            let (stored, agreeing) = self.compare_raters(store, &source).await?;
            let (same_name, agree) = (source.name == self.source, 2 * agreeing >= stored);
            if same_name && !agree {
                return Err(Error::Fault(format!(
                    "the raters in these files are not those imported earlier from a folder named {}. If they are \
                     other people, rename the folder; if not, include their earlier ratings",
                    source.name
                )));
            }
            let same_ratings = source.ratings_digest == digest && !self.files.ratings.is_empty();
            if same_name || same_ratings || agree && agreeing >= CONVINCING_RATINGS {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }

    /// How many ratings some of these raters have under `source`, and how many of them the files
    /// have too, for the same film and time.
    async fn compare_raters(&self, store: &Store, source: &Source) -> Result<(usize, usize)> {
        let by_rater: Vec<_> =
            self.files.ratings.chunk_by(|a, b| a.user == b.user).take(SAMPLED_RATERS).collect();
        let (mut stored, mut agreeing) = (0, 0);
        for ratings in by_rater {
            let in_files: HashSet<_> =
                ratings.iter().map(|rating| (self.film_id(rating.movie), rating.time)).collect();
            for rating in store.ratings_of(&rater_id(&source.name, ratings[0].user)).await? {
                stored += 1;
                agreeing += usize::from(in_files.contains(&(rating.film, rating.at)));
            }
        }
        Ok((stored, agreeing))
    }
}
