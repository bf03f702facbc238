//! Credit, the ledger, gift codes and orders.
//!
//! Every movement of credit writes the account's own record in the transaction that checks it.
//! Two at once therefore conflict, and the loser runs again on the winner's result.

use reelgraph_api::{AccountId, Cents, FilmId, LedgerEntry, LedgerKind, Order, Timestamp};
use surrealdb_types::{Variables, vars};

use crate::{
    Recount, Result, Store,
    records::{decode, decode_rows, encode, id, pair_id},
    recounts::{PURCHASE, WISH},
};

/// Adds `$cents` to `$account`, with the ledger's entry for it.
const MOVE_CREDIT: &str = "
    LET $moved = UPDATE ONLY $account SET credit_cents += $cents, entries = (entries ?? 0) + 1;
    CREATE _ledger:[record::id($account), $moved.entries]
    SET kind = $kind, cents = $cents, title = $title, at = $at;";

fn movement(account: &AccountId, kind: LedgerKind, at: Timestamp, more: Variables) -> Variables {
    let mut variables = vars! { account: id("_account", account), kind: encode(kind), at: at };
    variables.extend(more);
    variables
}

impl Store {
    /// Changes nothing if the film is owned already. `None` if there is too little credit, or
    /// the film has just been deleted.
    pub async fn buy(&self, account: &AccountId, order: Order) -> Result<Option<Recount>> {
        let writes = format!(
            "IF record::exists($order) {{ RETURN [] }};
            IF !record::exists($film) OR ($account.credit_cents ?? -1) + $cents < 0 {{ RETURN NONE }};
            {MOVE_CREDIT}
            CREATE $order SET receipt = $receipt, entry = $moved.entries;
            LET $changes = [[$receipt.film_id, IF record::exists($wish) {{ {WISH} }} ELSE {{ 0 }}, {PURCHASE}]];
            DELETE $wish, $dismissed;"
        );
        let variables = vars! {
            order: pair_id("_order", account, &order.film_id),
            film: id("film", &order.film_id),
            wish: pair_id("_wish", account, &order.film_id),
            dismissed: pair_id("_dismissed", account, &order.film_id),
            cents: -order.price_cents.0,
            title: order.title.clone(),
            receipt: encode(order.clone()),
        };
        self.recounted(
            &writes,
            movement(account, LedgerKind::Purchase, order.ordered_at, variables),
        )
        .await
    }

    pub async fn order(&self, account: &AccountId, film: &FilmId) -> Result<Option<Order>> {
        decode(self.run("$order.receipt", vars! { order: pair_id("_order", account, film) }).await?)
    }

    /// The latest first.
    pub async fn orders(&self, account: &AccountId) -> Result<Vec<Order>> {
        let statement =
            "(SELECT * FROM _order:[$account, NONE]..=[$account, ..] ORDER BY entry DESC).receipt";
        decode_rows(self.run(statement, vars! { account: account.to_string() }).await?)
    }

    /// The latest first.
    pub async fn ledger(&self, account: &AccountId) -> Result<Vec<LedgerEntry>> {
        let statement = "array::reverse(SELECT * FROM _ledger:[$account, NONE]..=[$account, ..])";
        decode_rows(self.run(statement, vars! { account: account.to_string() }).await?)
    }

    /// Returns false, having done nothing, if that would leave less than no credit.
    pub async fn move_credit(
        &self,
        account: &AccountId,
        kind: LedgerKind,
        cents: Cents,
        at: Timestamp,
    ) -> Result<bool> {
        let statement = format!(
            "{{ IF !record::exists($account) OR $account.credit_cents + $cents < 0 {{ RETURN false }}; {MOVE_CREDIT} RETURN true; }}"
        );
        decode(self.run(&statement, movement(account, kind, at, vars! { cents: cents.0 })).await?)
    }

    /// Only a digest of the code is kept, so a copy of the database spends nothing.
    pub async fn add_gift_code(
        &self,
        digest: &str,
        cents: Cents,
        by: &AccountId,
        at: Timestamp,
    ) -> Result<()> {
        let variables =
            vars! { code: id("_gift_code", digest), cents: cents.0, by: by.to_string(), at: at };
        self.run("CREATE $code SET cents = $cents, issued_by = $by, issued_at = $at", variables)
            .await
            .map(drop)
    }

    /// Returns what the code was worth, or `None` if it is unknown or spent.
    pub async fn redeem_gift_code(
        &self,
        account: &AccountId,
        digest: &str,
        at: Timestamp,
    ) -> Result<Option<Cents>> {
        let statement = format!(
            "{{
                LET $cents = $code.cents;
                IF !$cents OR $code.redeemed_at OR !record::exists($account) {{ RETURN NONE }};
                UPDATE $code SET redeemed_at = $at;
                {MOVE_CREDIT}
                RETURN $cents;
            }}"
        );
        let variables =
            movement(account, LedgerKind::GiftCode, at, vars! { code: id("_gift_code", digest) });
        decode(self.run(&statement, variables).await?)
    }
}
