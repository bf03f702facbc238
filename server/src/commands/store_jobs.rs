//! `import`, `train` and `user add`.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result, ensure};
use reelgraph_api::{Credentials, Role, TrainingOrder, check_username};
use reelgraph_models::Model;
use reelgraph_shop::jobs::{Job, Watch};

use crate::{
    cli::TrainingOptions,
    control,
    data_folder::{Claim, DataFolder},
    progress::Display,
    trainer::{self, ChildTrainer},
};

pub async fn import(data: PathBuf, folder: PathBuf) -> Result<()> {
    let folder = folder
        .canonicalize()
        .with_context(|| format!("cannot open the folder {}", folder.display()))?;
    run(DataFolder::create(&data)?, Job::Import(folder)).await
}

pub async fn train(data: PathBuf, model: Option<Model>, options: TrainingOptions) -> Result<()> {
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
    };
    run(DataFolder::open(&data)?, Job::Train { order, only_if_changed: false }).await
}

pub async fn add_user(data: PathBuf, username: String, admin: bool) -> Result<()> {
    check_username(&username)?;
    let credentials = Credentials { username, password: read_password()? };
    run(
        DataFolder::create(&data)?,
        Job::AddUser(credentials, if admin { Role::Admin } else { Role::Shopper }),
    )
    .await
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

async fn run(folder: DataFolder, job: Job) -> Result<()> {
    let display = Display::new();
    let listener = |event| display.show(event);
    let summary = match folder.claim().await? {
        Claim::Served(server) => control::hand_over(server, &job, &listener).await?,
        Claim::Ours(lock) => {
            let store = lock.open_store().await?;
            let outcome = job.run(&store, &ChildTrainer, Watch::of_command_line(&listener)).await;
            let closed = store.close().await;
            let summary = outcome?;
            closed.map(|()| summary)?
        }
    };
    drop(display);
    println!("{summary}");
    Ok(())
}
