//! The command line.

use std::{net::IpAddr, path::PathBuf};

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use reelgraph_models::{DeviceChoice, Model, Plan};
use reelgraph_recommend::SetAside;

const DEVICES: [(&str, DeviceChoice); 3] =
    [("auto", DeviceChoice::Auto), ("cpu", DeviceChoice::Cpu), ("gpu", DeviceChoice::Gpu)];

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// `cargo leptos watch` passes no arguments, and gets the demo store.
    pub fn read() -> Self {
        match std::env::var("LEPTOS_SITE_ADDR") {
            Ok(address) if std::env::args_os().len() == 1 => Self::parse_from([
                "reelgraph",
                "serve",
                "--demo",
                "--data",
                "demo-data",
                "--listen",
                &address,
            ]),
            _ => Self::parse(),
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the site and the API
    Serve(Serve),
    /// Import a MovieLens folder, with its facts, summaries and posters
    Import {
        #[command(flatten)]
        store: StoreFolder,
        /// The folder that holds movies.dat or movies.csv
        path: PathBuf,
    },
    /// Train a model on the store's data, and publish every shopper's list
    Train {
        #[command(flatten)]
        store: StoreFolder,
        #[command(flatten)]
        model: ModelOptions,
    },
    /// Manage accounts
    #[command(subcommand)]
    User(UserCommand),
    /// Train on a data set, and write each user's best unrated items
    Rank(Rank),
    /// Train on a data set, and score pairs of user and item
    Score(Score),
    /// The child process that `train` starts
    #[command(hide = true)]
    Trainer,
}

#[derive(Subcommand)]
pub enum UserCommand {
    /// Add an account. The password comes from a prompt, or from standard input
    Add {
        #[command(flatten)]
        store: StoreFolder,
        name: String,
        /// Make the account an admin
        #[arg(long)]
        admin: bool,
    },
}

#[derive(Args)]
pub struct StoreFolder {
    /// The store's data folder
    #[arg(long, value_name = "DIR", env = "REELGRAPH_DATA")]
    pub data: PathBuf,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub store: StoreFolder,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", env = "REELGRAPH_LISTEN", default_value = "127.0.0.1:3000")]
    pub listen: String,
    /// Fill an empty store with the starter catalogue and simulated shoppers, and train it
    #[arg(long)]
    pub demo: bool,
    /// The address of a reverse proxy whose X-Forwarded-For header is believed
    #[arg(long, value_name = "IP", env = "REELGRAPH_TRUSTED_PROXY", value_delimiter = ',')]
    pub trusted_proxy: Vec<IpAddr>,
    /// How long an access token lasts
    #[arg(long, value_name = "SECONDS", default_value_t = 900, value_parser = 1..=86_400)]
    pub token_lifetime: i64,
}

#[derive(Args)]
pub struct ModelOptions {
    #[arg(
        long,
        default_value = Model::default().name(),
        value_parser = one_of(Model::ALL.map(|model| (model.name(), model))),
    )]
    model: Model,
    /// Where to train. `auto` takes a GPU if there is one
    #[arg(
        long,
        default_value = "auto",
        value_parser = one_of(DEVICES),
    )]
    device: DeviceChoice,
    /// Decides every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Change one of the model's settings
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Experiment {
    /// A folder of RecBole atomic files
    pub dataset: PathBuf,
    #[command(flatten)]
    pub model: ModelOptions,
    /// Which ratings the model sets aside to decide when to stop
    #[arg(
        long,
        default_value = "latest",
        value_parser = one_of([("latest", SetAside::Latest), ("random", SetAside::Random)]),
    )]
    pub validate: SetAside,
    /// Where to write rows of user, item and score, separated by tabs
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Rank {
    #[command(flatten)]
    pub experiment: Experiment,
    /// Items for each user
    #[arg(long, value_name = "K", default_value = "10")]
    pub top: std::num::NonZeroUsize,
    /// Rank only these items, one id a line
    #[arg(long, value_name = "FILE")]
    pub candidates: Option<PathBuf>,
}

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    pub experiment: Experiment,
    /// Rows of user and item, separated by a tab, with no header
    #[arg(long, value_name = "FILE")]
    pub pairs: PathBuf,
    /// An .inter file to validate on, so that nothing is set aside from training
    #[arg(long, value_name = "FILE")]
    pub valid: Option<PathBuf>,
}

impl From<ModelOptions> for Plan {
    fn from(options: ModelOptions) -> Self {
        Self {
            model: options.model,
            device: options.device,
            seed: options.seed,
            overrides: options.set,
        }
    }
}

/// Lets the crates that own these types stay free of clap.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |typed| {
        choices.iter().find(|(name, _)| *name == typed).expect("clap has checked the name").1
    })
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}
