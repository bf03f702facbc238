//! Runs all of the store's own queries, on the embedded engine or on a SurrealDB server.

mod embedded;
mod integrity;
mod remote;

use std::{
    path::PathBuf,
    pin::Pin,
    sync::Arc,
    time::{Duration, Instant},
};

use surrealdb_cnf::ConfigMap;
use surrealdb_types::{Table, Value, Variables, vars};

pub(crate) use self::embedded::Embedded;
use self::remote::Remote;
pub use self::{embedded::OPEN_TABLES, remote::Server};
use crate::{Error, Result};

/// The stack that a thread needs to run queries.
pub const STACK_BYTES: usize = 16 << 20;

const RETRY_CONFLICTS_FOR: Duration = Duration::from_secs(15);

/// An `async fn` is compiled in the crate that awaits it. Calls into the engine return this
/// instead, and are not inlined, so that its huge futures are compiled here and only here.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;
pub(crate) type Visit<'a> = &'a mut (dyn FnMut(Value) -> Result<()> + Send);

pub enum Location {
    /// The caller must keep other processes out of `folder`.
    Folder {
        folder: PathBuf,
        write_buffer_bytes: usize,
    },
    Server(Server),
}

#[derive(Clone)]
pub struct Store(pub(crate) Engine);

#[derive(Clone)]
pub(crate) enum Engine {
    Embedded(Arc<Embedded>),
    Remote(Arc<Remote>),
}

impl Store {
    /// Migrates a store of an older format. Where there is none, that is an error unless `create`.
    #[inline(never)]
    pub fn open(location: Location, create: bool) -> Pending<'static, Self> {
        Box::pin(async move {
            let store = Self::connect(location).await?;
            if !create
                && store.setting::<u32>("format").await?.is_none()
                && !store.is_half_restored().await?
            {
                return Err(Error::Missing);
            }
            store.prepare_schema().await?;
            if !store.is_shared() {
                store.forget_job().await?;
            }
            Ok(store)
        })
    }

    pub(crate) async fn connect(location: Location) -> Result<Self> {
        let store = Self(match location {
            Location::Folder { folder, write_buffer_bytes } => Engine::Embedded(
                Embedded::start(ConfigMap::empty(), &folder, write_buffer_bytes).await?.into(),
            ),
            Location::Server(server) => Engine::Remote(Remote::new(server).into()),
        });
        store.define_database().await?;
        Ok(store)
    }

    #[inline(never)]
    pub fn close(&self) -> Pending<'_, ()> {
        Box::pin(async move {
            match &self.0 {
                Engine::Embedded(engine) => engine.close().await,
                Engine::Remote(_) => Ok(()),
            }
        })
    }

    /// Whether other processes may be writing to it too.
    pub fn is_shared(&self) -> bool {
        matches!(self.0, Engine::Remote(_))
    }

    /// False from when a query fails to reach the database until one does.
    pub fn is_reachable(&self) -> bool {
        match &self.0 {
            Engine::Embedded(_) => true,
            Engine::Remote(remote) => remote.is_reachable(),
        }
    }

    /// An embedded engine that has stopped taking them is opened again, if that may help.
    #[inline(never)]
    pub fn takes_writes(&self) -> Pending<'_, bool> {
        Box::pin(async move {
            Ok(match &self.0 {
                Engine::Embedded(engine) => engine.takes_writes().await,
                Engine::Remote(remote) => remote.is_reachable(),
            })
        })
    }

    pub(crate) fn namespace(&self) -> &str {
        match &self.0 {
            Engine::Embedded(_) => embedded::NAMESPACE,
            Engine::Remote(remote) => &remote.server.namespace,
        }
    }

    /// Runs one statement, which is one transaction: wrap several in `{ }`.
    pub(crate) async fn run(&self, statement: &str, variables: Variables) -> Result<Value> {
        let started = Instant::now();
        loop {
            match self.attempt(statement, variables.clone()).await {
                Err(Error::Busy) if started.elapsed() < RETRY_CONFLICTS_FOR => {
                    // Longer, uneven pauses keep the losers of a race from meeting again.
                    let pause = started.elapsed().min(Duration::from_millis(200));
                    tokio::time::sleep(pause.mul_f32(rand::random())).await;
                }
                result => {
                    if let (Err(Error::Full | Error::File(_)), Engine::Embedded(engine)) =
                        (&result, &self.0)
                    {
                        engine.note_failed_file();
                    }
                    return result;
                }
            }
        }
    }

    #[inline(never)]
    fn attempt<'a>(&'a self, statement: &'a str, variables: Variables) -> Pending<'a, Value> {
        Box::pin(async move {
            let replies = match &self.0 {
                Engine::Embedded(engine) => engine.query(statement, variables).await?,
                Engine::Remote(remote) => remote.query(statement, variables).await?,
            };
            // A statement's own error comes inside a successful reply.
            Ok(replies.into_iter().try_fold(Value::None, |_, reply| reply.result)?)
        })
    }

    /// Visits every record of a table in the order of its keys. Rows are streamed, because paging
    /// by key reads the whole rest of the table for every page.
    pub(crate) async fn scan(&self, table: &str, visit: Visit<'_>) -> Result<()> {
        self.scan_together(&[table], visit).await
    }

    /// Visits the tables in turn, all as they stood at one moment.
    #[inline(never)]
    pub(crate) fn scan_together<'a>(
        &'a self,
        tables: &'a [&'a str],
        visit: Visit<'a>,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            let (mut sources, mut variables) = (Vec::new(), vars! {});
            for (number, &table) in tables.iter().enumerate() {
                sources.push(format!("$table{number}"));
                variables.insert(format!("table{number}"), Table::from(table));
            }
            let statement = format!("SELECT * FROM {}", sources.join(", "));
            match &self.0 {
                Engine::Embedded(engine) => engine.stream(&statement, variables, visit).await,
                Engine::Remote(remote) => remote.stream(&statement, variables, visit).await,
            }
        })
    }
}
