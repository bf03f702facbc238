//! The options of the commands that use a store.

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use clap::{Args, value_parser};
use ipnet::IpNet;
use reelgraph_api::{DateOrder, ImportOptions};
use reelgraph_import::services::{self, Addresses};

use super::one_of;

#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct StoreOptions {
    /// The store's data folder. With --db, only `serve` needs one
    #[arg(long, value_name = "DIR", env = "REELGRAPH_DATA")]
    pub data: Option<PathBuf>,
    /// A SurrealDB server, as ws://HOST:PORT or wss://HOST:PORT, in place of the embedded engine
    #[arg(long, value_name = "URL", env = "REELGRAPH_DB", value_parser = database_address)]
    pub db: Option<String>,
    /// The store's namespace on that server
    #[arg(long, value_name = "NAME", env = "REELGRAPH_DB_NAMESPACE", default_value = "reelgraph", value_parser = plain_name)]
    pub db_namespace: String,
    /// A root user of that server
    #[arg(long, value_name = "NAME", env = "REELGRAPH_DB_USER")]
    pub db_user: Option<String>,
    /// That user's password. Other users of this machine can see an option, but not the environment
    #[arg(
        long,
        value_name = "PASSWORD",
        env = "REELGRAPH_DB_PASSWORD",
        hide_env_values = true,
        hide_default_value = true
    )]
    pub db_password: Option<String>,
    /// How much the embedded engine gathers in memory before it writes a table to disk [default: 16384
    /// for `serve`, and otherwise 32768]
    #[arg(long, value_name = "KB", env = "REELGRAPH_WRITE_BUFFER", value_parser = value_parser!(u32).range(64..=4_194_304))]
    pub write_buffer: Option<u32>,
}

fn database_address(text: &str) -> Result<String, &'static str> {
    match text.strip_prefix("ws://").or(text.strip_prefix("wss://")) {
        Some(rest) if rest.contains('@') => {
            Err("give the user with --db-user and REELGRAPH_DB_PASSWORD")
        }
        Some(rest) if !rest.is_empty() => Ok(text.to_owned()),
        _ => Err("it must start with ws:// or wss://"),
    }
}

fn address_range(text: &str) -> Result<IpNet, &'static str> {
    let alone = text.parse().map(|address: IpAddr| address.to_canonical().into());
    alone.or(text.parse()).map_err(|_| "it must be like 10.0.0.1 or 10.0.0.0/8")
}

fn plain_name(text: &str) -> Result<String, &'static str> {
    let fault = "it must be lower-case letters, digits and underscores, a letter first";
    reelgraph_api::is_table_name(text).then(|| text.to_owned()).ok_or(fault)
}

#[derive(Args)]
#[command(next_help_heading = "Outside services")]
pub struct ServiceOptions {
    /// A TMDB read access token or API key
    #[arg(
        long,
        value_name = "KEY",
        env = "REELGRAPH_TMDB_KEY",
        hide_env_values = true,
        hide_default_value = true
    )]
    pub tmdb_key: Option<String>,
    /// Your email or web address, which Wikidata asks of every client
    #[arg(long, value_name = "ADDRESS", env = "REELGRAPH_CONTACT")]
    contact: Option<String>,
    /// A mirror of GroupLens's folder of data sets
    #[arg(long, value_name = "URL", env = "REELGRAPH_GROUPLENS_URL", default_value = services::GROUPLENS, value_parser = reelgraph_api::web_address)]
    grouplens_url: String,
    /// Wikidata's query service
    #[arg(long, value_name = "URL", env = "REELGRAPH_WIKIDATA_URL", default_value = services::WIKIDATA, value_parser = reelgraph_api::web_address)]
    wikidata_url: String,
    /// TMDB's API
    #[arg(long, value_name = "URL", env = "REELGRAPH_TMDB_URL", default_value = services::TMDB, value_parser = reelgraph_api::web_address)]
    tmdb_url: String,
}

impl ServiceOptions {
    pub fn addresses(&self) -> Addresses {
        let [grouplens, wikidata, tmdb] = [&self.grouplens_url, &self.wikidata_url, &self.tmdb_url]
            .map(|url| url.trim_end_matches('/').to_owned());
        Addresses { grouplens, wikidata, tmdb, contact: self.contact.clone() }
    }
}

#[derive(Args)]
pub struct Serve {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", env = "REELGRAPH_LISTEN", default_value = "127.0.0.1:3000")]
    pub listen: String,
    /// Fill an empty store with the starter catalogue and simulated shoppers, and train it
    #[arg(long, env = "REELGRAPH_DEMO")]
    pub demo: bool,
    /// Serve HTTPS with this PEM chain. SIGHUP reads it and its key again
    #[arg(long, value_name = "FILE", env = "REELGRAPH_TLS_CERTIFICATE")]
    pub tls_certificate: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE", env = "REELGRAPH_TLS_KEY")]
    pub tls_key: Option<PathBuf>,
    /// The address, or the CIDR range, of a reverse proxy whose X-Forwarded-For header is believed
    #[arg(long, value_name = "IP", env = "REELGRAPH_TRUSTED_PROXY", value_delimiter = ',', value_parser = address_range)]
    pub trusted_proxy: Vec<IpNet>,
    /// Serve Prometheus metrics at /metrics on this address
    #[arg(long, value_name = "ADDR", env = "REELGRAPH_METRICS_LISTEN")]
    pub metrics_listen: Option<SocketAddr>,
    /// How many requests may be under way at once. More get 503. One address has a quarter
    #[arg(long, value_name = "N", env = "REELGRAPH_MAX_REQUESTS", default_value_t = 512, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub max_requests: u32,
    /// How long an access token lasts
    #[arg(long, value_name = "SECONDS", env = "REELGRAPH_TOKEN_LIFETIME", default_value_t = 900, value_parser = 1..=86_400)]
    pub token_lifetime: i64,
    /// How long a typed query may run
    #[arg(long, value_name = "SECONDS", env = "REELGRAPH_QUERY_TIMEOUT", default_value_t = 10, value_parser = value_parser!(u64).range(1..=600))]
    pub query_timeout: u64,
    #[command(flatten)]
    pub ticking: Ticking,
    #[command(flatten)]
    pub store: StoreOptions,
    #[command(flatten)]
    pub services: ServiceOptions,
}

#[derive(Args)]
pub struct Ticking {
    /// How often to see whether training is due, and to save the dashboard's counts
    #[arg(long, value_name = "SECONDS", default_value_t = 60, hide = true, value_parser = value_parser!(u64).range(1..))]
    pub tick: u64,
}

#[derive(Args)]
pub struct Import {
    /// A folder or zip of files, or one file of films, facts or ratings
    pub path: PathBuf,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The highest rating, if it is not 5
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    rating_scale: Option<u8>,
    /// How to read a date such as 01/02/2024, where the file does not show
    #[arg(long, value_parser = one_of([("day-first", DateOrder::DayFirst), ("month-first", DateOrder::MonthFirst)]))]
    dates: Option<DateOrder>,
    /// Raters with one id are one person in all imports of this name
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Say what a column holds, as in "Film name=title", or leave it out with "Notes=unused"
    #[arg(long = "column", value_name = "NAME=MEANING")]
    columns: Vec<String>,
    #[command(flatten)]
    pub store: StoreOptions,
}

impl Import {
    pub fn options(&self) -> ImportOptions {
        let Self { dry_run, rating_scale, dates, .. } = *self;
        let columns = Some(self.columns.join("\n"));
        ImportOptions { dry_run, rating_scale, dates, source: self.source.clone(), columns }
    }
}
