//! The commands that run one job on a store.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result, ensure};
use reelgraph_api::{
    Credentials, DataSet, EnrichOrder, ExportFormat, FetchOrder, Role, TrainingOrder,
    check_username,
};
use reelgraph_models::Model;
use reelgraph_shop::jobs::{self, Job};

use crate::{
    cli::{Import, ServiceOptions, StoreOptions, TrainingOptions, UserCommand},
    control,
    place::Access,
    progress::Display,
    trainer::{self, ChildTrainer},
};

pub async fn import(import: Import) -> Result<()> {
    let (name, options) = (import.path.clone(), import.options());
    let path = name.canonicalize().with_context(|| format!("cannot open {}", name.display()))?;
    run(import.store.access(true).await?, Job::Import { path, name, options }).await
}

pub async fn fetch(store: StoreOptions, services: ServiceOptions, order: FetchOrder) -> Result<()> {
    println!("{}\nThe full terms are at {}\n", DataSet::TERMS, order.data_set.terms_url());
    run(store.access(true).await?, Job::Fetch(order, services.addresses())).await
}

pub async fn enrich(store: StoreOptions, services: ServiceOptions, dry_run: bool) -> Result<()> {
    let order = EnrichOrder {
        tmdb_key: services.tmdb_key.clone().filter(|key| !key.trim().is_empty()),
        dry_run,
    };
    run(store.access(false).await?, Job::Enrich(order, services.addresses())).await
}

pub async fn export(store: StoreOptions, folder: PathBuf, format: ExportFormat) -> Result<()> {
    run(store.access(false).await?, Job::Export(std::path::absolute(folder)?, format)).await
}

pub async fn train(
    store: StoreOptions,
    model: Option<Model>,
    force: bool,
    options: TrainingOptions,
) -> Result<()> {
    let order = TrainingOrder {
        model: model.map(|model| model.name.to_owned()),
        device: trainer::DEVICES
            .iter()
            .find(|(_, choice)| *choice == options.device)
            .map(|pair| pair.0)
            .unwrap_or_default(),
        seed: options.seed,
        settings: options.settings()?,
        hold: false,
        force,
    };
    run(store.access(false).await?, Job::Train { order, only_if_changed: false }).await
}

pub async fn user(command: UserCommand) -> Result<()> {
    let credentials = |username: String| {
        check_username(&username)?;
        anyhow::Ok(Credentials { username, password: read_password()? })
    };
    match command {
        UserCommand::Add { name, admin, store } => {
            let job =
                Job::AddUser(credentials(name)?, if admin { Role::Admin } else { Role::Shopper });
            run(store.access(true).await?, job).await
        }
        UserCommand::Password { name, store } => {
            let job = Job::SetPassword(credentials(name)?);
            run(store.access(false).await?, job).await
        }
    }
}

fn read_password() -> Result<String> {
    if !std::io::stdin().is_terminal() {
        return std::io::stdin()
            .lines()
            .next()
            .context("there is no password on standard input")?
            .map_err(Into::into);
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(password == rpassword::prompt_password("Again: ")?, "the two passwords differ");
    Ok(password)
}

async fn run(access: Access, job: Job) -> Result<()> {
    let display = Display::new();
    let listener = &|event| display.show(event);
    let summary = match access {
        Access::Served(server) => control::hand_over(server, &job, listener).await?,
        Access::Direct(place) => {
            place
                .with_store(|store| async move {
                    Ok(jobs::run_in_turn(&store, &ChildTrainer, job, listener).await?)
                })
                .await?
        }
    };
    drop(display);
    println!("{summary}");
    Ok(())
}
