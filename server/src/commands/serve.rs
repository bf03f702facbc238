//! `serve` and `worker`.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use reelgraph_api::{Credentials, Device, TrainingOrder};
use reelgraph_http::{Admission, Metrics, Proxies};
use reelgraph_shop::{
    Error, Settings, Shop, Store,
    jobs::{self, Event, Job},
};
use tokio::{
    net::TcpListener,
    signal::unix::{Signal, SignalKind, signal},
    time::timeout,
};

use crate::{
    child,
    cli::{Serve, StoreOptions, Ticking},
    connections::Connections,
    control,
    data_folder::{Claim, DataFolder},
    listening::{self, DRAIN, Tls},
    place::SERVERS_WRITE_BUFFER,
    progress::Display,
    site,
    trainer::ChildTrainer,
};

/// How often a web node looks for what the others have written.
const PULSE: Duration = Duration::from_millis(400);

struct Sockets {
    site: TcpListener,
    tls: Option<Tls>,
    metrics: Option<TcpListener>,
    hangups: Signal,
    connections: Arc<Connections>,
}

/// Ends at SIGINT or SIGTERM.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

async fn bind(address: String) -> Result<TcpListener> {
    TcpListener::bind(&address).await.with_context(|| format!("cannot listen on {address}"))
}

pub async fn serve(mut options: Serve) -> Result<()> {
    // Until this is listened for, it ends the process.
    let hangups = signal(SignalKind::hangup())?;
    let connections = Connections::new(Proxies(options.trusted_proxy.clone().into()));
    let tls = Tls::of(options.tls_certificate.clone(), options.tls_key.clone())?;
    let folder = options.store.folder(true)?;
    let Claim::Ours(lock) = folder.claim().await? else {
        bail!("another server is already serving the store in {}", folder.path.display());
    };
    let mut sockets = Sockets {
        site: bind(options.listen.clone()).await?,
        tls,
        metrics: None,
        hangups,
        connections,
    };
    if let Some(address) = options.metrics_listen {
        sockets.metrics = Some(bind(address.to_string()).await?);
    }
    options.store.write_buffer.get_or_insert(SERVERS_WRITE_BUFFER);
    options
        .store
        .place(Some(lock))?
        .with_store(|store| serve_store(store, folder, sockets, options))
        .await
}

async fn serve_store(
    store: Store,
    folder: DataFolder,
    sockets: Sockets,
    options: Serve,
) -> Result<()> {
    let settings = Settings {
        access_token_seconds: options.token_lifetime,
        demo: options.demo,
        models: Arc::new(ChildTrainer),
        own_binary: child::own_binary,
        private_folder: folder.private()?,
        services: options.services.addresses(),
        tmdb_key: options.services.tmdb_key,
        query_timeout: Duration::from_secs(options.query_timeout),
    };
    let mut stop = Box::pin(stop_signal()?);
    let shop = tokio::select! {
        shop = open_shop(store.clone(), settings) => shop?,
        () = &mut stop => return Ok(()),
    };
    let (api, metrics) = (reelgraph_http::api(shop.clone()), Arc::new(Metrics::default()));
    let admission = Admission::new(
        shop.clone(),
        metrics.clone(),
        options.max_requests as usize,
        Proxies(options.trusted_proxy.into()),
    );
    let router = reelgraph_http::protect(site::router(api, shop.clone())?, admission);
    let commands = control::listen(&folder.socket())?;

    announce_first_admin(shop.invite_first_admin().await?, &folder)?;
    if let Some(listener) = sockets.metrics {
        println!("Metrics are at http://{}/metrics", listener.local_addr()?);
        tokio::spawn(listening::serve_until(
            listener,
            None,
            signal(SignalKind::hangup())?,
            sockets.connections.clone(),
            metrics.router(shop.clone()),
            std::future::pending(),
        ));
    }
    let scheme = if sockets.tls.is_some() { "https" } else { "http" };
    let address = sockets.site.local_addr()?;
    if sockets.tls.is_none() && !address.ip().is_loopback() {
        tracing::warn!(
            "serving plain HTTP beyond this machine; passwords are safe only behind an HTTPS proxy"
        );
    }
    println!("Reelgraph is serving at {scheme}://{address}");
    // The control socket closes first, so that a server which starts now waits for the lock.
    let stop = async {
        tokio::select! {
            () = control::serve(commands, shop.clone()) => {}
            () = repeat(Duration::from_secs(options.ticking.tick), || shop.tick()) => {}
            () = repeat(PULSE, || shop.follow_others()), if store.is_shared() => {}
            () = stop => {}
        }
    };
    listening::serve_until(
        sockets.site,
        sockets.tls,
        sockets.hangups,
        sockets.connections,
        router,
        stop,
    )
    .await;
    if let Ok(Err(error)) = timeout(DRAIN, shop.close()).await {
        tracing::warn!("the dashboard's latest counts were not saved: {error}");
    }
    Ok(())
}

/// Under systemd what is printed goes into the journal, which others may read.
fn announce_first_admin(admin: Option<Credentials>, folder: &DataFolder) -> Result<()> {
    let file = folder.private()?.join("first-admin");
    _ = std::fs::remove_file(&file);
    let Some(Credentials { username, password }) = admin else { return Ok(()) };
    if std::env::var_os("JOURNAL_STREAM").is_some() {
        std::fs::write(&file, password + "\n")
            .with_context(|| format!("cannot write {}", file.display()))?;
        println!("Sign in as {username} with the one-time password that is in {}", file.display());
    } else {
        println!("Sign in as {username} with the one-time password {password}");
    }
    Ok(())
}

async fn repeat<Work: Future<Output = Result<(), Error>>>(
    pause: Duration,
    work: impl Fn() -> Work,
) {
    loop {
        tokio::time::sleep(pause).await;
        match work().await {
            // The store has said so already, once.
            Ok(()) | Err(Error::Unavailable(_)) => {}
            Err(error) => tracing::error!("{error}"),
        }
    }
}

async fn open_shop(store: Store, settings: Settings) -> Result<Shop> {
    if settings.demo {
        prepare_demo(&store).await?;
    }
    for name in jobs::unfinished_imports(&store).await? {
        tracing::warn!("the import of {name} has not finished; run it again to complete it");
    }
    Ok(Shop::open(store, settings).await?)
}

/// Loads and trains the demo, or does whichever of the two an earlier start left undone.
async fn prepare_demo(store: &Store) -> Result<()> {
    let display = Display::new();
    let listener = |event| display.show(event);
    if jobs::needs_starter(store).await? {
        jobs::run_in_turn(store, &ChildTrainer, Job::ImportStarter, &listener).await?;
    }
    if jobs::holds_starter(store).await? && store.lineups().await?.current.runs().next().is_none() {
        // The demo trains in less time than a GPU takes to compile its shaders.
        let order = TrainingOrder { device: Device::Cpu, ..TrainingOrder::default() };
        let job = Job::Train { order, only_if_changed: false };
        display.show(Event::Line(jobs::run_in_turn(store, &ChildTrainer, job, &listener).await?));
    }
    Ok(())
}

/// A job that it holds when it stops passes to the next worker.
pub async fn work(options: StoreOptions, Ticking { tick }: Ticking) -> Result<()> {
    let (place, stop) = (options.place(None)?, stop_signal()?);
    place
        .with_store(|store| async move {
            println!("Reelgraph is waiting for training to do");
            tokio::select! {
                () = jobs::work(&store, Arc::new(ChildTrainer), Duration::from_secs(tick)) => {}
                () = stop => {}
            }
            Ok(())
        })
        .await
}
