//! Sign-ins. A token is good only while its session's record stands.

use reelgraph_api::{Account, AccountId, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode, encode, id, pair_id},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionRecord {
    /// How many times the refresh token has been replaced.
    pub generation: u32,
    pub renewed_at: Timestamp,
}

impl Store {
    /// Also clears away the account's sessions that were last renewed before `stale_before`.
    pub async fn add_session(
        &self,
        account: &AccountId,
        session: &str,
        record: SessionRecord,
        stale_before: Timestamp,
    ) -> Result<()> {
        let statement = "{
            DELETE _session:[$key, NONE]..=[$key, ..] WHERE renewed_at < $stale_before;
            CREATE $record CONTENT $fields;
        }";
        let variables = vars! {
            key: account.to_string(),
            record: pair_id("_session", account, session),
            fields: encode(record),
            stale_before: stale_before,
        };
        self.run(statement, variables).await.map(drop)
    }

    /// The account as it is now, if the session still stands.
    pub async fn signed_in(&self, account: &AccountId, session: &str) -> Result<Option<Account>> {
        let variables = vars! { account: id("_account", account), record: pair_id("_session", account, session) };
        decode(self.run("$record.id && $account.*", variables).await?)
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
            UPDATE $record SET generation += 1, renewed_at = $at WHERE generation = $generation;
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
