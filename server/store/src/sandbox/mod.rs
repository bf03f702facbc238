//! A disposable copy of the catalogue, on which typed queries run and are always rolled back.
//!
//! It holds films, nodes and edges and nothing else. Queries run as a record user, who can neither
//! change the schema nor skip the events that note what a write touched.

mod journal;

use std::{path::Path, sync::Arc};

use reelgraph_api::{Code, GraphQuery, Problem, QueryLanguage};
use serde::{Deserialize, Serialize};
use surrealdb_cnf::ConfigMap;
use surrealdb_core::{
    dbs::Session,
    gql,
    kvs::{Datastore, QueryRequest, QuerySource},
    syn,
};
use surrealdb_expr::expr::{LogicalPlan, TopLevelExpr};
use surrealdb_kvs::TransactionType;
use surrealdb_types::{RecordIdKey, Value, vars};

use crate::{
    Edit, Error, Result, Store,
    edits::statements,
    engine::{Embedded, Engine, Pending},
    records::{id, rows},
};

const MOST_ROWS: usize = 1000;
const MOST_RESULT_BYTES: usize = 4 << 20;
/// A join or path that holds more rows than this on its way is stopped.
const MOST_WORKING_ROWS: usize = 200_000;

const WRITE_BUFFER_BYTES: usize = 32 << 20;

pub struct Sandbox(Store, Arc<Embedded>);

#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub rows: Vec<serde_json::Value>,
    pub total_rows: usize,
    /// The keys of the records that `rows` names.
    pub named: Vec<String>,
    /// What the query would change. `None` if it only reads.
    pub edits: Option<Vec<Edit>>,
}

fn define_table(table: &str, holds_edges: bool) -> String {
    let kind = if holds_edges { "RELATION" } else { "ANY" };
    format!(
        "DEFINE TABLE OVERWRITE {table} TYPE {kind} PERMISSIONS FULL;
         DEFINE EVENT OVERWRITE journal ON {table} WHEN $auth THEN {{
             INSERT IGNORE INTO _journal {{ id: [$after.id ?? $before.id], before: $before }} RETURN NONE
         }};"
    )
}

fn bad_query(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadQuery, format!("{:.2000}", cause.to_string().trim_end()))
}

impl Sandbox {
    #[inline(never)]
    pub fn open(folder: &Path) -> Pending<'_, Self> {
        Box::pin(async move {
            let config = ["gql_max_output_rows", "gql_max_path_rows", "gql_max_join_build_rows"]
                .into_iter()
                .fold(ConfigMap::empty(), |config, key| {
                    config.with_key_value(key, MOST_WORKING_ROWS.to_string())
                });
            let engine = Arc::new(Embedded::start(config, folder, WRITE_BUFFER_BYTES).await?);
            let store = Store(Engine::Embedded(engine.clone()));
            store.define_database().await?;
            let tables =
                "DEFINE TABLE IF NOT EXISTS _journal; DEFINE TABLE IF NOT EXISTS _relation;";
            store.run(&format!("{tables} {}", define_table("film", false)), vars! {}).await?;
            Ok(Self(store, engine))
        })
    }

    /// The entry of the change log that the copy has reached. `None` until it is whole.
    pub async fn position(&self) -> Result<Option<u64>> {
        self.0.setting("position").await
    }

    pub async fn follow(&self, edits: &[Edit], position: Option<u64>) -> Result<()> {
        let (writes, mut variables) = statements(edits, define_table)?;
        variables.insert("position", position.map(|number| number as i64));
        let statement = format!("{{ {writes} UPSERT _setting:position SET value = $position; }}");
        self.0.run(&statement, variables).await.map(drop)
    }

    /// The inner error is the query's own.
    #[inline(never)]
    pub fn ask<'a>(&'a self, query: &'a GraphQuery) -> Pending<'a, Result<Answer, Problem>> {
        Box::pin(async move {
            let (engine, owner) = (self.1.datastore().await?, &self.1.owner);
            let (plan, writes) = match Self::parse(&engine, query) {
                Ok(parsed) => parsed,
                Err(problem) => return Ok(Err(problem)),
            };
            let kind = if writes { TransactionType::Write } else { TransactionType::Read };
            let transaction = Arc::new(engine.transaction(kind).await.map_err(Error::database)?);
            let guest = Session::for_record(
                "reelgraph",
                "store",
                "console",
                Value::RecordId(id("_guest", "admin")),
            );
            let within = async |source: QuerySource<'_>, session: &Session| {
                let request =
                    QueryRequest::new(source, session).with_transaction(transaction.clone());
                let replies = engine.run(request).await.map_err(bad_query)?;
                replies
                    .into_iter()
                    .try_fold(Value::None, |_, reply| reply.result.map_err(bad_query))
            };
            let answer = async {
                let value = within(plan.into(), &guest).await?;
                let edits = match writes {
                    true => Some(journal::edits(within(journal::READ.into(), owner).await?)?),
                    false => None,
                };
                Ok(answer(value, edits))
            };
            let answer = answer.await;
            transaction.cancel().await.map_err(Error::database)?;
            Ok(answer)
        })
    }

    /// Also says whether the query writes. The engine would let a forbidden write pass in silence.
    fn parse(engine: &Datastore, query: &GraphQuery) -> Result<(LogicalPlan, bool), Problem> {
        let (capabilities, config) = (engine.get_capabilities(), engine.parser_config());
        let plan = match query.language {
            QueryLanguage::Gql => {
                gql::parse_with_capabilities(&query.query, &capabilities, &config)
                    .map(|query| query.0)
            }
            QueryLanguage::SurrealQl => {
                syn::parse_with_capabilities(&query.query, &capabilities, &config).map(Into::into)
            }
        };
        let plan = plan.map_err(bad_query)?;
        if !plan.expressions.iter().all(|statement| matches!(statement, TopLevelExpr::Expr(_))) {
            return Err(bad_query(
                "A query is one transaction on the catalogue. \
                 BEGIN, COMMIT, CANCEL, USE, OPTION, LIVE, KILL, SHOW and ACCESS cannot be used here.",
            ));
        }
        let writes = !plan.expressions.iter().all(TopLevelExpr::read_only);
        if writes && !query.write {
            let refusal =
                "This query may write, and writing is off. Turn it on to see what would change.";
            return Err(Problem::new(Code::ReadOnly, refusal));
        }
        Ok((plan, writes))
    }
}

fn answer(value: Value, edits: Option<Vec<Edit>>) -> Answer {
    let all = match value {
        Value::None => Vec::new(),
        Value::Array(_) => rows(value).unwrap_or_default(),
        single => vec![single],
    };
    let mut answer = Answer { rows: Vec::new(), total_rows: all.len(), named: Vec::new(), edits };
    let mut bytes = 0;
    for row in all.into_iter().take(MOST_ROWS) {
        let mut named = Vec::new();
        note_records(&row, &mut named);
        let row = row.into_json_value();
        bytes += row.to_string().len();
        if bytes > MOST_RESULT_BYTES {
            break;
        }
        answer.rows.push(row);
        answer.named.extend(named);
    }
    answer
}

fn note_records(value: &Value, named: &mut Vec<String>) {
    match value {
        Value::RecordId(record) => match &record.key {
            RecordIdKey::String(key) => named.push(key.clone()),
            // An edge's key is the keys of its two ends.
            RecordIdKey::Array(ends) => {
                named.extend(ends.iter().filter_map(|end| end.as_string().cloned()))
            }
            _ => {}
        },
        Value::Array(values) => values.iter().for_each(|value| note_records(value, named)),
        Value::Object(fields) => fields.values().for_each(|value| note_records(value, named)),
        _ => {}
    }
}
