//! The history as a first ripple, trained to rank.
//!
//! An item's vector is its own plus the weighted sum of its neighbours' in the graph. Each channel
//! sums the vectors of part of the history: likes and lower ratings. The visit under way has
//! channels of its own, also for the latest few and the latest few dozen of each. With the channels
//! side by side as `x`, the user's vector is `xW + relu(xH)O`, and an item's logit is its product
//! with that.

mod learning;
mod scoring;

use reelgraph_recommend::{Interaction, When};

pub use self::{learning::TasteLearner, scoring::TasteModel};

/// For each pair of channels, whose it is, and how many places back a rating is worth `1/e`.
const PAIRS: [(When, f32); 4] =
    [(When::Later, f32::INFINITY), (When::Now, f32::INFINITY), (When::Now, 2.0), (When::Now, 10.0)];
/// Inputs that depend on the history's length alone.
const LENGTH_INPUTS: usize = 6;

fn channel_count(looks_ahead: bool) -> usize {
    if looks_ahead { 2 * PAIRS.len() } else { 2 }
}

/// For each channel, places in `history` and their weights.
fn channels(history: &[Interaction], looks_ahead: bool, when: When) -> Vec<Vec<(usize, f32)>> {
    let mut channels = vec![Vec::new(); channel_count(looks_ahead)];
    for (pair, (_, fade)) in channels.chunks_mut(2).zip(PAIRS).filter(|(_, pair)| pair.0 == when) {
        let reach = history.len().min((5.0 * fade) as usize);
        let step = (-1.0 / fade).exp();
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * step)).take(reach);
        let length = weights.clone().map(|weight: f32| weight * weight).sum::<f32>().sqrt();
        for (place, weight) in (0..history.len()).rev().zip(weights) {
            pair[usize::from(!history[place].is_like())].push((place, weight / length));
        }
    }
    channels
}

fn length_inputs(length: usize, when: When) -> [f32; LENGTH_INPUTS] {
    let length = length.max(1) as f32;
    let mut inputs = [1.0, length.sqrt().recip(), length.ln() / 5.0, 0.0, 0.0, 0.0];
    if when == When::Now {
        inputs.reverse();
    }
    inputs
}
