//! Which client a request is from, and each one's share of what is scarce.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::{Arc, Weak},
};

use axum::http::HeaderMap;
use ipnet::IpNet;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

/// The reverse proxies that may name a client's address.
#[derive(Clone, Default)]
pub struct Proxies(pub Arc<[IpNet]>);

/// A request's client, as an extension.
#[derive(Clone, Copy)]
pub(crate) struct ClientAddress(pub IpAddr);

/// One subscriber has a whole /64.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

impl Proxies {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|range| range.contains(&address.to_canonical()))
    }

    /// Each proxy appends whom it heard from, and a client can write anything before that. So the
    /// client is the last address that is not a trusted proxy's.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> ClientAddress {
        let headers = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut forwarded = headers
            .flat_map(|header| header.as_bytes().rsplit(|&byte| byte == b','))
            .map(|entry| {
                let entry = str::from_utf8(entry).ok()?.trim();
                entry
                    .parse()
                    .or_else(|_| entry.parse().map(|with_port: SocketAddr| with_port.ip()))
                    .ok()
            });
        let mut client = peer;
        while self.contains(client)
            && let Some(Some(earlier)) = forwarded.next()
        {
            client = earlier;
        }
        ClientAddress(subscriber(client))
    }
}

/// A number of permits for each address.
pub(crate) struct Shares {
    permits: usize,
    held: Mutex<HashMap<IpAddr, Weak<Semaphore>>>,
}

impl Shares {
    pub fn of(permits: usize) -> Self {
        Self { permits, held: Mutex::default() }
    }

    pub fn get(&self, ClientAddress(address): ClientAddress) -> Arc<Semaphore> {
        let mut held = self.held.lock();
        held.get(&address).and_then(Weak::upgrade).unwrap_or_else(|| {
            if held.len() == held.capacity() {
                held.retain(|_, share| share.strong_count() > 0);
            }
            let share = Arc::new(Semaphore::new(self.permits));
            held.insert(address, Arc::downgrade(&share));
            share
        })
    }
}
