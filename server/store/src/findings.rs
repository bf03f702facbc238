//! What outside services have said of films, kept so that asking them can stop and go on.

use reelgraph_api::FilmId;
use surrealdb_types::{Value, object, vars};

use crate::{
    Result, Store,
    records::{pair_id, pair_key, take},
};

impl Store {
    /// Each answer is JSON.
    pub async fn findings(&self, service: &str) -> Result<Vec<(FilmId, String)>> {
        let mut findings = Vec::new();
        let mut visit = |record| {
            let (its_service, film) = pair_key(&record)?;
            if its_service == service {
                findings.push((film.into(), take(&record, "json")?));
            }
            Ok(())
        };
        self.scan("_finding", &mut visit).await?;
        Ok(findings)
    }

    pub async fn put_findings(&self, service: &str, findings: Vec<(FilmId, String)>) -> Result<()> {
        let record = |(film, json): (FilmId, String)| {
            Value::Object(object! { id: pair_id("_finding", service, film), json: json })
        };
        let statement =
            "INSERT INTO _finding $findings ON DUPLICATE KEY UPDATE json = $input.json RETURN NONE";
        let findings: Vec<_> = findings.into_iter().map(record).collect();
        self.run(statement, vars! { findings: findings }).await.map(drop)
    }
}
