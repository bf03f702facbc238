//! The options of the commands that train.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use reelgraph_models::{DeviceChoice, Model, Plan};
use reelgraph_recommend::{Protocol, SetAside, When};

use super::one_of;

pub fn model_name() -> impl clap::builder::TypedValueParser<Value = Model> {
    one_of(Model::ALL.iter().map(|&model| (model.name, model)))
}

#[derive(Args)]
pub struct TrainingOptions {
    /// Where to train. `auto` takes a GPU if there is one, except for RippleNet, which stays on the CPU
    #[arg(
        long,
        default_value = "auto",
        value_parser = one_of([("auto", DeviceChoice::Auto), ("cpu", DeviceChoice::Cpu), ("gpu", DeviceChoice::Gpu)]),
    )]
    pub device: DeviceChoice,
    /// Decides every random choice
    #[arg(long, default_value_t = 0)]
    pub seed: u32,
    /// A TOML file of settings. A table named for a model holds that model's
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Change a setting. MODEL.KEY changes it for one model only
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl TrainingOptions {
    /// Each as `key=value`, those of the file first.
    pub fn settings(&self) -> Result<Vec<String>> {
        let mut settings = Vec::new();
        if let Some(path) = &self.settings {
            let table: toml::Table = (reelgraph_import::read_text(path)?.parse())
                .with_context(|| format!("{} is not TOML", path.display()))?;
            for (key, value) in table {
                match value {
                    toml::Value::Table(own) => settings
                        .extend(own.iter().map(|(inner, value)| format!("{key}.{inner}={value}"))),
                    value => settings.push(format!("{key}={value}")),
                }
            }
        }
        Ok([settings, self.set.clone()].concat())
    }

    pub fn plan(&self, model: Model) -> Result<Plan> {
        let overrides = overrides(model, &self.settings()?)?;
        Ok(Plan {
            model,
            device: self.device,
            seed: self.seed.into(),
            overrides,
            measure_ranking: false,
        })
    }
}

/// The keys and values among `settings` that are for `model`.
pub fn overrides(model: Model, settings: &[String]) -> Result<Vec<(String, String)>> {
    let mut overrides = Vec::new();
    for setting in settings {
        let (key, value) =
            setting.split_once('=').with_context(|| format!("{setting:?} is not KEY=VALUE"))?;
        let (owner, key) = key.trim().split_once('.').unwrap_or((model.name, key.trim()));
        ensure!(
            Model::named(owner).is_some(),
            "{setting:?} is for {owner}, and there is no such model"
        );
        if owner == model.name {
            overrides.push((key.to_owned(), value.trim().to_owned()));
        }
    }
    Ok(overrides)
}

#[derive(Args)]
pub struct DatasetOptions {
    /// A folder of RecBole atomic files
    #[arg(value_name = "DATASET")]
    pub folder: PathBuf,
    /// The highest rating. Ratings are turned into stars out of 5
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    pub rating_scale: u8,
}

#[derive(Args)]
pub struct Experiment {
    #[command(flatten)]
    pub dataset: DatasetOptions,
    #[arg(long, default_value = Model::DEFAULT.name, value_parser = model_name())]
    pub model: Model,
    #[command(flatten)]
    pub training: TrainingOptions,
    /// Which ratings the model sets aside to tune itself on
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
    pub top: NonZeroUsize,
    /// Rank only these items, one id a line
    #[arg(long, value_name = "FILE")]
    pub candidates: Option<PathBuf>,
    /// Whether the lists are for a later visit, or for the one under way. It changes no training
    #[arg(long, default_value = "later", value_parser = one_of([("later", When::Later), ("now", When::Now)]))]
    pub when: When,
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

#[derive(Args)]
pub struct Evaluate {
    #[command(flatten)]
    pub dataset: DatasetOptions,
    /// How to split it. The default is every protocol that suits the data
    #[arg(
        long, num_args = 1.., value_delimiter = ',',
        value_parser = one_of(Protocol::ALL.map(|protocol| (protocol.name(), protocol))),
    )]
    pub protocol: Vec<Protocol>,
    #[arg(long, num_args = 1.., value_delimiter = ',', default_value = Model::DEFAULT.name, value_parser = model_name())]
    pub model: Vec<Model>,
    #[command(flatten)]
    pub training: TrainingOptions,
    /// How many splits to average, with seeds from --seed up
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=100))]
    pub seeds: u64,
    /// The lengths at which lists are judged
    #[arg(long, value_name = "K", value_delimiter = ',', default_value = "10")]
    pub top: Vec<NonZeroUsize>,
    /// Which graph the models get
    #[arg(long, default_value = "true")]
    pub graph: GraphChoice,
    /// Print JSON instead of tables
    #[arg(long)]
    pub json: bool,
    /// Also write the JSON here
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphChoice {
    True,
    /// Each relation's edges dealt out again at random
    Shuffled,
    None,
}
