//! The fixed tables, the format's version, and single values that the store keeps.

use surrealdb_types::vars;

use crate::{
    Error, Result, Store,
    records::{decode, id},
};

const FORMAT: u32 = 1;

const TABLES: [&str; 15] = [
    "film",
    "_account",
    "_change",
    "_gift_code",
    "_image",
    "_ledger",
    "_list",
    "_login",
    "_order",
    "_rating",
    "_relation",
    "_session",
    "_setting",
    "_source",
    "_wish",
];

impl Store {
    pub(crate) async fn prepare_schema(&self) -> Result<()> {
        let database = "DEFINE NAMESPACE IF NOT EXISTS reelgraph; DEFINE DATABASE IF NOT EXISTS store; \
                        DEFINE TABLE IF NOT EXISTS _setting; _setting:format.value";
        match decode::<Option<u32>>(self.run(database, vars! {}).await?)? {
            Some(FORMAT) => Ok(()),
            Some(other) => Err(Error::NewerFormat(other)),
            None => {
                let tables: String = TABLES
                    .iter()
                    .map(|table| format!("DEFINE TABLE IF NOT EXISTS {table};"))
                    .collect();
                let statement =
                    format!("{{ {tables} CREATE _setting:format SET value = {FORMAT}; }}");
                self.run(&statement, vars! {}).await.map(drop)
            }
        }
    }

    /// The private key that signs tokens. The first caller's `fresh` key becomes it.
    pub async fn signing_key(&self, fresh: String) -> Result<String> {
        let statement = "(UPSERT ONLY $setting SET value = value ?? $fresh).value";
        decode(
            self.run(statement, vars! { setting: id("_setting", "signing_key"), fresh: fresh })
                .await?,
        )
    }
}
