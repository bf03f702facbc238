//! Deleting an account, in two steps.
//!
//! A write only reads its account, so it does not conflict with the deletion, and may commit after
//! it. So the account goes first and leaves a tombstone, and its records are swept until no such
//! write can be under way.

use reelgraph_api::{Account, AccountId, Timestamp};
use surrealdb_types::{Value, vars};

use crate::{
    Recount, Result, Store,
    accounts::{STEP_DOWN, login_id},
    records::{decode_rows, id},
    recounts::WISH,
};

const OWNED_TABLES: [&str; 8] =
    ["_session", "_rating", "_wish", "_dismissed", "_ignored", "_import", "_preview", "_reply"];

impl Store {
    /// Returns false, having done nothing, if it is the last admin's.
    pub async fn close_account(&self, account: &Account, at: Timestamp) -> Result<bool> {
        let statement = format!(
            "{{
                {STEP_DOWN}
                DELETE $login WHERE account = $key;
                DELETE $account;
                UPSERT $tombstone SET at = $at RETURN NONE;
                RETURN true;
            }}"
        );
        let variables = vars! {
            account: id("_account", &account.id),
            tombstone: id("_erased", &account.id),
            key: account.id.to_string(),
            login: login_id(&account.username),
            at: at,
        };
        Ok(self.run(&statement, variables).await? != Value::None)
    }

    /// Each with when it was closed.
    pub async fn closed_accounts(&self) -> Result<Vec<(AccountId, Timestamp)>> {
        decode_rows(self.run("SELECT VALUE [record::id(id), at] FROM _erased", vars! {}).await?)
    }

    /// Orders and the ledger stay, under an id that no longer leads to a name. The `last` sweep
    /// takes the tombstone too.
    pub async fn sweep_account(&self, account: &AccountId, last: bool) -> Result<Option<Recount>> {
        let owned =
            OWNED_TABLES.map(|table| format!("DELETE {table}:[$key, NONE]..=[$key, ..];")).concat();
        // An import may have brought a rater of that id back.
        let writes = format!(
            "IF $last {{ DELETE $tombstone }};
            IF record::exists($account) {{ RETURN [] }};
            LET $changes = array::concat(
                (SELECT VALUE [record::id(id)[1], halves, 0] FROM _rating:[$key, NONE]..=[$key, ..]),
                (SELECT VALUE [record::id(id)[1], {WISH}, 0] FROM _wish:[$key, NONE]..=[$key, ..])
            );
            {owned}
            UPDATE _order:[$key, NONE]..=[$key, ..] SET orphaned = true RETURN NONE;
            FOR $run IN (SELECT VALUE number FROM _run) {{ DELETE type::record('_list', [<string> $run, $key]) }};
            DELETE type::record('_tuning', $key), type::record('_history', $key);"
        );
        let variables = vars! { account: id("_account", account), tombstone: id("_erased", account), key: account.to_string(), last: last };
        self.recounted(&writes, variables).await
    }
}
