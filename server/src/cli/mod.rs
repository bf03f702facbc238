//! The command line.

mod config;
mod store;
mod training;

use std::path::PathBuf;

use anyhow::Result;
use clap::{
    CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use reelgraph_api::{DataSet, ExportFormat};
use reelgraph_models::Model;

pub use self::{store::*, training::*};

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// A TOML file of the options that the environment can set, such as listen = "0.0.0.0:443"
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        env = "REELGRAPH_CONFIG",
        help_heading = "General"
    )]
    config: Option<PathBuf>,
    #[arg(
        long,
        global = true,
        env = "REELGRAPH_LOG_FORMAT",
        default_value = "text",
        help_heading = "General"
    )]
    pub log_format: LogFormat,
    /// What is logged, as in error,reelgraph=debug
    #[arg(long, global = true, value_name = "FILTER", env = "RUST_LOG", help_heading = "General")]
    pub log: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Cli {
    /// `cargo leptos watch` passes no arguments, and gets the demo store.
    pub fn read() -> Result<Self> {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        if let (Ok(address), 1) = (std::env::var("LEPTOS_SITE_ADDR"), arguments.len()) {
            arguments.extend(
                ["serve", "--demo", "--data", "demo-data", "--listen", &address].map(Into::into),
            );
        }
        let cli = Self::parse_from(&arguments);
        let Some(path) = &cli.config else { return Ok(cli) };
        let command = config::with_defaults_from(path, Self::command())?;
        Ok(Self::from_arg_matches(&command.get_matches_from(arguments))?)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the site and the API
    Serve(Serve),
    /// Train for the web nodes of a store that is on a SurrealDB server
    Worker {
        #[command(flatten)]
        ticking: Ticking,
        #[command(flatten)]
        store: StoreOptions,
    },
    /// Import films, facts, ratings and pictures: MovieLens, CSV, JSON Lines or RecBole files
    Import(Import),
    /// Download a MovieLens data set from GroupLens, and import it
    Fetch {
        #[arg(value_parser = one_of([("movielens-small", DataSet::MovieLensSmall), ("movielens-1m", DataSet::MovieLens1M)]))]
        data_set: DataSet,
        /// Report what would change, and write nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        store: StoreOptions,
        #[command(flatten)]
        services: ServiceOptions,
    },
    /// Fill in credits from Wikidata, and posters, stills, synopses and trailers from TMDB
    Enrich {
        /// Ask the services and keep their answers, but change no film
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        store: StoreOptions,
        #[command(flatten)]
        services: ServiceOptions,
    },
    /// Write the catalogue, its pictures and its ratings into a new folder
    Export {
        folder: PathBuf,
        #[arg(
            long,
            default_value = "csv",
            value_parser = one_of([("csv", ExportFormat::Csv), ("jsonl", ExportFormat::Jsonl), ("recbole", ExportFormat::RecBole)]),
        )]
        format: ExportFormat,
        #[command(flatten)]
        store: StoreOptions,
    },
    /// Train on the store's data, and publish the models and every shopper's lists
    Train {
        /// Train this one, and fill "For you" with it. The default is the models that serve
        #[arg(long, value_parser = model_name())]
        model: Option<Model>,
        /// Publish even a model that is not shown to be better than what serves
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        training: TrainingOptions,
        #[command(flatten)]
        store: StoreOptions,
    },
    /// Manage accounts
    #[command(subcommand)]
    User(UserCommand),
    /// Write the whole store into one file, whether or not it is being served
    Backup {
        file: PathBuf,
        #[command(flatten)]
        store: StoreOptions,
    },
    /// Check a backup, and make a new store from it
    Restore {
        file: PathBuf,
        #[command(flatten)]
        store: StoreOptions,
    },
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
        name: String,
        /// Make the account an admin
        #[arg(long)]
        admin: bool,
        #[command(flatten)]
        store: StoreOptions,
    },
    /// Set an account's password in the same way, and sign it out everywhere
    Password {
        name: String,
        #[command(flatten)]
        store: StoreOptions,
    },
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
