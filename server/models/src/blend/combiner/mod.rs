//! A small network from an item's signals to its score: a weighted sum, plus one hidden layer.
//! Every weight slides with the length of the history.

mod fitting;
mod lesson;

use serde::{Deserialize, Serialize};

use super::signals::{SIGNALS, Signals};
use crate::math::{Matrix, add_scaled, in_lanes, multiply};

const HIDDEN: usize = 16;
/// Few enough for their units to stay in the nearest cache.
const ITEMS_AT_ONCE: usize = 384;
/// The signals, the signals again times the history's shortness, and three values of its length.
const INPUTS: usize = 2 * SIGNALS + 3;

#[derive(Serialize, Deserialize)]
pub struct Combiner {
    /// Inputs by units. The last unit is the weighted sum.
    first: Matrix,
    /// The weight of each hidden unit.
    second: Vec<f32>,
}

/// The history's shortness, from 1 down to 0, and the inputs that depend on its length alone.
fn length_inputs(signals: &Signals) -> (f32, [f32; 3]) {
    let length = signals.history_length as f32;
    let shortness = 1.0 / (1.0 + (length / 12.0).powi(2));
    (shortness, [1.0, shortness, length.ln_1p() - 4.0])
}

impl Combiner {
    /// The weights of the signals for this history, and each unit's bias.
    fn weights(&self, signals: &Signals) -> (Matrix, Vec<f32>) {
        let (shortness, lengths) = length_inputs(signals);
        let at = |signal, unit| {
            self.first[(signal, unit)] + shortness * self.first[(SIGNALS + signal, unit)]
        };
        let bias = |unit| {
            (2 * SIGNALS..).zip(lengths).map(|(row, input)| input * self.first[(row, unit)]).sum()
        };
        (
            Matrix::from_fn(HIDDEN + 1, SIGNALS, |unit, signal| at(signal, unit)),
            (0..=HIDDEN).map(bias).collect(),
        )
    }

    pub fn scores(&self, signals: &Signals) -> Vec<f32> {
        let (weights, biases) = self.weights(signals);
        let (mut scores, mut units) =
            (signals.offsets.clone(), vec![0.0; (HIDDEN + 1) * ITEMS_AT_ONCE]);
        for (number, scores) in scores.chunks_mut(ITEMS_AT_ONCE).enumerate() {
            let values = signals.values.view().subcols(number * ITEMS_AT_ONCE, scores.len());
            let units = &mut units[..(HIDDEN + 1) * scores.len()];
            multiply(units, false, weights.view(), values);
            let (hidden, sum) = units.split_at_mut(HIDDEN * scores.len());
            add_scaled(scores, 1.0, sum);
            for (unit, values) in hidden.chunks_mut(scores.len()).enumerate() {
                let bias = biases[unit];
                in_lanes(values, |value| (value + bias).max(0.0));
                add_scaled(scores, self.second[unit], values);
            }
        }
        scores
    }

    /// How fast an item's score grows with each of its signals.
    pub fn slopes(&self, signals: &Signals, item: usize) -> [f32; SIGNALS] {
        let (weights, biases) = self.weights(signals);
        let mut slopes = std::array::from_fn(|signal| weights[(HIDDEN, signal)]);
        for (unit, &weight) in self.second.iter().enumerate() {
            let input: f32 = (0..SIGNALS)
                .map(|signal| weights[(unit, signal)] * signals.values[(signal, item)])
                .sum();
            add_scaled(
                &mut slopes,
                weight * f32::from(input + biases[unit] > 0.0),
                weights.row(unit),
            );
        }
        slopes
    }
}
