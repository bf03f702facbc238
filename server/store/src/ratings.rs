//! Ratings: plain records keyed by account and film.

use reelgraph_api::{AccountId, FilmId, Stars, Timestamp};
use surrealdb_types::{Value, object, vars};

use crate::{
    Error, Recount, Result, Store,
    records::{decode, id, pair_id, pair_key, rows, take},
};

#[derive(Clone, Debug)]
pub struct RatingRecord {
    pub account: AccountId,
    pub film: FilmId,
    pub stars: Stars,
    /// 0 when unknown.
    pub at: Timestamp,
}

pub(crate) fn stars(halves: u8) -> Result<Stars> {
    Stars::from_halves(halves)
        .ok_or_else(|| Error::Database(format!("a rating has {halves} half stars")))
}

fn rating(record: Value) -> Result<RatingRecord> {
    let (account, film) = pair_key(&record)?;
    let (stars, at) = (stars(take(&record, "halves")?)?, take(&record, "at")?);
    Ok(RatingRecord { account: account.into(), film: film.into(), stars, at })
}

impl Store {
    /// One account's ratings come one after another.
    pub async fn each_rating(&self, mut visit: impl FnMut(RatingRecord) + Send) -> Result<()> {
        self.scan("_rating", &mut |record| rating(record).map(&mut visit)).await
    }

    pub async fn ratings_of(&self, account: &AccountId) -> Result<Vec<RatingRecord>> {
        let statement = "SELECT * FROM _rating:[$account, NONE]..=[$account, ..]";
        rows(self.run(statement, vars! { account: account.to_string() }).await?)?
            .into_iter()
            .map(rating)
            .collect()
    }

    pub async fn rating(&self, account: &AccountId, film: &FilmId) -> Result<Option<Stars>> {
        let halves =
            self.run("$rating.halves", vars! { rating: pair_id("_rating", account, film) }).await?;
        decode::<Option<u8>>(halves)?.map(stars).transpose()
    }

    /// Sets or removes a rating. `None` if there is no account to set it for.
    pub async fn set_rating(
        &self,
        account: &AccountId,
        film: &FilmId,
        new: Option<Stars>,
        at: Timestamp,
    ) -> Result<Option<Recount>> {
        let statement = match new {
            // A `WHERE` would not stop an `UPSERT` from creating its record.
            Some(_) => {
                "UPSERT ($account.id && $rating) ?? [] SET halves = $halves, at = $at \
                 RETURN VALUE [$film, $before.halves ?? 0, $halves]"
            }
            None => "DELETE $rating RETURN VALUE [$film, $before.halves, 0]",
        };
        let variables = vars! {
            account: id("_account", account),
            rating: pair_id("_rating", account, film),
            film: film.to_string(),
            halves: new.map_or(0, Stars::halves),
            at: at,
        };
        let recount = self.recounted_by(statement, variables).await?;
        Ok(recount.filter(|recount| new.is_none() || !recount.changes.is_empty()))
    }

    /// Adds imported ratings. Looking for ones to replace costs time, so callers say when there
    /// can be none.
    pub async fn put_ratings(&self, ratings: Vec<RatingRecord>, all_new: bool) -> Result<()> {
        let record = |rating: RatingRecord| {
            let id = pair_id("_rating", rating.account, rating.film);
            Value::Object(object! { id: id, halves: rating.stars.halves(), at: rating.at })
        };
        let statement = match all_new {
            true => "INSERT INTO _rating $ratings RETURN NONE",
            false => {
                "INSERT INTO _rating $ratings \
                 ON DUPLICATE KEY UPDATE halves = $input.halves, at = $input.at RETURN NONE"
            }
        };
        self.run(statement, vars! { ratings: ratings.into_iter().map(record).collect::<Vec<_>>() })
            .await
            .map(drop)
    }
}
