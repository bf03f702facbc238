//! The numbered log of changes to the catalogue, and where imported data came from.

use reelgraph_api::Timestamp;
use serde::{Deserialize, Serialize};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode, decode_rows, encode, id},
};

/// What a follower of the log must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Too much changed to list, so read everything again.
    Reload,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub at: Timestamp,
    pub by: String,
    pub summary: String,
    pub effect: Effect,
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

impl Store {
    pub async fn sources(&self) -> Result<Vec<Source>> {
        decode_rows(self.run("SELECT * FROM _source", vars! {}).await?)
    }

    /// Saves the state of an import, with the log's entry for it if it has finished.
    pub async fn put_source(&self, source: &Source, change: Option<Change>) -> Result<()> {
        let statement = "{
            UPSERT $record CONTENT $source;
            IF $change {
                LET $number = (UPSERT ONLY _setting:last_change SET value = (value ?? 0) + 1).value;
                CREATE type::record('_change', $number) CONTENT $change;
            };
        }";
        let variables = vars! {
            record: id("_source", &source.name),
            source: encode(source.clone()),
            change: encode(change),
        };
        self.run(statement, variables).await.map(drop)
    }

    /// The number of the log's last entry, or 0.
    pub async fn last_change(&self) -> Result<u64> {
        decode(self.run("_setting:last_change.value ?? 0", vars! {}).await?)
    }
}
