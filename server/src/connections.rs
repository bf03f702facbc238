//! Keeps the open connections within the process's limit on files, and each address within a share.
//!
//! A newcomer is never turned away. Room is made by closing the connection that has been quiet for
//! longest, of the address that has most.

use std::{cmp::Reverse, collections::HashMap, net::IpAddr, sync::Arc, time::Instant};

use parking_lot::Mutex;
use reelgraph_http::{Proxies, subscriber};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

const MOST: usize = 8192;
const MOST_OF_ONE_ADDRESS: usize = 256;
/// For the database's tables and logs, child processes, and uploads.
const OTHER_FILES: usize = reelgraph_shop::OPEN_TABLES + 144;
/// Those that have been told to close, and have not yet.
const CLOSING: usize = 16;

pub struct Connections {
    most: usize,
    proxies: Proxies,
    open: Mutex<HashMap<IpAddr, Vec<Arc<Activity>>>>,
    files: Arc<Semaphore>,
}

pub struct Activity {
    last_request: Mutex<Instant>,
    evicted: Notify,
}

/// One connection's place, until it is dropped.
pub struct Place {
    connections: Arc<Connections>,
    address: IpAddr,
    pub activity: Arc<Activity>,
    _file: OwnedSemaphorePermit,
}

impl Activity {
    pub fn note_request(&self) {
        *self.last_request.lock() = Instant::now();
    }

    pub async fn evicted(&self) {
        self.evicted.notified().await;
    }
}

impl Connections {
    /// Raises the limit on open files as far as it may go.
    pub fn new(proxies: Proxies) -> Arc<Self> {
        let (limit, wanted) = (getrlimit(Resource::Nofile), (MOST + OTHER_FILES) as u64);
        let current = limit.current.max(Some(limit.maximum.unwrap_or(wanted).min(wanted)));
        _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
        let files = getrlimit(Resource::Nofile).current.unwrap_or(wanted).min(wanted) as usize;
        let most = files.saturating_sub(OTHER_FILES).max(files / 4);
        Arc::new(Self {
            most,
            proxies,
            open: Mutex::default(),
            files: Arc::new(Semaphore::new(most + CLOSING)),
        })
    }

    pub async fn admit(self: &Arc<Self>, peer: IpAddr) -> Place {
        let address = subscriber(peer);
        let share = if self.proxies.contains(peer) { self.most } else { MOST_OF_ONE_ADDRESS };
        let file = self.files.clone().acquire_owned().await.expect("it is never closed");
        let activity =
            Arc::new(Activity { last_request: Mutex::new(Instant::now()), evicted: Notify::new() });
        let mut open = self.open.lock();
        let own = open.entry(address).or_default();
        own.push(activity.clone());
        let crowded = match own.len() > share {
            true => Some(own),
            false if self.files.available_permits() < CLOSING => {
                open.values_mut().max_by_key(|all| {
                    (all.len(), Reverse(all.first().map(|first| *first.last_request.lock())))
                })
            }
            false => None,
        };
        if let Some(all) = crowded
            && let Some(quietest) = (0..all.len()).min_by_key(|&at| *all[at].last_request.lock())
        {
            all.swap_remove(quietest).evicted.notify_one();
        }
        Place { connections: self.clone(), address, activity, _file: file }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut open = self.connections.open.lock();
        let own = open.entry(self.address).or_default();
        own.retain(|other| !Arc::ptr_eq(other, &self.activity));
        if own.is_empty() {
            open.remove(&self.address);
        }
    }
}
