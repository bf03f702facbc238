//! Softmax cross-entropy over a catalogue, with several right answers to a row.

use std::sync::Mutex;

use burn::tensor::{Tensor, activation::log_softmax};
use rayon::prelude::*;

use super::{
    Matrix, Sparse, add_scaled,
    host_operation::{self, Kernel},
    log_sum_exp,
};
use crate::device::is_cpu;

/// Added to a logit, this takes it out of the softmax.
const BARRED: f32 = -1e4;

#[derive(Debug)]
pub struct Listwise {
    /// The weight of each right answer.
    pub targets: Sparse,
    /// For each row, the columns that cannot be answers.
    pub barred: Vec<Vec<u32>>,
    /// Added to each column's logits.
    pub offsets: Vec<f32>,
}

impl Listwise {
    /// `-Σ target·log softmax(logits)`
    pub fn loss(self, logits: Tensor<2>) -> Tensor<1> {
        match is_cpu(&logits.device()) {
            true => host_operation::apply(Fused { task: self, gradient: Mutex::default() }, logits)
                .reshape([1]),
            false => self.loss_by_tensor_code(logits),
        }
    }

    pub(super) fn loss_by_tensor_code(self, logits: Tensor<2>) -> Tensor<1> {
        let ([height, width], device) = (logits.dims(), logits.device());
        let (mut offsets, mut targets) =
            (Matrix::zeros(height, width), Matrix::zeros(height, width));
        for row in 0..height {
            self.add_offsets(row, offsets.row_mut(row));
            self.targets.add_rows(&[(row as u32, 1.0)], targets.row_mut(row));
        }
        -(log_softmax(logits + offsets.into_tensor(&device), 1) * targets.into_tensor(&device))
            .sum()
    }

    fn add_offsets(&self, row: usize, logits: &mut [f32]) {
        add_scaled(logits, 1.0, &self.offsets);
        self.barred[row].iter().for_each(|&column| logits[column as usize] += BARRED);
    }
}

/// Finds the loss and its gradient in one pass over each row.
#[derive(Debug)]
struct Fused {
    task: Listwise,
    gradient: Mutex<Matrix>,
}

impl Kernel for Fused {
    fn forward(&self, logits: &[f32], width: usize) -> Matrix {
        let mut gradient = Matrix { height: logits.len() / width, width, values: logits.to_vec() };
        let row_loss = |(row, cells): (usize, &mut [f32])| {
            let targets = self.task.targets.row(row);
            self.task.add_offsets(row, cells);
            let total: f32 = targets.iter().map(|&(_, weight)| weight).sum();
            let earned: f32 =
                targets.iter().map(|&(column, weight)| weight * cells[column as usize]).sum();
            let loss = total * log_sum_exp(cells) - earned;
            cells.iter_mut().for_each(|chance| *chance *= total);
            targets.iter().for_each(|&(column, weight)| cells[column as usize] -= weight);
            loss
        };
        // Summed in order, so that a seed gives one result however the threads share the rows.
        let losses: Vec<f32> =
            gradient.values.par_chunks_mut(width).enumerate().map(row_loss).collect();
        *self.gradient.lock().expect("no holder panics") = gradient;
        Matrix { height: 1, width: 1, values: vec![losses.iter().sum()] }
    }

    fn backward(&self, scale: &[f32], _: usize) -> Matrix {
        let mut gradient = std::mem::take(&mut *self.gradient.lock().expect("no holder panics"));
        gradient.values.iter_mut().for_each(|cell| *cell *= scale[0]);
        gradient
    }
}
