//! The numbered log of changes to the catalogue, and where imported data came from.

use reelgraph_api::{Edits, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::{RecordId, Value, vars};

use crate::{
    Edit, Error, Result, Store,
    edits::statements,
    jobs::read_job,
    overrides::{Flip, WRITE_FLIPS, flip_variables},
    records::{decode, decode_rows, encode, id, rows, take},
};

/// What a follower of the log must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Too much changed to list, so read everything again.
    Reload,
    /// Make the entry's edits.
    Edit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub at: Timestamp,
    pub by: String,
    pub summary: String,
    pub effect: Effect,
    /// The edits in words, with names as they then were.
    #[serde(default)]
    pub shown: Edits,
    pub undone_by: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Commit {
    Made,
    /// The log has gone past the entry that the edits were checked against.
    Overtaken,
    Importing,
    /// A shopper owns a film that the edits would delete.
    Owned,
}

/// A data set that has been imported, or has begun to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Its raters' account ids start with this.
    pub name: String,
    /// Tells the same ratings when they come again, so that they need not be written.
    pub ratings_digest: String,
    pub finished: bool,
}

const LOG: &str = "
    LET $number = (UPSERT ONLY _setting:last_change SET value = (value ?? 0) + 1).value;
    CREATE type::record('_change', $number) CONTENT $change RETURN NONE;";

fn change_id(number: u64) -> RecordId {
    RecordId::new("_change", number as i64)
}

pub(crate) fn define_table(table: &str, holds_edges: bool) -> String {
    // An undone relation leaves an empty table, whose name may come back as a kind's.
    format!("DEFINE TABLE OVERWRITE {table} TYPE {};", if holds_edges { "RELATION" } else { "ANY" })
}

impl Store {
    pub async fn sources(&self) -> Result<Vec<Source>> {
        decode_rows(self.run("SELECT * FROM _source", vars! {}).await?)
    }

    /// Saves the state of an import, with the log's entry for it if it has finished.
    pub async fn put_source(&self, source: &Source, change: Option<Change>) -> Result<()> {
        let statement = format!("{{ UPSERT $record CONTENT $source; IF $change {{ {LOG} }}; }}");
        let variables = vars! {
            record: id("_source", &source.name),
            source: encode(source.clone()),
            change: encode(change),
        };
        self.run(&statement, variables).await.map(drop)
    }

    /// The number of the log's last entry, or 0.
    pub async fn last_change(&self) -> Result<u64> {
        Ok(self.setting("last_change").await?.unwrap_or(0))
    }

    /// Makes the edits and logs them as entry `after + 1`.
    pub async fn commit(
        &self,
        after: u64,
        change: Change,
        edits: &[Edit],
        flips: &[Flip],
        undoes: Option<u64>,
    ) -> Result<Commit> {
        let (writes, mut variables) = statements(edits, define_table)?;
        let deleted = edits.iter().filter_map(Edit::deleted_film).map(ToString::to_string);
        variables.extend(flip_variables(flips)?);
        variables.extend(vars! {
            deleted: Vec::from_iter(deleted),
            expected: after as i64,
            change: encode(change),
            edits: serde_json::to_string(edits).map_err(Error::database)?,
            undone: undoes.map(change_id),
        });
        let statement = format!(
            "{{
                {}
                IF $held AND $job.locks_catalogue {{ RETURN 'importing' }};
                IF (_setting:last_change.value ?? 0) != $expected {{ RETURN 'overtaken' }};
                IF $deleted {{
                    IF (SELECT id FROM _order WHERE !orphaned AND receipt.film_id IN $deleted LIMIT 1) {{ RETURN 'owned' }};
                }};
                {writes} {WRITE_FLIPS} {LOG}
                CREATE type::record('_edits', $number) SET json = $edits, overrides = $flips RETURN NONE;
                IF $undone {{ UPDATE $undone SET undone_by = $number RETURN NONE }};
                RETURN 'made';
            }}",
            read_job()
        );
        decode(self.run(&statement, variables).await?)
    }

    /// Those of these entries that exist, in the order asked.
    pub async fn changes(&self, numbers: &[u64]) -> Result<Vec<Change>> {
        let records: Vec<_> = numbers.iter().copied().map(change_id).collect();
        let found = self.run("SELECT * OMIT id FROM $records", vars! { records: records }).await?;
        rows(found)?.into_iter().map(decode).collect()
    }

    /// `None` for an entry that says "reload".
    pub async fn edits(&self, number: u64) -> Result<Option<Vec<Edit>>> {
        match self.run("$edits.*", vars! { edits: RecordId::new("_edits", number as i64) }).await? {
            Value::None => Ok(None),
            record => {
                serde_json::from_str(&take::<String>(&record, "json")?).map_err(Error::database)
            }
        }
    }
}
