//! What every recommender shares: the graph, feedback, validation, ranking and evaluation.
//! This crate does no I/O and knows no tensor library.

mod calibration;
mod feedback;
mod graph;
mod kinship;
mod metrics;
mod paths;
mod protocol;
mod ranking;
mod ripple_set;
mod scorer;
mod taste;
mod validation;

pub use calibration::Calibration;
pub use feedback::{Feedback, Interaction, LIKE_STARS, Scale};
pub use graph::{Edge, Graph, Item, Node, Triple};
pub use kinship::{Connection, Connections, similar_items};
pub use metrics::mean_and_deviation;
pub use paths::shortest_path;
pub use protocol::{Protocol, Task, TaskError};
pub use ranking::{Ranked, best, best_unseen, every_list};
pub use ripple_set::sample_ripple_set;
pub use scorer::{Basis, Cause, Request, ScoreError, Scorer};
pub use taste::Taste;
pub use validation::{Figures, SetAside, Split};
