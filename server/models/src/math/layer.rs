//! A dense layer.

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor},
};
use rand::Rng;

use super::Matrix;

/// Unlike burn's own, it starts from the run's generator, so runs side by side stay repeatable.
#[derive(Module, Debug)]
pub struct Layer {
    pub weights: Param<Tensor<2>>,
    pub bias: Param<Tensor<2>>,
}

impl Layer {
    pub fn new(inputs: usize, outputs: usize, rng: &mut impl Rng, device: &Device) -> Self {
        Self {
            weights: Matrix::glorot(inputs, outputs, rng).into_weights(device),
            bias: Matrix::zeros(1, outputs).into_weights(device),
        }
    }

    pub fn forward(&self, inputs: Tensor<2>) -> Tensor<2> {
        inputs.matmul(self.weights.val()) + self.bias.val()
    }
}
