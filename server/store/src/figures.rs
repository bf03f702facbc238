//! What the dashboard counts.

use reelgraph_api::{Cents, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode_rows, encode, take},
};

/// How often something happened on one day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// Days since 1970.
    pub day: i64,
    pub event: String,
    /// Empty for an event that no model had a part in.
    pub model: String,
    pub count: u64,
}

impl Store {
    pub async fn add_tallies(&self, tallies: Vec<Tally>) -> Result<()> {
        let statement = "FOR $tally IN $tallies {
            UPSERT type::record('_tally', [$tally.day, $tally.event, $tally.model])
            SET day = $tally.day, event = $tally.event, model = $tally.model, count = (count ?? 0) + $tally.count;
        }";
        self.run(statement, vars! { tallies: encode(tallies) }).await.map(drop)
    }

    pub async fn tallies(&self, first_day: i64) -> Result<Vec<Tally>> {
        decode_rows(
            self.run("SELECT * OMIT id FROM _tally:[$day, NONE]..", vars! { day: first_day })
                .await?,
        )
    }

    pub async fn each_sale(&self, mut visit: impl FnMut(Timestamp, Cents) + Send) -> Result<()> {
        self.scan("_order", &mut |record| {
            let receipt = take(&record, "receipt")?;
            visit(take(&receipt, "ordered_at")?, Cents(take(&receipt, "price_cents")?));
            Ok(())
        })
        .await
    }
}
