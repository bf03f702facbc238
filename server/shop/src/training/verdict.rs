//! Whether a run has earned its place.

use reelgraph_api::{Run, RunFigures};
use reelgraph_recommend::Lead;

/// A run has regressed if it falls under this share of what was expected, by more than chance.
const CLEARLY_WORSE: f64 = 0.8;

/// Says why a run may not replace the built-in rule, if it may not.
pub fn unproven(lead: Option<Lead>) -> Option<&'static str> {
    match lead.filter(|lead| lead.users >= Lead::LEAST_USERS) {
        None => Some("too few shoppers have chosen more than one film to test it on"),
        Some(lead) if lead.is_shown() => None,
        Some(_) => {
            Some("it guessed what shoppers chose next no better than the built-in rule does")
        }
    }
}

/// Says how a run falls short of the serving run of its model, if it clearly does.
///
/// The serving model has been trained on what the new run holds out, so the two cannot be judged
/// on the same data. Their leads over popularity are compared instead. Once the data has grown or
/// shrunk by a quarter that lead may fairly differ, and only popularity itself is the bar.
pub fn regression(run: &Run, serving: &Run) -> Option<String> {
    let (new, old): (RunFigures, RunFigures) = (run.figures?, serving.figures?);
    let alike = (0.75..=1.25).contains(&(run.data.ratings as f64 / serving.data.ratings as f64));
    let lead = (old.ndcg - 2.0 * old.ndcg_standard_error) / old.popularity_ndcg.max(0.01);
    let expected = new.popularity_ndcg * if alike { lead } else { lead.min(1.0) };
    (new.shoppers >= 20 && new.ndcg + 2.0 * new.ndcg_standard_error < CLEARLY_WORSE * expected)
        .then(|| {
            format!(
                "its NDCG@10 is {:.3}, where run {} leads one to expect {expected:.3}",
                new.ndcg, serving.number
            )
        })
}
