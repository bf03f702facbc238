//! A sparse matrix's products.

use std::sync::Arc;

use burn::tensor::{IndexingUpdateOp, Tensor};
use rayon::prelude::*;
use reelgraph_recommend::Sparse;

use super::{
    Matrix, add_scaled,
    host_operation::{self, Kernel},
};
use crate::device::{self, column, indices, is_cpu};

pub trait Products {
    /// `self·right`, dense.
    fn times_sparse(&self, right: &Self) -> Matrix;
    /// `self·table`, where `table` has rows of `width`.
    fn times(&self, table: &[f32], width: usize) -> Matrix;
    /// `self·table`, with gradients for the table.
    fn times_tensor(self: &Arc<Self>, table: Tensor<2>) -> Tensor<2>;
    fn times_by_tensor_code(&self, table: Tensor<2>) -> Tensor<2>;
}

impl Products for Sparse {
    fn times_sparse(&self, right: &Self) -> Matrix {
        let mut product = Matrix::zeros(self.height(), right.width());
        (product.values.par_chunks_mut(right.width().max(1)).enumerate())
            .for_each(|(row, sums)| right.add_rows(self.row(row), sums));
        product
    }

    fn times(&self, table: &[f32], width: usize) -> Matrix {
        let mut product = Matrix::zeros(self.height(), width);
        let rows = product.values.par_chunks_mut(width.max(1)).enumerate().with_min_len(64);
        rows.for_each(|(row, sum)| {
            for &(column, value) in self.row(row) {
                add_scaled(sum, value, &table[column as usize * width..][..width]);
            }
        });
        product
    }

    fn times_tensor(self: &Arc<Self>, table: Tensor<2>) -> Tensor<2> {
        match is_cpu(&table.device()) {
            true => host_operation::apply(self.clone(), table),
            false => self.times_by_tensor_code(table),
        }
    }

    fn times_by_tensor_code(&self, table: Tensor<2>) -> Tensor<2> {
        let ([_, width], device) = (table.dims(), table.device());
        // One cell of 0 spares the device an empty tensor.
        let (mut rows, mut columns, mut values) = (vec![0], vec![0], vec![0.0]);
        for (row, entries) in (0..).zip(self.rows()) {
            rows.extend(entries.iter().map(|_| row));
            columns.extend(entries.iter().map(|&(column, _)| column as i32));
            values.extend(entries.iter().map(|&(_, value)| value));
        }
        let count = rows.len();
        let terms = device::rows(table, columns) * column(values, &device);
        let places = indices(rows, &device).reshape([count, 1]).expand([count, width]);
        Tensor::zeros([self.height(), width], &device).scatter(
            0,
            places,
            terms,
            IndexingUpdateOp::Add,
        )
    }
}

impl Kernel for Arc<Sparse> {
    fn forward(&self, table: &[f32], width: usize) -> Matrix {
        self.times(table, width)
    }

    fn backward(&self, gradient: &[f32], width: usize) -> Matrix {
        let mut table = Matrix::zeros(self.width(), width);
        for (entries, gradient) in self.rows().zip(gradient.chunks(width)) {
            for &(column, value) in entries {
                add_scaled(table.row_mut(column as usize), value, gradient);
            }
        }
        table
    }
}
