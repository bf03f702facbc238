//! The console's saved queries, and each admin's history and previews.

use reelgraph_api::{AccountId, NamedQuery, Notebook};
use surrealdb_types::vars;

use crate::{
    Result, Store,
    records::{decode, encode, id, pair_id},
};

impl Store {
    /// Keeps a previewed write for an hour, as JSON, so that any web node can commit it.
    pub async fn add_preview(&self, admin: &AccountId, preview: &str, json: String) -> Result<()> {
        let statement = "{
            DELETE _preview WHERE made_at < time::now() - 1h;
            CREATE $preview SET json = $json, made_at = time::now() RETURN NONE;
        }";
        let variables = vars! { preview: pair_id("_preview", admin, preview), json: json };
        self.run(statement, variables).await.map(drop)
    }

    pub async fn preview(&self, admin: &AccountId, preview: &str) -> Result<Option<String>> {
        decode(
            self.run(
                "IF $preview.made_at > time::now() - 1h { $preview.json }",
                vars! { preview: pair_id("_preview", admin, preview) },
            )
            .await?,
        )
    }

    pub async fn notebook(&self, admin: &AccountId) -> Result<Notebook> {
        let statement =
            "{ saved: (SELECT * OMIT id FROM _query), history: $history.queries ?? [] }";
        decode(self.run(statement, vars! { history: id("_history", admin) }).await?)
    }

    /// Replaces any of the same name.
    pub async fn save_query(&self, query: NamedQuery) -> Result<()> {
        let variables = vars! { record: id("_query", &query.name), query: encode(query) };
        self.run("UPSERT $record CONTENT $query", variables).await.map(drop)
    }

    pub async fn forget_query(&self, name: &str) -> Result<()> {
        self.run("DELETE $record", vars! { record: id("_query", name) }).await.map(drop)
    }

    /// The latest 30 different ones are kept.
    pub async fn add_to_history(&self, admin: &AccountId, query: NamedQuery) -> Result<()> {
        let statement = "UPSERT $history SET queries = array::slice(array::distinct([$query] + (queries ?? [])), 0, 30)";
        self.run(statement, vars! { history: id("_history", admin), query: encode(query) })
            .await
            .map(drop)
    }
}
