//! Training runs: their records, weights and lists, and which of them serve.

use bytes::Bytes;
use reelgraph_api::{AccountId, Lineup, Run, Schedule};
use serde::{Deserialize, Serialize};
use surrealdb_types::{RecordId, Value, object, vars};

use crate::{
    Result, Store,
    records::{binary, decode, decode_rows, encode, pair_id, take_bytes},
};

/// A value of many megabytes would fill the write buffer by itself.
const PIECE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lineups {
    pub current: Lineup,
    pub previous: Option<Lineup>,
}

fn run_id(number: u64) -> RecordId {
    RecordId::new("_run", number as i64)
}

fn piece_id(run: u64, piece: usize) -> RecordId {
    pair_id("_weights", run, piece)
}

impl Store {
    /// The newest first.
    pub async fn runs(&self) -> Result<Vec<Run>> {
        decode_rows(self.run("array::reverse(SELECT * OMIT id FROM _run)", vars! {}).await?)
    }

    pub async fn put_run(&self, run: &Run) -> Result<()> {
        let variables = vars! { record: run_id(run.number), run: encode(run.clone()) };
        self.run("UPSERT $record CONTENT $run RETURN NONE", variables).await.map(drop)
    }

    pub async fn forget_run(&self, number: u64) -> Result<()> {
        self.run("DELETE $record", vars! { record: run_id(number) }).await.map(drop)
    }

    pub async fn lineups(&self) -> Result<Lineups> {
        Ok(self.setting("lineups").await?.unwrap_or_default())
    }

    /// One write switches every shopper's lists.
    pub async fn set_lineups(&self, lineups: Lineups) -> Result<()> {
        self.put_setting("lineups", lineups).await
    }

    pub async fn schedule(&self) -> Result<Option<Schedule>> {
        self.setting("schedule").await
    }

    pub async fn set_schedule(&self, schedule: Schedule) -> Result<()> {
        self.put_setting("schedule", schedule).await
    }

    pub async fn put_weights(&self, run: u64, weights: Bytes) -> Result<()> {
        for (piece, bytes) in weights.chunks(PIECE_BYTES).enumerate() {
            let variables =
                vars! { piece: piece_id(run, piece), bytes: binary(weights.slice_ref(bytes)) };
            self.run("UPSERT $piece SET bytes = $bytes RETURN NONE", variables).await?;
        }
        Ok(())
    }

    pub async fn weights(&self, run: u64) -> Result<Vec<u8>> {
        let mut weights = Vec::new();
        for piece in 0.. {
            match self.run("$piece.*", vars! { piece: piece_id(run, piece) }).await? {
                Value::None => break,
                record => weights.extend_from_slice(&take_bytes(&record, "bytes")?),
            }
        }
        Ok(weights)
    }

    /// `None` for a shopper whom the run did not cover.
    pub async fn list(&self, run: u64, account: &AccountId) -> Result<Option<Bytes>> {
        match self.run("$list.*", vars! { list: pair_id("_list", run, account) }).await? {
            Value::None => Ok(None),
            record => take_bytes(&record, "bytes").map(Some),
        }
    }

    /// Accounts that were deleted meanwhile get none.
    pub async fn add_lists(&self, run: u64, lists: Vec<(AccountId, Bytes)>) -> Result<()> {
        let record = |(account, bytes): (AccountId, Bytes)| {
            Value::Object(object! { id: pair_id("_list", run, account), bytes: binary(bytes) })
        };
        let statement = "INSERT INTO _list \
            $lists.filter(|$list| type::record('_account', record::id($list.id)[1]).id) RETURN NONE";
        let lists: Vec<_> = lists.into_iter().map(record).collect();
        self.run(statement, vars! { lists: lists }).await.map(drop)
    }

    /// Deletes a run's weights and lists, a few at a time.
    pub async fn clear_run(&self, run: u64) -> Result<()> {
        for (table, at_once) in [("_weights", 16), ("_list", 2000)] {
            let statement = format!(
                "array::len(DELETE (SELECT VALUE id FROM {table}:[$run, NONE]..=[$run, ..] LIMIT {at_once}) \
                 RETURN VALUE 1)"
            );
            while decode::<u32>(self.run(&statement, vars! { run: run.to_string() }).await?)? > 0 {}
        }
        Ok(())
    }
}
