//! The attention-gated recurrent encoder.
//!
//! Along a path of vectors `p_t`, `h_t = (1 - a_t) h_{t-1} + a_t σ(W[h_{t-1}, p_t] + b)`. The gate
//! `a_t = σ(M[f_t, b_t] + b')` looks both ways: `f_t` sums up the path so far, and `b_t` the rest.
//! The last states of a pair's paths are max-pooled, and a dense layer gives the logit.

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor, activation::sigmoid},
};
use rand::rngs::SmallRng;

use super::paths::{Path, STEPS};
use crate::{
    device::rows,
    math::{Layer, Matrix},
};

#[derive(Module, Debug)]
pub struct Encoder {
    entities: Param<Tensor<2>>,
    forward: Layer,
    backward: Layer,
    gate: Layer,
    candidate: Layer,
    output: Layer,
}

impl Encoder {
    pub fn new(entities: usize, dimension: usize, rng: &mut SmallRng, device: &Device) -> Self {
        let entities = Matrix::random(entities, dimension, 0.1, rng).into_weights(device);
        let mut layer = |inputs, outputs| Layer::new(inputs, outputs, rng, device);
        Self {
            entities,
            forward: layer(2 * dimension, dimension),
            backward: layer(2 * dimension, dimension),
            gate: layer(2 * dimension, 1),
            candidate: layer(2 * dimension, dimension),
            output: layer(dimension, 1),
        }
    }

    pub fn device(&self) -> Device {
        self.entities.device()
    }

    /// `[pairs, 1]`. Each pair has `per_pair` of `paths`, one after another.
    pub fn logits(&self, paths: &[Path], per_pair: usize) -> Tensor<2> {
        let entities =
            (0..STEPS).flat_map(|step| paths.iter().map(move |path| path[step])).collect();
        let steps = rows(self.entities.val(), entities).chunk(STEPS, 0);
        let cell = |layer: &Layer, left: &Tensor<2>, right: &Tensor<2>| {
            sigmoid(layer.forward(Tensor::cat(vec![left.clone(), right.clone()], 1)))
        };
        let start = steps[0].zeros_like();
        let summaries = |layer, steps: &mut dyn Iterator<Item = &Tensor<2>>| -> Vec<_> {
            let advance = |state: &mut Tensor<2>, step| {
                *state = cell(layer, state, step);
                Some(state.clone())
            };
            steps.scan(start.clone(), advance).collect()
        };
        let (so_far, the_rest) = (
            summaries(&self.forward, &mut steps.iter()),
            summaries(&self.backward, &mut steps.iter().rev()),
        );
        let mut state = start.clone();
        for ((step, so_far), the_rest) in steps.iter().zip(&so_far).zip(the_rest.iter().rev()) {
            state = state.clone()
                + (cell(&self.candidate, &state, step) - state)
                    * cell(&self.gate, so_far, the_rest);
        }
        let (pairs, dimension) = (paths.len() / per_pair, state.dims()[1]);
        self.output.forward(
            state.reshape([pairs, per_pair, dimension]).max_dim(1).reshape([pairs, dimension]),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logits_equal_the_formula_written_out() {
        let table = |values: &[f32]| {
            Matrix { height: values.len(), width: 1, values: values.to_vec() }
                .into_weights(&Device::flex())
        };
        let layer = |weights: &[f32]| Layer { weights: table(weights), bias: table(&[0.1]) };
        let (entities, cells) =
            ([0.5, -1.0, 2.0, 0.3], [[0.7, 1.0], [-0.4, 2.0], [1.5, -2.0], [0.9, 1.1]]);
        let [forward, backward, gate, candidate] = cells.map(|weights| layer(&weights));
        let encoder = Encoder {
            entities: table(&entities),
            forward,
            backward,
            gate,
            candidate,
            output: layer(&[3.0]),
        };

        let cell = |which: usize, left: f32, right: f32| {
            1.0 / (1.0 + (-(cells[which][0] * left + cells[which][1] * right + 0.1)).exp())
        };
        let encode = |path: Path| {
            let steps = path.map(|entity| entities[entity as usize]);
            (0..STEPS).fold(0.0, |state, at| {
                let so_far = steps[..=at].iter().fold(0.0, |state, &step| cell(0, state, step));
                let the_rest =
                    steps[at..].iter().rev().fold(0.0, |state, &step| cell(1, state, step));
                let gate = cell(2, so_far, the_rest);
                (1.0 - gate) * state + gate * cell(3, state, steps[at])
            })
        };
        let paths = [[0, 1, 2, 3], [0, 2, 1, 3]];
        let logit = Matrix::from(encoder.logits(&paths, 2)).values[0];
        assert!((logit - (3.0 * encode(paths[0]).max(encode(paths[1])) + 0.1)).abs() < 1e-5);
    }
}
