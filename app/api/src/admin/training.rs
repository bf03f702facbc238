//! Training runs, and which of them serve.

crate::wire! {
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Device {
        /// A GPU if there is one, unless the model is faster on the CPU.
        #[default]
        Auto,
        Cpu,
        Gpu,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct TrainingOrder {
        /// Null trains the models that serve.
        pub model: Option<String>,
        pub device: Device,
        pub seed: u32,
        /// `key=value`, each in place of one of the model's defaults.
        pub settings: Vec<String>,
        /// Keep the result to compare, and do not publish it.
        pub hold: bool,
        /// Publish it even if it is not shown to be better than what serves.
        pub force: bool,
    }

    pub struct Run {
        pub number: u64,
        pub model: String,
        pub state: RunState,
        /// Why it failed or was held back, or else what it found.
        pub note: Option<String>,
        pub by: String,
        /// Unix seconds.
        pub started_at: i64,
        pub seconds: u64,
        pub device: Option<String>,
        pub seed: u32,
        /// Every setting, as TOML.
        pub settings: String,
        /// Those of them that were not the defaults.
        pub overrides: Vec<String>,
        pub data: TrainingData,
        pub curve: Vec<Epoch>,
        pub figures: Option<RunFigures>,
        /// Its weights and lists are still stored, so it can be published.
        pub kept: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum RunState {
        Running,
        Trained,
        /// Trained, but clearly worse than the run that it would replace.
        Regressed,
        /// Trained, but not shown to be better than the built-in rule.
        Unproven,
        Failed,
        Cancelled,
    }

    #[derive(Default)]
    pub struct TrainingData {
        pub hash: String,
        pub shoppers: usize,
        pub films: usize,
        pub ratings: usize,
        pub edges: usize,
    }

    pub struct Epoch {
        pub loss: f32,
        pub validation: Option<f64>,
    }

    /// Lists of ten, judged against likes that were held out.
    #[derive(Copy)]
    pub struct RunFigures {
        pub shoppers: usize,
        pub ndcg: f64,
        pub ndcg_standard_error: f64,
        pub recall: f64,
        pub popularity_ndcg: f64,
        /// That of the built-in rule, which needs no training.
        pub baseline_ndcg: Option<f64>,
        /// What the run then serving had scored, on its own validation data.
        pub serving_ndcg: Option<f64>,
    }

    /// The numbers of the runs that serve.
    #[derive(Copy, Default, Eq)]
    pub struct Lineup {
        /// With none, the built-in rule fills the list.
        pub for_you: Option<u64>,
        pub ripples: Option<u64>,
        /// Scores whomever `for_you` cannot.
        pub fallback: Option<u64>,
        /// Tells "Similar films" which films the same shoppers choose.
        pub similar: Option<u64>,
    }

    #[derive(Copy)]
    pub struct Schedule {
        /// From 1 to 720, or null for never.
        pub every_hours: Option<u16>,
    }

    pub struct Activity {
        pub job: String,
        pub step: String,
        pub done: usize,
        pub total: usize,
    }

    pub struct Training {
        pub models: Vec<String>,
        pub lineup: Lineup,
        /// What a rollback would restore.
        pub previous: Option<Lineup>,
        pub schedule: Schedule,
        /// The job that is running.
        pub activity: Option<Activity>,
        /// What the last job said as it ended.
        pub outcome: Option<String>,
        /// The latest 50, the newest first.
        pub runs: Vec<Run>,
    }
}

impl Lineup {
    pub fn runs(self) -> impl Iterator<Item = u64> {
        [self.for_you, self.ripples, self.fallback, self.similar].into_iter().flatten()
    }
}
