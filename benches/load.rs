//! Sends requests as fast as they are answered, from one thread.

use std::time::{Duration, Instant};

use axum::{body::Body, http::Request};
use hyper_util::rt::TokioIo;

const LENGTH: Duration = Duration::from_secs(3);

pub struct Load {
    pub per_second: f64,
    sorted: Vec<Duration>,
}

impl Load {
    pub fn of(mut latencies: Vec<Duration>, took: Duration) -> Self {
        latencies.sort_unstable();
        Self { per_second: latencies.len() as f64 / took.as_secs_f64(), sorted: latencies }
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        self.sorted[self.sorted.len() * percent / 100]
    }
}

/// `request` is given a different number each time.
pub fn run(address: &str, clients: usize, request: impl Fn(usize) -> Request<Body>) -> Load {
    let (started, request) = (Instant::now(), &request);
    let client = async |client: usize| {
        let stream = tokio::net::TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.unwrap();
        tokio::spawn(connection);
        let mut latencies = Vec::new();
        while started.elapsed() < LENGTH {
            sender.ready().await.unwrap();
            let sent = Instant::now();
            let reply =
                sender.send_request(request(latencies.len() * clients + client)).await.unwrap();
            assert!(reply.status().is_success(), "{}", reply.status());
            axum::body::to_bytes(Body::new(reply.into_body()), usize::MAX).await.unwrap();
            latencies.push(sent.elapsed());
        }
        latencies
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    Load::of(
        runtime.block_on(futures::future::join_all((0..clients).map(client))).concat(),
        started.elapsed(),
    )
}

/// Single synced inserts a second from that many clients, with nothing around the database.
pub fn bare_writes(folder: std::path::PathBuf, clients: usize) -> f64 {
    use reelgraph_store::{Location, RatingRecord, STACK_BYTES, Store};

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .thread_stack_size(STACK_BYTES)
        .build()
        .unwrap();
    let opening =
        runtime.spawn(Store::open(Location::Folder { folder, write_buffer_bytes: 32 << 20 }, true));
    let (store, started) = (runtime.block_on(opening).unwrap().unwrap(), Instant::now());
    let clients = (0..clients).map(|client| {
        let store = store.clone();
        runtime.spawn(async move {
            let (mut written, stars) = (0, reelgraph_api::Stars::from_halves(8).unwrap());
            while started.elapsed() < LENGTH {
                let rating = RatingRecord {
                    account: client.to_string().into(),
                    film: written.to_string().into(),
                    stars,
                    at: 1,
                };
                store.put_ratings(vec![rating], true).await.unwrap();
                written += 1;
            }
            written
        })
    });
    let written: u32 =
        runtime.block_on(futures::future::try_join_all(clients)).unwrap().iter().sum();
    f64::from(written) / started.elapsed().as_secs_f64()
}
