//! `import`, `train` and `user add`.

use std::{io::IsTerminal, path::PathBuf};

use anyhow::{Context, Result, ensure};
use reelgraph_api::{Credentials, Role, check_username};
use reelgraph_models::Plan;

use crate::{
    control,
    data_folder::{Claim, DataFolder},
    job::Job,
    progress::Display,
};

pub async fn import(data: PathBuf, folder: PathBuf) -> Result<()> {
    let folder = folder
        .canonicalize()
        .with_context(|| format!("cannot open the folder {}", folder.display()))?;
    run(DataFolder::create(&data)?, Job::Import(folder)).await
}

pub async fn train(data: PathBuf, plan: Plan) -> Result<()> {
    run(DataFolder::open(&data)?, Job::Train(plan)).await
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
            let outcome = job.run(&store, &listener).await;
            let closed = store.close().await;
            outcome.and_then(|summary| Ok(closed.map(|()| summary)?))?
        }
    };
    drop(display);
    println!("{summary}");
    Ok(())
}
