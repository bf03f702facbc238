//! Tells an earlier import's raters from other people with the same ids, before anything is
//! written. Every data set numbers its raters from 1, and mixing two could not be undone.

use std::collections::HashSet;

use reelgraph_api::AccountId;
use reelgraph_import::catalogue::Catalogue;
use reelgraph_store::{Source, Store};
use sha2::{Digest, Sha256};

use super::{
    Import,
    ratings::{kept_id, rater_id},
};
use crate::{Error, Result};

const SAMPLED_RATERS: usize = 25;
/// Fewer ratings than this may agree with those of a folder of another name by chance.
const CONVINCING_RATINGS: usize = 20;

/// The source that these files belong to. It is unfinished only if an earlier try left it so.
pub async fn source(files: &Catalogue, import: &Import, store: &Store) -> Result<Source> {
    let (mut sources, digest) = (store.sources().await?, digest(files));
    sources.sort_by_key(|source| (source.ratings_digest != digest, source.name != import.source));
    let by_name_alone = import.source_is_given || files.ratings.is_empty();
    if !by_name_alone {
        let (stored, agreeing) = compare_raters(files, store, &kept_id).await?;
        if 2 * agreeing < stored {
            return Err(Error::fault(
                "these exported raters have the ids of other people in this store; give them a new source",
            ));
        }
    }
    for source in sources {
        let same_name = source.name == import.source;
        let is_theirs = match by_name_alone {
            true => same_name,
            false => {
                let (stored, agreeing) = compare_raters(files, store, &|rater| {
                    kept_id(rater).is_none().then(|| rater_id(&source.name, rater))
                })
                .await?;
                let agree = 2 * agreeing >= stored;
                if same_name && !agree {
                    return Err(Error::Fault(format!(
                        "the raters in these files do not seem to be those imported earlier as {0}. If they are other \
                         people, rename the folder or file; if not, give {0} as the source option",
                        source.name
                    )));
                }
                same_name
                    || source.ratings_digest == digest
                    || agree && agreeing >= CONVINCING_RATINGS
            }
        };
        if is_theirs {
            return Ok(if files.ratings.is_empty() {
                source
            } else {
                Source { ratings_digest: digest, ..source }
            });
        }
    }
    Ok(Source { name: import.source.clone(), ratings_digest: digest, finished: true })
}

/// How many ratings some of these raters have in the store, and how many of them the files have
/// too, for the same film and time.
async fn compare_raters(
    files: &Catalogue,
    store: &Store,
    account_of: &(dyn Fn(&str) -> Option<AccountId> + Sync),
) -> Result<(usize, usize)> {
    let by_rater = files.ratings.chunk_by(|a, b| a.rater == b.rater);
    let sample =
        by_rater.filter_map(|own| Some((account_of(&files.raters[own[0].rater as usize])?, own)));
    let (mut stored, mut agreeing) = (0, 0);
    for (account, ratings) in sample.take(SAMPLED_RATERS).collect::<Vec<_>>() {
        let in_files: HashSet<_> = ratings
            .iter()
            .map(|rating| (&files.films[rating.film as usize].id, i64::from(rating.time)))
            .collect();
        for rating in store.ratings_of(&account).await? {
            stored += 1;
            agreeing += usize::from(in_files.contains(&(&rating.film, rating.at)));
        }
    }
    Ok((stored, agreeing))
}

fn digest(files: &Catalogue) -> String {
    let mut digest = Sha256::new();
    for rating in &files.ratings {
        digest.update(&files.raters[rating.rater as usize]);
        digest.update([0, rating.stars.halves()]);
        digest.update(files.films[rating.film as usize].id.as_str());
        digest.update(rating.time.to_le_bytes());
    }
    format!("{:x}", digest.finalize())
}
