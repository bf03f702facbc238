//! Wishlists.

use reelgraph_api::{AccountId, FilmId, Timestamp};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode_rows, id, pair_id, pair_key},
};

impl Store {
    /// The latest wish first.
    pub async fn wishlist(&self, account: &AccountId) -> Result<Vec<FilmId>> {
        let statement = "(SELECT record::id(id)[1] AS film, at FROM _wish:[$account, NONE]..=[$account, ..] \
                         ORDER BY at DESC).film";
        decode_rows(self.run(statement, vars! { account: account.to_string() }).await?)
    }

    pub async fn add_wish(&self, account: &AccountId, film: &FilmId, at: Timestamp) -> Result<()> {
        let statement =
            "IF record::exists($account) { UPSERT $wish SET at = at ?? $at RETURN NONE }";
        let variables = vars! { account: id("_account", account), wish: pair_id("_wish", account, film), at: at };
        self.run(statement, variables).await.map(drop)
    }

    pub async fn remove_wish(&self, account: &AccountId, film: &FilmId) -> Result<()> {
        self.run("DELETE $wish", vars! { wish: pair_id("_wish", account, film) }).await.map(drop)
    }

    /// Every film that an account has wishlisted or bought.
    pub async fn each_wish_and_purchase(
        &self,
        mut visit: impl FnMut(AccountId, FilmId) + Send,
    ) -> Result<()> {
        for table in ["_wish", "_order"] {
            self.scan(table, &mut |record| {
                pair_key(&record).map(|(account, film)| visit(account.into(), film.into()))
            })
            .await?;
        }
        Ok(())
    }
}
