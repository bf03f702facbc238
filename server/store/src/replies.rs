//! Replies to requests that may come again, by their idempotency keys.

use bytes::Bytes;
use reelgraph_api::Timestamp;
use surrealdb_types::{Value, vars};

use crate::{
    Result, Store,
    records::{binary, pair_id, take, take_bytes},
};

pub struct ReplyRecord {
    /// A digest of the request.
    pub request: String,
    pub at: Timestamp,
    /// `None` until the request has been answered.
    pub sealed: Option<Bytes>,
}

impl Store {
    /// `None` if the key is new, and is now the caller's to answer.
    pub async fn claim_reply(
        &self,
        scope: &str,
        key: &str,
        request: &str,
        at: Timestamp,
    ) -> Result<Option<ReplyRecord>> {
        let statement = "{ LET $known = $reply.*; IF !$known { CREATE $reply SET request = $request, at = $at }; RETURN $known; }";
        let variables =
            vars! { reply: pair_id("_reply", scope, key), request: request.to_owned(), at: at };
        Ok(match self.run(statement, variables).await? {
            Value::None => None,
            known => Some(ReplyRecord {
                request: take(&known, "request")?,
                at: take(&known, "at")?,
                sealed: take_bytes(&known, "sealed").ok(),
            }),
        })
    }

    /// `None` frees the key.
    pub async fn settle_reply(&self, scope: &str, key: &str, sealed: Option<Bytes>) -> Result<()> {
        let statement = if sealed.is_some() {
            "UPDATE $reply SET sealed = $sealed RETURN NONE"
        } else {
            "DELETE $reply"
        };
        let variables = vars! { reply: pair_id("_reply", scope, key), sealed: binary(sealed.unwrap_or_default()) };
        self.run(statement, variables).await.map(drop)
    }

    pub async fn forget_replies(&self, before: Timestamp) -> Result<()> {
        self.run("DELETE _reply WHERE at < $until", vars! { until: before }).await.map(drop)
    }
}
