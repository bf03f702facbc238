//! A shopper's imports from other sites, each kept with what it takes to undo it.

use reelgraph_api::{AccountId, FilmId, Mark, PastImport, Stars, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::{Value, object, vars};

use crate::{
    Error, Recount, Result, Store, deeds,
    records::{decode, decode_rows, encode, id, pair_id},
    recounts::WISH,
};

/// All that an import says of one film.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Said {
    pub rated: Option<(Stars, Timestamp)>,
    pub wished: Option<Timestamp>,
    pub watched: Option<Timestamp>,
}

/// Those of a shopper's records on one film that an import may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FilmState {
    pub rating: Option<(Stars, Timestamp)>,
    pub wish: Option<Timestamp>,
    pub dismissal: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub film: FilmId,
    pub said: Said,
    pub before: FilmState,
    pub after: FilmState,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportRecord {
    pub summary: PastImport,
    pub entries: Vec<Entry>,
}

/// A film, as it is and as it must become.
pub type Step = (FilmId, FilmState, FilmState);

/// Each record that the steps change, with its half stars and time before and after.
fn targets(account: &AccountId, steps: &[Step]) -> Vec<Value> {
    let records = |state: &FilmState| {
        let marked = |at: Option<Timestamp>| at.map(|at| (0, at));
        [
            state.rating.map(|(stars, at)| (stars.halves(), at)),
            marked(state.wish),
            marked(state.dismissal),
        ]
    };
    let tables =
        [("_rating", 0), (deeds::table(Mark::Wish), WISH), (deeds::table(Mark::Dismissed), 0)];
    let mut targets = Vec::new();
    for (film, was, becomes) in steps {
        for (((table, code), was), becomes) in
            tables.into_iter().zip(records(was)).zip(records(becomes))
        {
            let counted =
                |record: Option<(u8, _)>| record.map_or(0, |(halves, _)| halves.max(code));
            let stored = |record: Option<(u8, _)>| {
                record.map_or(vec![0, -1], |(halves, at)| vec![halves.into(), at])
            };
            if was != becomes {
                targets.push(Value::Object(object! {
                    record: pair_id(table, account, film),
                    was: stored(was),
                    becomes: stored(becomes),
                    change: encode((film.clone(), counted(was), counted(becomes))),
                }));
            }
        }
    }
    targets
}

impl Store {
    /// The latest first.
    pub async fn past_imports(&self, account: &AccountId) -> Result<Vec<PastImport>> {
        let statement = "(SELECT summary, place FROM _import:[$key, NONE]..=[$key, ..] ORDER BY place DESC).summary";
        decode_rows(self.run(statement, vars! { key: account.to_string() }).await?)
    }

    /// The earliest first.
    pub async fn import_records(&self, account: &AccountId) -> Result<Vec<ImportRecord>> {
        let statement = "(SELECT * FROM _import:[$key, NONE]..=[$key, ..] ORDER BY place).map(|$found| [$found.summary, $found.entries])";
        let stored: Vec<(PastImport, String)> =
            decode(self.run(statement, vars! { key: account.to_string() }).await?)?;
        let read = |(summary, json): (_, String)| {
            Ok(ImportRecord {
                summary,
                entries: serde_json::from_str(&json).map_err(Error::database)?,
            })
        };
        stored.into_iter().map(read).collect()
    }

    /// Replaces the list of imports and takes the steps. `None`, with nothing done, if the list or
    /// any of those records has changed since it was read, or the account has gone.
    pub async fn replace_imports(
        &self,
        account: &AccountId,
        old: &[ImportRecord],
        new: &[ImportRecord],
        steps: &[Step],
    ) -> Result<Option<Recount>> {
        let record_id = |import: &ImportRecord| pair_id("_import", account, &import.summary.id);
        let written = new.iter().filter(|import| !old.contains(import)).map(|import| {
            let json = serde_json::to_string(&import.entries).map_err(Error::database)?;
            Ok(Value::Object(object! { record: record_id(import), summary: encode(import.summary.clone()), entries: json }))
        });
        let is_dropped =
            |import: &&ImportRecord| new.iter().all(|kept| kept.summary.id != import.summary.id);
        let variables = vars! {
            account: id("_account", account),
            key: account.to_string(),
            known: Vec::from_iter(old.iter().map(record_id)),
            dropped: Vec::from_iter(old.iter().filter(is_dropped).map(record_id)),
            written: written.collect::<Result<Vec<_>>>()?,
            targets: targets(account, steps),
        };
        // Touching the account makes two of these at once conflict.
        let writes = "
            LET $stored = SELECT id, place FROM _import:[$key, NONE]..=[$key, ..] ORDER BY place;
            IF !record::exists($account) OR $stored.id != $known { RETURN NONE };
            IF $targets.filter(|$step| [$step.record.halves ?? 0, $step.record.at ?? -1] != $step.was) { RETURN NONE };
            UPDATE $account SET imports = (imports ?? 0) + 1 RETURN NONE;
            FOR $step IN $targets {
                IF $step.becomes[1] < 0 { DELETE $step.record }
                ELSE { UPSERT $step.record SET halves = $step.becomes[0] || NONE, at = $step.becomes[1] RETURN NONE };
            };
            LET $next = (array::max($stored.place) ?? 0) + 1;
            FOR $import IN $written {
                UPSERT $import.record SET summary = $import.summary, entries = $import.entries, place = place ?? $next RETURN NONE;
            };
            DELETE $dropped;
            LET $changes = $targets.map(|$step| $step.change);";
        self.recounted(writes, variables).await
    }
}
