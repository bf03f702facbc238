//! What the store does.
//!
//! [`Shop`] serves shoppers and admins. It reads the catalogue from an in-memory view, which a write
//! updates before it replies, and each shopper's own records from the database. [`jobs`] is the slow
//! work that needs only the database, and so runs with or without a server.

mod accounts;
mod browsing;
mod catalogue;
mod checkout;
pub mod console;
mod dashboard;
mod editing;
mod error;
mod exploring;
mod home;
pub mod jobs;
mod paging;
mod poster;
mod recent;
mod recommendations;
mod search;
mod shelves;
pub mod training;
mod unique;
mod view;

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::{Mutex, RwLock};
use reelgraph_api::{AccountId, List, Timestamp};
pub use reelgraph_store::{STACK_BYTES, Store};

use self::{accounts::Keys, recent::Recent, training::Ensemble, view::View};
pub use self::{
    accounts::{REFRESH_TOKEN_SECONDS, SignedIn},
    browsing::{ImageKind, Picture},
    error::{Error, Result},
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
    /// Where the console keeps its copy of the catalogue. It may be deleted at any time.
    pub console_folder: PathBuf,
    pub query_timeout: Duration,
}

struct Parts {
    store: Store,
    settings: Settings,
    keys: Keys,
    view: RwLock<Arc<View>>,
    /// Shared by each write of one rating. Taken whole to count or delete many, so that no rating
    /// is missed by the totals or counted twice.
    ratings_gate: tokio::sync::RwLock<()>,
    /// Held by whoever writes the catalogue.
    catalogue_turn: tokio::sync::Mutex<()>,
    ensemble: RwLock<Arc<Ensemble>>,
    lineup_turn: tokio::sync::Mutex<()>,
    editions: Recent<(AccountId, List, u64), recommendations::Edition, 1000>,
    jobs: jobs::Queue,
    schedule_looked_at: Mutex<Option<Timestamp>>,
    tallies: dashboard::Tallies,
    console: console::Console,
}

impl Shop {
    pub async fn open(store: Store, settings: Settings) -> Result<Self> {
        let keys = Keys::load(&store, settings.access_token_seconds).await?;
        let ratings_gate = tokio::sync::RwLock::new(());
        let view = RwLock::new(View::load(&store, &ratings_gate).await?.0);
        training::mend(&store).await?;
        let shop = Self(Arc::new(Parts {
            store,
            settings,
            keys,
            view,
            ratings_gate,
            catalogue_turn: Default::default(),
            ensemble: Default::default(),
            lineup_turn: Default::default(),
            editions: Default::default(),
            jobs: Default::default(),
            schedule_looked_at: Default::default(),
            tallies: Default::default(),
            console: Default::default(),
        }));
        shop.follow_lineup().await?;
        Ok(shop)
    }

    /// What a server does from time to time.
    pub async fn tick(&self) -> Result<()> {
        self.0.console.rest_if_idle();
        self.save_tallies().await?;
        self.train_if_due().await
    }

    pub async fn close(&self) -> Result<()> {
        self.finish_jobs().await;
        self.save_tallies().await
    }

    /// Brings the view up to the end of the change log.
    async fn follow_changes(&self) -> Result<()> {
        if self.store().last_change().await? > self.view().last_change {
            let (view, _no_ratings_meanwhile) =
                View::load(self.store(), &self.0.ratings_gate).await?;
            *self.0.view.write() = view;
        }
        Ok(())
    }

    fn store(&self) -> &Store {
        &self.0.store
    }

    pub fn is_demo(&self) -> bool {
        self.view().demo
    }

    fn view(&self) -> Arc<View> {
        self.0.view.read().clone()
    }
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

/// Keeps long sums off the threads that answer requests.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::fault)
}
