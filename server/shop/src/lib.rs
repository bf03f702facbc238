//! What the store does.
//!
//! [`Shop`] serves shoppers and admins. It reads the catalogue from an in-memory view, which a write
//! updates before it replies, and each shopper's own records from the database. [`jobs`] is the slow
//! work that needs only the database, and so runs with or without a server.

mod accounts;
mod background;
mod browsing;
mod catalogue;
mod checkout;
pub mod console;
mod dashboard;
mod editing;
mod error;
mod exploring;
mod following;
mod histories;
mod home;
mod idempotency;
pub mod jobs;
mod paging;
mod pictures;
mod poster;
mod recent;
mod recommendations;
mod search;
mod selection;
mod shelves;
pub mod training;
mod unique;
mod upkeep;
mod view;

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::RwLock;
use reelgraph_api::{AccountId, List, Timestamp};
use reelgraph_import::services::Addresses;
pub use reelgraph_store::{
    Backup, Error as StoreError, FORMAT, Location, OPEN_TABLES, STACK_BYTES, Server, Store,
};

use self::{accounts::Keys, recent::Recent, training::Ensemble, view::View};
pub use self::{
    accounts::{
        DEVICE_TOKEN_SECONDS, Origin, REFRESH_TOKEN_SECONDS, SECONDS_BETWEEN_GUESSES, SignedIn,
    },
    error::{Error, Result},
    idempotency::{Attempt, Ticket},
    pictures::{ImageKind, Picture},
};

#[derive(Clone)]
pub struct Shop(Arc<Parts>);

pub struct Settings {
    pub access_token_seconds: i64,
    /// New accounts get credit, if the store holds the starter catalogue.
    pub demo: bool,
    pub models: Arc<dyn training::Models>,
    /// A command that runs this program, whose `console` command calls [`console::child_main`].
    pub own_binary: fn() -> std::io::Result<tokio::process::Command>,
    /// For the console's copy of the catalogue, and for backups on their way to an admin.
    pub private_folder: PathBuf,
    pub services: Addresses,
    pub tmdb_key: Option<String>,
    pub query_timeout: Duration,
}

struct Parts {
    store: Store,
    settings: Settings,
    keys: Keys,
    guesses: accounts::Guesses,
    /// When the daily chores were last done.
    tidied_at: parking_lot::Mutex<Timestamp>,
    view: RwLock<Arc<View>>,
    /// Shared by each write of a shopper's records. Taken whole to count them all, so that none is
    /// missed by the totals or counted twice, and to wait for those under way.
    ratings_gate: tokio::sync::RwLock<()>,
    /// Held by whoever writes the catalogue.
    catalogue_turn: tokio::sync::Mutex<()>,
    ensemble: RwLock<Arc<Ensemble>>,
    lineup_turn: tokio::sync::Mutex<()>,
    editions: Recent<(AccountId, List, u64), recommendations::Edition, 500>,
    jobs: jobs::Queue,
    scheduler: training::Scheduler,
    /// When this node last heard of the others' writes, by the database's clock.
    pulsed_at: tokio::sync::Mutex<i64>,
    histories: recommendations::Histories,
    thumbnails: pictures::Thumbnails,
    tallies: dashboard::Tallies,
    console: console::Console,
}

impl Shop {
    pub async fn open(store: Store, settings: Settings) -> Result<Self> {
        let keys = Keys::load(&store, settings.access_token_seconds).await?;
        let pulsed_at = store.pulse(None).await?.at.into();
        let ratings_gate = tokio::sync::RwLock::new(());
        let view = RwLock::new(View::load(&store, &ratings_gate).await?.0);
        // On a shared store a worker may be training now, and it does the mending.
        if !store.is_shared() {
            training::mend(&store).await?;
        }
        let shop = Self(Arc::new(Parts {
            store,
            settings,
            keys,
            guesses: Default::default(),
            tidied_at: Default::default(),
            view,
            ratings_gate,
            catalogue_turn: Default::default(),
            ensemble: Default::default(),
            lineup_turn: Default::default(),
            editions: Default::default(),
            jobs: Default::default(),
            scheduler: Default::default(),
            pulsed_at,
            histories: Default::default(),
            thumbnails: Default::default(),
            tallies: Default::default(),
            console: Default::default(),
        }));
        shop.follow_lineup().await?;
        shop.sweep_closed_accounts().await?;
        Ok(shop)
    }

    pub async fn close(&self) -> Result<()> {
        self.finish_jobs().await;
        self.save_tallies().await
    }

    fn store(&self) -> &Store {
        &self.0.store
    }

    pub fn is_demo(&self) -> bool {
        self.view().demo
    }

    pub fn uses_tmdb(&self) -> bool {
        self.view().tmdb
    }

    pub fn is_ready(&self) -> bool {
        self.store().is_reachable()
    }

    pub async fn takes_writes(&self) -> bool {
        self.store().takes_writes().await.unwrap_or(false)
    }

    fn view(&self) -> Arc<View> {
        self.0.view.read().clone()
    }
}

/// What an upload is called in messages and logs: the last part of its name, on one line.
fn file_name(given: &str) -> String {
    format!("{:.200}", given.rsplit(['/', '\\']).next().unwrap_or_default())
        .replace(char::is_control, " ")
}

fn now() -> Timestamp {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as Timestamp)
}

/// Runs a write to its end even if the caller hangs up, so the view never misses a commit.
async fn uninterrupted<T: Send + 'static>(
    write: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    tokio::spawn(write).await.map_err(Error::fault)?
}

/// Runs work that both waits on the database and does long sums, on a thread of its own.
async fn aside<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    let runtime = tokio::runtime::Handle::current();
    blocking(move || runtime.block_on(work)).await?
}

/// Keeps long sums off the threads that answer requests.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::fault)
}
