//! Ratings, and an account that cannot sign in for each rater.

use reelgraph_api::AccountId;
use reelgraph_import::movielens::Rating;
use reelgraph_store::{RatingRecord, Store};
use sha2::{Digest, Sha256};

use super::{
    Import,
    chunks::{CHUNK, write_all},
};
use crate::{Result, jobs::OnProgress, now};

impl Import {
    pub(super) async fn write_ratings(
        &self,
        store: &Store,
        source: &str,
        raters: &[u32],
        all_new: bool,
        progress: OnProgress<'_>,
    ) -> Result<()> {
        let account = |user| rater_id(source, user);
        let writes = (0..raters.len()).step_by(CHUNK).map(|first| {
            let raters: Vec<_> = raters[first..].iter().take(CHUNK).copied().map(account).collect();
            let store = store.clone();
            (raters.len(), async move { store.add_raters(&raters, now()).await })
        });
        write_all("Raters", raters.len(), writes, progress).await?;

        let ratings = &self.files.ratings;
        let record = |Rating { user, movie, stars, time }| RatingRecord {
            account: account(user),
            film: self.film_id(movie),
            stars,
            at: time,
        };
        let writes = (0..ratings.len()).step_by(CHUNK).map(|first| {
            let ratings: Vec<_> =
                ratings[first..].iter().take(CHUNK).copied().map(record).collect();
            let store = store.clone();
            (ratings.len(), async move { store.put_ratings(ratings, all_new).await })
        });
        write_all("Ratings", ratings.len(), writes, progress).await
    }
}

/// A registered account's id has no dot, so the two can never meet.
pub fn rater_id(source: &str, user: u32) -> AccountId {
    format!("{source}.{user}").into()
}

pub fn digest(ratings: &[Rating]) -> String {
    let mut digest = Sha256::new();
    for chunk in ratings.chunks(CHUNK) {
        let fields =
            chunk.iter().flat_map(|r| [r.user, r.movie, r.stars.halves().into(), r.time as u32]);
        digest.update(fields.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    }
    format!("{:x}", digest.finalize())
}
