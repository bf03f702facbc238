//! The fixed tables, the format's version, and single values that are kept.

use serde::{Serialize, de::DeserializeOwned};
use surrealdb_types::vars;

use crate::{
    Error, Result, Store,
    catalogue::quoted,
    records::{decode, encode, id},
};

pub const FORMAT: u32 = 4;
pub(crate) const DATABASE: &str = "store";

/// With the tables of nodes and edges, these are what a backup holds.
pub(crate) const LASTING_TABLES: &str = "_setting _relation film _account _change _dismissed _edits _erased _finding \
    _gift_code _history _ignored _import _ledger _list _login _order _override _picture _query _rating _run _session \
    _source _tally _tuning _weights _wish";
const PASSING_TABLES: &str = "_job _preview _recount _reply";

impl Store {
    pub(crate) async fn define_database(&self) -> Result<()> {
        let statement = format!(
            "DEFINE NAMESPACE IF NOT EXISTS {}; DEFINE DATABASE IF NOT EXISTS {DATABASE} STRICT;
             DEFINE TABLE IF NOT EXISTS _setting;",
            quoted(self.namespace())?
        );
        self.run(&statement, vars! {}).await.map(drop)
    }

    pub(crate) async fn is_half_restored(&self) -> Result<bool> {
        Ok(self.setting::<bool>("restoring").await?.is_some())
    }

    /// Each step is safe to repeat, and the format's number is written last.
    pub(crate) async fn prepare_schema(&self) -> Result<()> {
        if self.is_half_restored().await? {
            return Err(Error::Backup(
                "a restore into this store has not finished; run it again".into(),
            ));
        }
        let format = self.setting("format").await?;
        if let Some(newer) = format.filter(|&format| format > FORMAT) {
            return Err(Error::NewerFormat(newer));
        }
        let tables: String =
            (LASTING_TABLES.split_whitespace().chain(PASSING_TABLES.split_whitespace()))
                .map(|table| format!("DEFINE TABLE IF NOT EXISTS {table};"))
                .collect();
        self.run(&format!("{{ {tables} }}"), vars! {}).await?;
        self.migrate_from(format.unwrap_or(FORMAT)).await?;
        self.put_setting("format", FORMAT).await
    }

    pub(crate) async fn setting<T: Serialize + DeserializeOwned + 'static>(
        &self,
        name: &str,
    ) -> Result<Option<T>> {
        decode(self.run("$setting.value", vars! { setting: id("_setting", name) }).await?)
    }

    pub(crate) async fn put_setting<T: Serialize + DeserializeOwned + 'static>(
        &self,
        name: &str,
        value: T,
    ) -> Result<()> {
        let variables = vars! { setting: id("_setting", name), new: encode(value) };
        self.run("UPSERT $setting SET value = $new RETURN NONE", variables).await.map(drop)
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
