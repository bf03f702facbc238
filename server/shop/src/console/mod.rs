//! Typed queries. Some cannot be interrupted, so they run in a process of their own, on a copy of
//! the catalogue, and cancelling kills it.

mod child;
mod worker;

use std::time::{Duration, Instant};

use reelgraph_api::{
    Account, AccountId, Code, Edited, GraphQuery, NamedQuery, Notebook, Preview, QueryResult,
};
use reelgraph_store::Edit;
use tokio::sync::{Mutex, broadcast};

pub use self::child::child_main;
use self::worker::Worker;
use crate::{
    Error, Result, Shop, blocking,
    editing::{Proposal, rehearse},
    exploring::among,
    unique,
};

const LONGEST_QUERY: usize = 20_000;
const MOST_SAVED: usize = 200;
/// The process is stopped after this long unused, to give its memory back.
const IDLE: Duration = Duration::from_secs(600);

pub struct Console {
    worker: Mutex<Worker>,
    cancellations: broadcast::Sender<AccountId>,
}

impl Default for Console {
    fn default() -> Self {
        Self { worker: Mutex::default(), cancellations: broadcast::Sender::new(16) }
    }
}

impl Console {
    pub fn rest_if_idle(&self) {
        if let Ok(mut worker) = self.worker.try_lock() {
            worker.rest_after(IDLE);
        }
    }
}

fn check_text(query: &str) -> Result<()> {
    match query.trim().len() {
        1..=LONGEST_QUERY => Ok(()),
        _ => Err(Error::in_field(Code::Invalid, "query", "must be 1 to 20,000 bytes")),
    }
}

impl Shop {
    pub async fn run_query(&self, admin: &Account, query: GraphQuery) -> Result<QueryResult> {
        check_text(&query.query)?;
        let console = &self.0.console;
        let mut cancellations = console.cancellations.subscribe();
        let cancelled =
            async { while !cancellations.recv().await.is_ok_and(|by| by == admin.id) {} };
        let entry = NamedQuery {
            name: String::new(),
            language: query.language,
            query: query.query.clone(),
        };
        self.store().add_to_history(&admin.id, entry).await?;
        let asked = async {
            // A first copy can outlast a proxy's patience, and must not start again on each try.
            let shop = self.clone();
            let copy = async move {
                shop.0.console.worker.lock().await.catch_up(&shop, &shop.view()).await
            };
            tokio::spawn(copy).await.map_err(Error::fault)??;
            let mut worker = console.worker.lock().await;
            let view = self.view();
            worker.catch_up(self, &view).await?;
            let started = Instant::now();
            let answer = worker.ask(&query, self.0.settings.query_timeout).await?;
            Ok::<_, Error>((view, answer, started.elapsed()))
        };
        let (view, answer, took) = tokio::select! {
            asked = asked => asked?,
            () = cancelled => return Err(Error::refused(Code::QueryStopped, "The query was cancelled.")),
        };

        let named = answer.named.iter().filter_map(|id| view.catalogue.find(id)).collect();
        let graph = among(&view.catalogue, &named);
        let mut preview = None;
        if let Some(edits) = answer.edits {
            let (shown, edits) = blocking(move || {
                (rehearse(&view.catalogue, &edits).map(|(_, shown)| shown), edits)
            })
            .await?;
            let (id, edits_shown) = (unique::random(16), shown?);
            let json = serde_json::to_string(&(query.query, edits)).map_err(Error::fault)?;
            self.store().add_preview(&admin.id, &id, json).await?;
            preview = Some(Preview { id, edits: edits_shown });
        }
        Ok(QueryResult {
            rows: answer.rows,
            total_rows: answer.total_rows,
            graph,
            milliseconds: took.as_millis() as u64,
            preview,
        })
    }

    pub fn cancel_query(&self, admin: &AccountId) {
        _ = self.0.console.cancellations.send(admin.clone());
    }

    /// Makes exactly what was previewed, or nothing if any of those records has changed since.
    pub async fn commit_preview(&self, admin: &Account, id: String) -> Result<Edited> {
        let previewed = self.store().preview(&admin.id, &id).await?.ok_or_else(|| {
            Error::refused(Code::Conflict, "this preview has expired; run the query again")
        })?;
        let (query, edits): (String, Vec<Edit>) =
            serde_json::from_str(&previewed).map_err(Error::fault)?;
        let summary =
            format!("Ran {:.200}", query.split_whitespace().collect::<Vec<_>>().join(" "));
        let proposal = Proposal::new(summary, edits);
        Ok(Edited { change: self.change(&admin.username, |_| Ok(proposal)).await?, vertex: None })
    }

    pub async fn notebook(&self, admin: &AccountId) -> Result<Notebook> {
        Ok(self.store().notebook(admin).await?)
    }

    pub async fn save_query(&self, admin: &AccountId, query: NamedQuery) -> Result<()> {
        check_text(&query.query)?;
        let name = query.name.trim().to_owned();
        // A name of dots alone could not stand in a path.
        if !name.contains(char::is_alphanumeric) || name.chars().count() > 80 {
            return Err(Error::in_field(
                Code::Invalid,
                "name",
                "must be 1 to 80 characters, with a letter or digit",
            ));
        }
        if self.notebook(admin).await?.saved.iter().filter(|saved| saved.name != name).count()
            >= MOST_SAVED
        {
            return Err(Error::refused(
                Code::Conflict,
                "200 queries are saved already; delete one first",
            ));
        }
        Ok(self.store().save_query(NamedQuery { name, ..query }).await?)
    }

    pub async fn forget_query(&self, name: &str) -> Result<()> {
        Ok(self.store().forget_query(name).await?)
    }
}
