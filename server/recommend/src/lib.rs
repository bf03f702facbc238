//! What every recommender shares: the graph, feedback, validation and ranking.
//! This crate does no I/O and knows no tensor library.

mod calibration;
mod feedback;
mod graph;
mod kinship;
mod metrics;
mod ranking;
mod ripple_set;
mod scorer;
mod validation;

pub use calibration::Calibration;
pub use feedback::{Feedback, Interaction, LIKE_STARS, Scale};
pub use graph::{Edge, Graph, Item, Node, Triple};
pub use kinship::{Connection, Connections, similar_items};
pub use ranking::{Ranked, best_unseen};
pub use ripple_set::sample_ripple_set;
pub use scorer::{Request, ScoreError, Scorer};
pub use validation::{SetAside, Split};
