//! Takes connections, over HTTP or HTTPS.

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use axum::{Router, extract::ConnectInfo, http::HeaderValue, serve::Listener};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpListener,
    signal::unix::Signal,
    sync::watch,
    time::timeout,
};
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;

use crate::connections::{Activity, Connections};

/// For a handshake, and for the head of each request. An idle connection is closed after it too,
/// so it is longer than proxies keep one.
const PATIENCE: Duration = Duration::from_secs(75);
/// A reply that its client takes none of for this long is given up.
#[cfg(target_os = "linux")]
const UNREAD: Duration = Duration::from_secs(30);
/// How long requests that are under way get to finish when the server stops.
pub const DRAIN: Duration = Duration::from_secs(3);

pub struct Tls {
    certificate: PathBuf,
    key: PathBuf,
    acceptor: TlsAcceptor,
}

impl Tls {
    pub fn of(certificate: Option<PathBuf>, key: Option<PathBuf>) -> Result<Option<Self>> {
        match (certificate, key) {
            (None, None) => Ok(None),
            (Some(certificate), Some(key)) => Self::read(certificate, key).map(Some),
            _ => bail!("HTTPS needs both --tls-certificate and --tls-key"),
        }
    }

    fn read(certificate: PathBuf, key: PathBuf) -> Result<Self> {
        let chain = CertificateDer::pem_file_iter(&certificate).and_then(Iterator::collect);
        let chain = chain
            .with_context(|| format!("cannot read a certificate from {}", certificate.display()))?;
        let secret = PrivateKeyDer::from_pem_file(&key)
            .with_context(|| format!("cannot read a key from {}", key.display()))?;
        #[expect(deprecated, reason = "rustls is built with one provider, which this picks")]
        let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, secret);
        let config = config.with_context(|| {
            format!("cannot use {} with {}", certificate.display(), key.display())
        })?;
        Ok(Self { certificate, key, acceptor: Arc::new(config).into() })
    }

    fn read_again(&mut self) {
        match Self::read(self.certificate.clone(), self.key.clone()) {
            Ok(renewed) => *self = renewed,
            Err(error) => tracing::error!("the old certificate stays in use: {error:#}"),
        }
    }
}

pub async fn serve_until(
    mut listener: TcpListener,
    mut tls: Option<Tls>,
    mut hangups: Signal,
    connections: Arc<Connections>,
    router: Router,
    stop: impl Future<Output = ()>,
) {
    let (stopping, mut stop) = (watch::Sender::new(()), Box::pin(stop));
    loop {
        let (stream, peer) = tokio::select! {
            connection = Listener::accept(&mut listener) => connection,
            _ = hangups.recv() => {
                tls.iter_mut().for_each(Tls::read_again);
                continue;
            }
            () = &mut stop => break,
        };
        _ = stream.set_nodelay(true);
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(UNREAD));
        let place = connections.admit(peer.ip()).await;
        let (router, stopping, activity) =
            (router.clone(), stopping.subscribe(), place.activity.clone());
        let acceptor = tls.as_ref().map(|tls| tls.acceptor.clone());
        let talk = async move {
            let Some(acceptor) = acceptor else {
                return converse(stream, peer, false, activity, router, stopping).await;
            };
            if let Ok(Ok(stream)) = timeout(PATIENCE, acceptor.accept(stream)).await {
                converse(stream, peer, true, activity, router, stopping).await;
            }
        };
        tokio::spawn(async move {
            tokio::select! {
                () = talk => {}
                () = place.activity.evicted() => {}
            }
            drop(place);
        });
    }
    drop((listener, stop));
    stopping.send_replace(());
    _ = timeout(DRAIN, stopping.closed()).await;
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    peer: SocketAddr,
    is_https: bool,
    activity: Arc<Activity>,
    router: Router,
    mut stopping: watch::Receiver<()>,
) {
    let service = service_fn(move |mut request: Request<Incoming>| {
        activity.note_request();
        request.extensions_mut().insert(ConnectInfo(peer));
        if is_https {
            request.headers_mut().insert("x-forwarded-proto", HeaderValue::from_static("https"));
        }
        router.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    let connection = builder
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(stream), service);
    tokio::pin!(connection);
    tokio::select! {
        _ = &mut connection => {}
        _ = stopping.changed() => {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
}
