//! The command line.

mod training;

use std::{net::IpAddr, path::PathBuf};

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use reelgraph_models::Model;

pub use self::training::*;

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
    /// Train on the store's data, and publish the models and every shopper's lists
    Train {
        #[command(flatten)]
        store: StoreFolder,
        /// Train this one, and fill "For you" with it. The default is the models that serve
        #[arg(long, value_parser = model_name())]
        model: Option<Model>,
        #[command(flatten)]
        training: TrainingOptions,
    },
    /// Manage accounts
    #[command(subcommand)]
    User(UserCommand),
    /// Train on a data set, and write each user's best unrated items
    Rank(Rank),
    /// Train on a data set, and score pairs of user and item
    Score(Score),
    /// Split a data set, train, and compare models
    Evaluate(Evaluate),
    /// The child process that trains
    #[command(hide = true)]
    Trainer,
    /// The child process that runs an admin's typed queries
    #[command(hide = true)]
    Console { folder: PathBuf },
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
    /// How long a typed query may run
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=600))]
    pub query_timeout: u64,
    /// How often to see whether training is due, and to save the dashboard's counts
    #[arg(long, value_name = "SECONDS", default_value_t = 60, hide = true, value_parser = clap::value_parser!(u64).range(1..))]
    pub tick: u64,
}

/// Lets the crates that own these types stay free of clap.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(move |typed| {
        choices.iter().find(|(name, _)| *name == typed).expect("clap has checked the name").1
    })
}
