//! What shoppers have done with films: marks such as the wishlist, and all of it read together.

use reelgraph_api::{AccountId, FilmId, Mark, Stars, Timestamp, Tuning};
use surrealdb_types::{Value, vars};

use crate::{
    Recount, Result, Store,
    ratings::stars,
    records::{decode, decode_rows, id, link, pair_id, pair_key, rows, take},
    recounts::WISH,
};

#[derive(Clone, Debug)]
pub struct Deed {
    pub film: FilmId,
    pub kind: DeedKind,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeedKind {
    Rated(Stars),
    Bought,
    Marked(Mark),
}

/// Each keyed by account and film. `None` stands for ratings, whose kind is in the record.
const TABLES: [(&str, Option<DeedKind>); 5] = [
    ("_rating", None),
    ("_order", Some(DeedKind::Bought)),
    (table(Mark::Wish), Some(DeedKind::Marked(Mark::Wish))),
    (table(Mark::Dismissed), Some(DeedKind::Marked(Mark::Dismissed))),
    (table(Mark::Ignored), Some(DeedKind::Marked(Mark::Ignored))),
];

pub(crate) const fn table(mark: Mark) -> &'static str {
    match mark {
        Mark::Wish => "_wish",
        Mark::Dismissed => "_dismissed",
        Mark::Ignored => "_ignored",
    }
}

fn deed(kind: Option<DeedKind>, record: &Value) -> Result<(AccountId, Deed)> {
    let (account, film) = pair_key(record)?;
    let (kind, at) = match kind {
        None => (DeedKind::Rated(stars(take(record, "halves")?)?), take(record, "at")?),
        Some(DeedKind::Bought) => {
            (DeedKind::Bought, take(&take(record, "receipt")?, "ordered_at")?)
        }
        Some(kind) => (kind, take(record, "at")?),
    };
    Ok((account.into(), Deed { film: film.into(), kind, at }))
}

impl Store {
    /// All that a shopper's recommendations depend on, in one read.
    pub async fn deeds_of(&self, account: &AccountId) -> Result<(Vec<Deed>, Tuning)> {
        let reads =
            TABLES.map(|(table, _)| format!("SELECT * FROM {table}:[$key, NONE]..=[$key, ..]"));
        let statement = format!("[({}), $tuning.discovery ?? 0]", reads.join("), ("));
        let variables = vars! { key: account.to_string(), tuning: id("_tuning", account) };
        let mut parts = rows(self.run(&statement, variables).await?)?;
        let tuning = Tuning { discovery: decode(parts.pop().unwrap_or_default())? };
        let mut deeds = Vec::new();
        for ((_, kind), records) in TABLES.into_iter().zip(parts) {
            for record in rows(records)? {
                deeds.push(deed(kind, &record)?.1);
            }
        }
        Ok((deeds, tuning))
    }

    /// The orders that outlive a deleted account are left out.
    pub async fn each_deed(&self, mut visit: impl FnMut(AccountId, Deed) + Send) -> Result<()> {
        for (table, kind) in TABLES {
            let mut read = |record| match take::<Option<bool>>(&record, "orphaned")? {
                Some(true) => Ok(()),
                _ => deed(kind, &record).map(|(account, deed)| visit(account, deed)),
            };
            self.scan(table, &mut read).await?;
        }
        Ok(())
    }

    /// Every rating, purchase and wish at one moment. Returns the ids of the logged recounts that
    /// these already include.
    pub async fn each_counted(&self, mut visit: impl FnMut(Deed) + Send) -> Result<Vec<i64>> {
        let mut included = Vec::new();
        let mut read = |record| {
            let table = link(&record, "id")?.table.as_str();
            match TABLES.iter().find(|(name, _)| *name == table) {
                Some(&(_, kind)) => deed(kind, &record).map(|(_, deed)| visit(deed)),
                None => Recount::logged(&record).map(|recount| included.extend(recount.id)),
            }
        };
        self.scan_together(&["_recount", "_rating", "_order", table(Mark::Wish)], &mut read)
            .await?;
        Ok(included)
    }

    /// Whether anyone has given four stars or more, or wished for or bought a film.
    pub async fn has_likes(&self) -> Result<bool> {
        let statement = "!!(SELECT id FROM _wish, _order LIMIT 1) OR !!(SELECT id FROM _rating WHERE halves >= 8 LIMIT 1)";
        decode(self.run(statement, vars! {}).await?)
    }

    /// The latest first, each with when it was marked.
    pub async fn marked(
        &self,
        account: &AccountId,
        mark: Mark,
    ) -> Result<Vec<(Timestamp, FilmId)>> {
        let statement = format!(
            "SELECT VALUE [at, record::id(id)[1]] FROM {}:[$account, NONE]..=[$account, ..]",
            table(mark)
        );
        let mut marked: Vec<(Timestamp, FilmId)> =
            decode_rows(self.run(&statement, vars! { account: account.to_string() }).await?)?;
        marked.sort_by_key(|&(at, _)| std::cmp::Reverse(at));
        Ok(marked)
    }

    /// Whether the film is wishlisted, dismissed, ignored and owned.
    pub async fn marks_on(&self, account: &AccountId, film: &FilmId) -> Result<[bool; 4]> {
        let tables = [table(Mark::Wish), table(Mark::Dismissed), table(Mark::Ignored), "_order"];
        let records = Vec::from(tables.map(|table| pair_id(table, account, film)));
        let statement = "$records.map(|$record| record::exists($record))";
        let found: Vec<bool> = decode_rows(self.run(statement, vars! { records: records }).await?)?;
        Ok(std::array::from_fn(|place| found.get(place) == Some(&true)))
    }

    /// `None` removes the mark. A wish takes back "Not interested".
    pub async fn set_mark(
        &self,
        account: &AccountId,
        mark: Mark,
        film: &FilmId,
        at: Option<Timestamp>,
    ) -> Result<Option<Recount>> {
        let writes = "
            IF !record::exists($account) { RETURN NONE };
            LET $was = record::exists($mark);
            IF $at = NONE { DELETE $mark } ELSE { UPSERT $mark SET at = at ?? $at RETURN NONE; DELETE $overridden; };
            LET $changes = IF $code AND $was != ($at != NONE) {
                [IF $was { [$film, $code, 0] } ELSE { [$film, 0, $code] }]
            } ELSE { [] };";
        let is_wish = mark == Mark::Wish;
        let variables = vars! {
            account: id("_account", account),
            mark: pair_id(table(mark), account, film),
            overridden: Vec::from_iter(is_wish.then(|| pair_id(table(Mark::Dismissed), account, film))),
            film: film.to_string(),
            code: if is_wish { WISH } else { 0 },
            at: at,
        };
        self.recounted(writes, variables).await
    }

    pub async fn set_tuning(&self, account: &AccountId, tuning: Tuning) -> Result<()> {
        let statement = "IF record::exists($account) { UPSERT $tuning SET discovery = $discovery }";
        let variables = vars! {
            account: id("_account", account),
            tuning: id("_tuning", account),
            discovery: i64::from(tuning.discovery),
        };
        self.run(statement, variables).await.map(drop)
    }
}
