//! One training run: what it is given, and what it gives back.

use std::sync::{Arc, OnceLock};

use burn::tensor::Device;
use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{
    Baseline, Calibration, Comparison, Content, Feedback, Graph, Item, Scorer, Split,
};
use serde::{Deserialize, Serialize};

use crate::{
    DeviceChoice, Error, Model,
    popularity::Popularity,
    settings::{self, Checked},
};

/// What to train, where, and with which settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub model: Model,
    pub device: DeviceChoice,
    pub seed: u64,
    /// Keys and values as typed, which replace the model's defaults.
    pub overrides: Vec<(String, String)>,
    /// Whether to measure lists on the validation data, which takes a few seconds.
    pub measure_ranking: bool,
}

/// What is known of the items, other than feedback.
pub struct Knowledge {
    pub graph: Arc<Graph>,
    /// The names of the graph's relations.
    pub relations: Vec<String>,
    /// This and `posters` are by item, and may stop short of the last.
    pub summaries: Vec<String>,
    /// Red, green and blue for each pixel of a square of `POSTER_SIDE`.
    pub posters: Vec<Option<Vec<u8>>>,
    /// Pairs of users.
    pub friends: Vec<(u32, u32)>,
}

impl Knowledge {
    pub const POSTER_SIDE: u32 = 16;

    /// For a smaller catalogue, of `kept` among that many items. Its users are others too.
    pub fn with_only(&self, kept: &[Item], items: usize) -> Self {
        let of_kept = || kept.iter().map(|&item| item as usize);
        Self {
            graph: Arc::new(self.graph.with_only(kept, items)),
            relations: self.relations.clone(),
            summaries: of_kept()
                .map(|item| self.summaries.get(item).cloned().unwrap_or_default())
                .collect(),
            posters: of_kept().map(|item| self.posters.get(item).cloned().flatten()).collect(),
            friends: Vec::new(),
        }
    }
}

/// What training reports as it goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress {
    /// Every setting, as TOML.
    Settings(String),
    /// Something that training found. The last one is kept with the run.
    Note(String),
    Started {
        device: String,
        most_epochs: usize,
    },
    /// `validation` is the value of `measure`. The closing epochs have none.
    Epoch {
        number: usize,
        loss: f32,
        measure: String,
        validation: Option<f64>,
    },
}

pub struct Trained {
    pub scorer: Box<dyn Scorer>,
    pub assessment: Assessment,
}

/// What the validation data said of a model before it was trained on that too.
pub struct Assessment {
    pub calibration: Calibration,
    pub ranking: Option<Comparison>,
}

pub(crate) struct Run<'a> {
    pub plan: &'a Plan,
    pub knowledge: &'a Knowledge,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub item_count: usize,
    device: OnceLock<Device>,
    content: OnceLock<Arc<Content>>,
}

pub fn train(
    plan: &Plan,
    knowledge: &Knowledge,
    split: Split,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Trained, Error> {
    let run = Run {
        plan,
        knowledge,
        progress,
        item_count: split.training().item_count(),
        device: OnceLock::new(),
        content: OnceLock::new(),
    };
    if plan.device == DeviceChoice::Gpu {
        run.device()?;
    }
    if split.training().like_counts().iter().all(|&likes| likes == 0) {
        return Err(Error::NoLikes);
    }
    (plan.model.train)(&run, split)
}

impl Run<'_> {
    pub fn settings<S: Checked>(&self) -> Result<S, Error> {
        let settings = settings::read(&self.plan.overrides)
            .map_err(|reason| Error::Setting { model: self.plan.model, reason })?;
        (self.progress)(Progress::Settings(
            toml::to_string(&settings).expect("settings serialise"),
        ));
        Ok(settings)
    }

    /// Looking for a GPU takes a moment, so a model that needs none never does.
    pub fn device(&self) -> Result<Device, Error> {
        if self.device.get().is_none() {
            let choice = match self.plan.device {
                // No GPU has yet been timed ahead of its fused step on the CPU.
                DeviceChoice::Auto if self.plan.model == Model::RIPPLENET => DeviceChoice::Cpu,
                choice => choice,
            };
            _ = self.device.set(choice.open()?);
        }
        Ok(self.device.wait().clone())
    }

    pub fn rng(&self) -> SmallRng {
        SmallRng::seed_from_u64(self.plan.seed)
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.knowledge.graph
    }

    pub fn baseline(&self, feedback: &Feedback) -> Baseline {
        let Knowledge { graph, relations, summaries, .. } = self.knowledge;
        let content = || Arc::new(Content::of(graph, self.item_count, relations, summaries));
        Baseline::new(self.content.get_or_init(content).clone(), &feedback.like_counts())
    }

    pub fn require(&self, present: bool, what: &'static str) -> Result<(), Error> {
        present.then_some(()).ok_or(Error::Lacks { model: self.plan.model, what })
    }

    pub fn require_graph(&self) -> Result<(), Error> {
        self.require(self.graph().facts().next().is_some(), "a graph")
    }

    pub fn require_stars(&self, feedback: &Feedback) -> Result<(), Error> {
        self.require(feedback.is_graded(), "ratings in stars that differ")
    }

    /// The same run, for a part whose epochs are not worth reporting.
    pub fn quiet(&self) -> Run<'_> {
        Run {
            progress: &|_| {},
            device: self.device.clone(),
            content: self.content.clone(),
            ..*self
        }
    }

    /// Measures `model`, and then lets `close` make the final one from all of the feedback.
    pub fn conclude<M: Scorer + 'static>(
        &self,
        split: Split,
        model: M,
        close: impl FnOnce(M, &Feedback) -> Result<M, Error>,
    ) -> Result<Trained, Error> {
        let ranking = match self.plan.measure_ranking {
            true => split.compare(
                &model,
                &Popularity::of(split.training()),
                &self.baseline(split.training()),
            )?,
            false => None,
        };
        let assessment = Assessment { calibration: split.calibrate(&model)?, ranking };
        let model = match split.into_whole() {
            Some(whole) => close(model, &whole)?,
            None => model,
        };
        Ok(Trained { scorer: Box::new(model), assessment })
    }

    /// For a model that is worked out in one go.
    pub fn solve<M: Scorer + 'static>(
        &self,
        split: Split,
        solve: impl Fn(&Feedback) -> Result<M, Error>,
    ) -> Result<Trained, Error> {
        let first = solve(split.training())?;
        self.conclude(split, first, |first, whole| {
            drop(first);
            solve(whole)
        })
    }
}
