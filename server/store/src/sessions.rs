//! Sign-ins. A token is good only while its session's record stands.

use reelgraph_api::{Account, AccountId, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::{Value, vars};

use crate::{
    Result, Store,
    records::{decode, encode, id, pair_id, rows, take},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionRecord {
    /// How many times the refresh token has been replaced.
    pub generation: u32,
    pub renewed_at: Timestamp,
    /// The latest tokens have not been seen again, so the reply that held them may have been lost.
    #[serde(default)]
    pub unconfirmed: bool,
}

impl Store {
    /// Also clears away the account's sessions that were last renewed before `stale_before`,
    /// and all but the latest `kept`.
    pub async fn add_session(
        &self,
        account: &AccountId,
        session: &str,
        record: SessionRecord,
        stale_before: Timestamp,
        kept: u32,
    ) -> Result<()> {
        let statement = "{
            DELETE _session:[$key, NONE]..=[$key, ..] WHERE renewed_at < $stale_before;
            DELETE (SELECT id, renewed_at FROM _session:[$key, NONE]..=[$key, ..] ORDER BY renewed_at DESC START $kept).id;
            CREATE $record CONTENT $fields;
        }";
        let variables = vars! {
            key: account.to_string(),
            record: pair_id("_session", account, session),
            fields: encode(record),
            stale_before: stale_before,
            kept: kept,
        };
        self.run(statement, variables).await.map(drop)
    }

    /// The account as it is now, if the session still stands. A token of the latest `generation`
    /// confirms that it arrived.
    pub async fn signed_in(
        &self,
        account: &AccountId,
        session: &str,
        generation: u32,
    ) -> Result<Option<Account>> {
        let record = pair_id("_session", account, session);
        let statement = "[$record.{ generation, unconfirmed }, $account.*]";
        let found = self
            .run(statement, vars! { account: id("_account", account), record: record.clone() })
            .await?;
        let Ok([session @ Value::Object(_), account]) = <[Value; 2]>::try_from(rows(found)?) else {
            return Ok(None);
        };
        if take::<Option<bool>>(&session, "unconfirmed")? == Some(true)
            && take::<u32>(&session, "generation")? == generation
        {
            let statement =
                "UPDATE $record SET unconfirmed = false WHERE generation = $generation RETURN NONE";
            // On a full disk the caller may still read.
            _ = self.run(statement, vars! { record: record, generation: generation }).await;
        }
        decode(account)
    }

    pub async fn end_other_sessions(&self, account: &AccountId, kept: &str) -> Result<()> {
        let statement =
            "DELETE _session:[$key, NONE]..=[$key, ..] WHERE record::id(id)[1] != $kept";
        self.run(statement, vars! { key: account.to_string(), kept: kept.to_owned() })
            .await
            .map(drop)
    }

    /// Moves the session on if it is still at `generation`, and returns it as it then is.
    pub async fn renew_session(
        &self,
        account: &AccountId,
        session: &str,
        generation: u32,
        at: Timestamp,
    ) -> Result<Option<SessionRecord>> {
        let statement = "{
            UPDATE $record SET generation += 1, renewed_at = $at, unconfirmed = true WHERE generation = $generation;
            RETURN $record.*;
        }";
        let variables =
            vars! { record: pair_id("_session", account, session), generation: generation, at: at };
        decode(self.run(statement, variables).await?)
    }

    pub async fn end_session(&self, account: &AccountId, session: &str) -> Result<()> {
        self.run("DELETE $record", vars! { record: pair_id("_session", account, session) })
            .await
            .map(drop)
    }
}
