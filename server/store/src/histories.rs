//! A shopper's imports from other sites, each kept with what it takes to undo it.

use reelgraph_api::{AccountId, FilmId, Mark, PastImport, Stars, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::{Value, Variables, object, vars};

use crate::{
    Error, Recount, Result, Store, deeds,
    records::{decode, decode_rows, encode, id, pair_id},
};

/// Only a step whose record is still as it expects is taken, so no later choice is overwritten.
const TAKE_STEPS: &str = "
    IF !record::exists($account) { RETURN NONE };
    LET $due = $steps.filter(|$step| [$step.target.halves ?? 0, $step.target.at ?? -1] = $step.was);
    FOR $step IN $due {
        IF $step.becomes[1] < 0 { DELETE $step.target }
        ELSE { UPSERT $step.target SET halves = $step.becomes[0] || NONE, at = $step.becomes[1] RETURN NONE };
    };
    LET $changes = $due.filter(|$step| $step.was[0] != $step.becomes[0])
        .map(|$step| [record::id($step.target)[1], $step.was[0], $step.becomes[0]]);";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Rate { film: FilmId, before: Option<(Stars, Timestamp)>, after: (Stars, Timestamp) },
    Wish { film: FilmId, at: Timestamp },
    Dismiss { film: FilmId, at: Timestamp },
}

fn variables(account: &AccountId, import: &str, steps: &[Step], undoing: bool) -> Variables {
    let absent = [0, -1];
    let rated = |(stars, at): (Stars, Timestamp)| [i64::from(stars.halves()), at];
    let step = |step: &Step| {
        let (table, film, mut states) = match *step {
            Step::Rate { ref film, before, after } => {
                ("_rating", film, [before.map_or(absent, rated), rated(after)])
            }
            Step::Wish { ref film, at } => (deeds::table(Mark::Wish), film, [absent, [0, at]]),
            Step::Dismiss { ref film, at } => {
                (deeds::table(Mark::Dismissed), film, [absent, [0, at]])
            }
        };
        if undoing {
            states.reverse();
        }
        let [was, becomes] = states.map(Vec::from);
        Value::Object(object! { target: pair_id(table, account, film), was: was, becomes: becomes })
    };
    vars! {
        account: id("_account", account),
        import: pair_id("_import", account, import),
        steps: steps.iter().map(step).collect::<Vec<_>>(),
    }
}

impl Store {
    /// The latest first.
    pub async fn past_imports(&self, account: &AccountId) -> Result<Vec<PastImport>> {
        let statement = "(SELECT summary, place FROM _import:[$key, NONE]..=[$key, ..] ORDER BY place DESC).summary";
        decode_rows(self.run(statement, vars! { key: account.to_string() }).await?)
    }

    /// Only the latest `kept` can be undone. `None` if there is no such account.
    pub async fn import_history(
        &self,
        account: &AccountId,
        summary: PastImport,
        steps: &[Step],
        kept: u32,
    ) -> Result<Option<Recount>> {
        let mut variables = variables(account, &summary.id, steps, false);
        variables.extend(vars! {
            key: account.to_string(),
            summary: encode(summary),
            json: serde_json::to_string(steps).map_err(Error::database)?,
            kept: kept,
        });
        let writes = format!(
            "{TAKE_STEPS}
            LET $place = (array::max(SELECT VALUE place FROM _import:[$key, NONE]..=[$key, ..]) ?? 0) + 1;
            CREATE $import SET summary = $summary, steps = $json, place = $place RETURN NONE;
            DELETE _import:[$key, NONE]..=[$key, ..] WHERE place <= $place - $kept;"
        );
        self.recounted(&writes, variables).await
    }

    /// `None` if there is no such import.
    pub async fn undo_history(&self, account: &AccountId, import: &str) -> Result<Option<Recount>> {
        let stored =
            self.run("$import.steps", vars! { import: pair_id("_import", account, import) });
        let Some(json) = decode::<Option<String>>(stored.await?)? else { return Ok(None) };
        let steps: Vec<Step> = serde_json::from_str(&json).map_err(Error::database)?;
        let writes = format!("{TAKE_STEPS} DELETE $import;");
        self.recounted(&writes, variables(account, import, &steps, true)).await
    }
}
