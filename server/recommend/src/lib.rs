//! What every recommender shares: the graph, feedback, validation, ranking and evaluation.
//! This crate does no I/O and knows no tensor library.

mod baseline;
mod calibration;
mod connections;
mod content;
mod feedback;
mod graph;
mod holdout;
mod metrics;
mod paths;
mod protocol;
mod ranking;
mod relations;
mod ripple_set;
mod scorer;
mod sparse;
mod taste;
mod validation;
mod words;

pub use baseline::Baseline;
pub use calibration::Calibration;
pub use connections::{Connection, Connections};
pub use content::Content;
pub use feedback::{Feedback, Interaction, LIKE_STARS, Scale};
pub use graph::{Edge, Graph, Item, Node, Triple};
pub use holdout::SetAside;
pub use metrics::{Lead, mean_and_deviation};
pub use paths::shortest_path;
pub use protocol::{Protocol, Task, TaskError};
pub use ranking::{Ranked, best, best_unseen, every_list};
pub use relations::{Following, Meaning};
pub use ripple_set::sample_ripple_set;
pub use scorer::{Basis, Cause, Request, ScoreError, Scorer};
pub use sparse::Sparse;
pub use taste::{Taste, When};
pub use validation::{Comparison, Figures, Split};
pub use words::{Words, is_unspaced};
