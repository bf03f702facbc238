//! `serve`.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use axum::{Router, serve::ListenerExt};
use reelgraph_api::{Device, TrainingOrder};
use reelgraph_shop::{
    Settings, Shop, Store,
    jobs::{self, Event, Import, Job, Watch},
};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use crate::{
    child,
    cli::Serve,
    control,
    data_folder::{Claim, DataFolder},
    progress::Display,
    site,
    trainer::ChildTrainer,
};

/// How long requests that are under way get to finish when the server stops.
const DRAIN: Duration = Duration::from_secs(3);

pub async fn serve(options: Serve) -> Result<()> {
    let folder = DataFolder::create(&options.store.data)?;
    let Claim::Ours(lock) = folder.claim().await? else {
        bail!("another server is already serving the store in {}", folder.path.display());
    };
    let listener = TcpListener::bind(&options.listen)
        .await
        .with_context(|| format!("cannot listen on {}", options.listen))?;
    let store = lock.open_store().await?;
    let outcome = serve_store(&store, &folder, listener, options).await;
    outcome.and(store.close().await.map_err(Into::into))
}

async fn serve_store(
    store: &Store,
    folder: &DataFolder,
    listener: TcpListener,
    options: Serve,
) -> Result<()> {
    if options.demo {
        prepare_demo(store).await?;
    }
    for name in jobs::unfinished_imports(store).await? {
        tracing::warn!("the import of {name} was cut short; run it again to complete it");
    }
    let settings = Settings {
        access_token_seconds: options.token_lifetime,
        demo: options.demo,
        models: Arc::new(ChildTrainer),
        own_binary: child::own_binary,
        console_folder: folder.console()?,
        query_timeout: Duration::from_secs(options.query_timeout),
    };
    let shop = Shop::open(store.clone(), settings).await?;
    let api = reelgraph_http::api(shop.clone(), options.trusted_proxy);
    let router = reelgraph_http::protect(site::router(api, shop.clone())?);
    let commands = control::listen(&folder.socket())?;
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);

    if let Some(admin) = shop.invite_first_admin().await? {
        println!("Sign in as {} with the one-time password {}", admin.username, admin.password);
    }
    println!("Reelgraph is serving at http://{}", listener.local_addr()?);
    // The control socket closes first, so that a server which starts now waits for the lock.
    let stop = async {
        tokio::select! {
            () = control::serve(commands, shop.clone()) => {}
            () = tick(&shop, Duration::from_secs(options.tick)) => {}
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    };
    serve_until(listener, router, stop).await?;
    Ok(tokio::time::timeout(DRAIN, shop.close()).await.unwrap_or(Ok(()))?)
}

async fn tick(shop: &Shop, period: Duration) {
    loop {
        tokio::time::sleep(period).await;
        if let Err(error) = shop.tick().await {
            tracing::error!("{error}");
        }
    }
}

async fn serve_until(
    listener: TcpListener,
    router: Router,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let (stopping, stopped) = tokio::sync::oneshot::channel::<()>();
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let server = axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>());
    let server =
        tokio::spawn(server.with_graceful_shutdown(async { _ = stopped.await }).into_future());
    stop.await;
    drop(stopping);
    tokio::time::timeout(DRAIN, server).await.map_or(Ok(()), |served| Ok(served??))
}

/// Loads and trains the demo, or does whichever of the two an earlier start left undone.
async fn prepare_demo(store: &Store) -> Result<()> {
    let display = Display::new();
    if let Some(starter) = Import::starter_for(store).await? {
        let report = starter
            .write(store, &|name, done, total| display.show(Event::step(name, done, total)))
            .await?;
        display.show(Event::Line(report.to_string()));
    }
    if jobs::holds_starter(store).await? && store.lineups().await?.current.for_you.is_none() {
        // The demo trains in less time than a GPU takes to compile its shaders.
        let order = TrainingOrder { device: Device::Cpu, ..TrainingOrder::default() };
        let listener = |event| display.show(event);
        let job = Job::Train { order, only_if_changed: false };
        let summary = job.run(store, &ChildTrainer, Watch::of_command_line(&listener)).await?;
        display.show(Event::Line(summary));
    }
    Ok(())
}
