//! What the store does.
//!
//! [`Shop`] serves shoppers. It reads the catalogue from an in-memory view, which a write updates
//! before it replies, and each shopper's own records from the database. [`jobs`] is the slow work
//! that needs only the database, and so runs with or without a server.

mod accounts;
mod browsing;
mod catalogue;
mod checkout;
mod error;
mod home;
pub mod jobs;
mod paging;
mod poster;
mod recommendations;
mod search;
mod shelves;
mod unique;
mod view;

use std::sync::Arc;

use parking_lot::RwLock;
use reelgraph_api::Timestamp;
pub use reelgraph_store::{ImageKind, STACK_BYTES, Store};

use self::{accounts::Keys, view::View};
pub use self::{
    accounts::{REFRESH_TOKEN_SECONDS, SignedIn},
    browsing::Picture,
    error::{Error, Result},
};

#[derive(Clone)]
pub struct Shop(Arc<Parts>);

pub struct Settings {
    pub access_token_seconds: i64,
    /// New accounts get credit, if the store holds the starter catalogue.
    pub demo: bool,
}

struct Parts {
    store: Store,
    settings: Settings,
    keys: Keys,
    view: RwLock<Arc<View>>,
    /// Shared by each write of one rating. Taken whole to count or delete many, so that no rating
    /// is missed by the totals or counted twice.
    ratings_gate: tokio::sync::RwLock<()>,
}

impl Shop {
    pub async fn open(store: Store, settings: Settings) -> Result<Self> {
        let keys = Keys::load(&store, settings.access_token_seconds).await?;
        let gate = tokio::sync::RwLock::new(());
        let view = View::load(&store, &gate).await?.0;
        Ok(Self(Arc::new(Parts {
            store,
            settings,
            keys,
            view: RwLock::new(view),
            ratings_gate: gate,
        })))
    }

    /// Brings the view up to the end of the change log.
    pub async fn follow_changes(&self) -> Result<()> {
        if self.store().last_change().await? > self.view().last_change {
            let (view, _no_ratings_meanwhile) =
                View::load(self.store(), &self.0.ratings_gate).await?;
            *self.0.view.write() = view;
        }
        Ok(())
    }

    pub fn store(&self) -> &Store {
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
