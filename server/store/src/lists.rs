//! The lists that training stores for each shopper.

use reelgraph_api::{AccountId, FilmId};
use surrealdb_types::{Value, object, vars};

use crate::{
    Result, Store,
    records::{decode, encode, pair_id},
};

impl Store {
    /// Best first. Empty for a shopper whom the published run did not cover.
    pub async fn list(&self, account: &AccountId) -> Result<Vec<FilmId>> {
        let statement =
            "type::record('_list', [_setting:published_run.value ?? '', $account]).films ?? []";
        decode(self.run(statement, vars! { account: account.to_string() }).await?)
    }

    pub async fn has_published_run(&self) -> Result<bool> {
        decode(self.run("record::exists(_setting:published_run)", vars! {}).await?)
    }

    /// Nobody sees these until their run is published. Accounts deleted meanwhile get none.
    pub async fn add_lists(&self, run: &str, lists: Vec<(AccountId, Vec<FilmId>)>) -> Result<()> {
        let record = |(account, films): (AccountId, Vec<FilmId>)| {
            Value::Object(object! { id: pair_id("_list", run, account), films: encode(films) })
        };
        let statement = "INSERT INTO _list \
            $lists.filter(|$list| record::exists(type::record('_account', record::id($list.id)[1]))) RETURN NONE";
        let lists: Vec<_> = lists.into_iter().map(record).collect();
        self.run(statement, vars! { lists: lists }).await.map(drop)
    }

    /// Switches every shopper to the run's lists at once, then clears away all others, those of
    /// runs that were cut short too.
    pub async fn publish_run(&self, run: &str) -> Result<()> {
        self.run("UPSERT _setting:published_run SET value = $run", vars! { run: run.to_owned() })
            .await?;
        for others in ["_list:..[$run, NONE]", "_list:[$run, ..].."] {
            let statement = format!(
                "array::len(DELETE (SELECT VALUE id FROM {others} LIMIT 1000) RETURN VALUE 1)"
            );
            while decode::<u32>(self.run(&statement, vars! { run: run.to_owned() }).await?)? > 0 {}
        }
        Ok(())
    }
}
