//! A dense matrix in main memory.

use burn::{
    module::Param,
    tensor::{Device, Tensor, TensorData},
};
use faer::{
    Accum, Mat, MatMut, MatRef, Par, Side,
    linalg::solvers::{DenseSolveCore, Solve},
};
use rand::Rng;
use reelgraph_recommend::ScoreError;
use serde::{Deserialize, Serialize};

/// A product with fewer multiplications than this is done before a second thread has woken.
const WORTH_THREADS: usize = 1 << 22;

/// Row after row.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Matrix {
    pub height: usize,
    pub width: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self { height, width, values: vec![0.0; height * width] }
    }

    pub fn from_fn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> f32) -> Self {
        let values = (0..height * width).map(|place| cell(place / width, place % width)).collect();
        Self { height, width, values }
    }

    /// Uniform, with this standard deviation.
    pub fn random(height: usize, width: usize, deviation: f32, rng: &mut impl Rng) -> Self {
        Self::from_fn(height, width, |_, _| rng.random_range(-1.0..1.0) * 3_f32.sqrt() * deviation)
    }

    /// Glorot and Bengio's start for a layer's weights.
    pub fn glorot(height: usize, width: usize, rng: &mut impl Rng) -> Self {
        Self::random(height, width, (2.0 / (height + width) as f32).sqrt(), rng)
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn into_rows(self) -> Vec<Vec<f32>> {
        (0..self.height).map(|row| self.row(row).to_vec()).collect()
    }

    pub fn centre_rows(&mut self) {
        for row in self.values.chunks_mut(self.width) {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            row.iter_mut().for_each(|value| *value -= mean);
        }
    }

    pub fn add_to_diagonal(&mut self, amount: f32) {
        self.values.iter_mut().step_by(self.width + 1).for_each(|cell| *cell += amount);
    }

    pub fn view(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(&self.values, self.height, self.width)
    }

    pub fn product(left: MatRef<f32>, right: MatRef<f32>) -> Self {
        let mut product = Self::zeros(left.nrows(), right.ncols());
        multiply(&mut product.values, false, left, right);
        product
    }

    /// The matrix must be symmetric and positive definite, here and in `solve`.
    pub fn inverse(self) -> Result<Self, ScoreError> {
        let factors = self.view().transpose().llt(Side::Lower).map_err(|_| ScoreError)?;
        drop(self);
        Ok(Self::transposed(&factors.inverse()))
    }

    /// Row `i` of the result is the `x` for which `self·x` is row `i` of `sides`.
    pub fn solve(&self, sides: &Self) -> Result<Self, ScoreError> {
        let factors = self.view().transpose().llt(Side::Lower).map_err(|_| ScoreError)?;
        Ok(Self::transposed(&factors.solve(sides.view().transpose())))
    }

    fn transposed(columns: &Mat<f32>) -> Self {
        let values =
            (0..columns.ncols()).flat_map(|column| columns.col_as_slice(column)).copied().collect();
        Self { height: columns.ncols(), width: columns.nrows(), values }
    }

    pub fn into_tensor(self, device: &Device) -> Tensor<2> {
        Tensor::from_data(TensorData::new(self.values, [self.height, self.width]), device)
    }

    pub fn into_weights(self, device: &Device) -> Param<Tensor<2>> {
        Param::from_tensor(self.into_tensor(device))
    }
}

impl From<Tensor<2>> for Matrix {
    fn from(tensor: Tensor<2>) -> Self {
        let [height, width] = tensor.dims();
        Self { height, width, values: tensor.into_data().try_into_vec().expect("tensors hold f32") }
    }
}

impl std::ops::Index<(usize, usize)> for Matrix {
    type Output = f32;

    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.row(row)[column]
    }
}

impl std::ops::IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f32 {
        &mut self.row_mut(row)[column]
    }
}

pub trait Rows {
    /// These values as a matrix, row after row.
    fn rows(&self, width: usize) -> MatRef<'_, f32>;
}

impl Rows for [f32] {
    #[inline]
    fn rows(&self, width: usize) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(self, self.len() / width, width)
    }
}

/// Writes the product row after row, or with `adding` adds it to what is there.
#[inline]
pub fn multiply(product: &mut [f32], adding: bool, left: MatRef<f32>, right: MatRef<f32>) {
    let threads =
        if product.len() * left.ncols() >= WORTH_THREADS { Par::rayon(0) } else { Par::Seq };
    let cells = MatMut::from_row_major_slice_mut(product, left.nrows(), right.ncols());
    faer::linalg::matmul::matmul(
        cells,
        if adding { Accum::Add } else { Accum::Replace },
        left,
        right,
        1.0,
        threads,
    );
}
