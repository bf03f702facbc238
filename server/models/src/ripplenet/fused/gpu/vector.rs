//! Vectors that one GPU thread keeps in its registers.

use burn_cubecl::cubecl::{self, prelude::*};

/// A vector stays in registers only if the loops over it are unrolled. Longer ones would not fit.
pub const UNROLLED: usize = 32;

#[cube]
pub fn zeros(#[comptime] dimension: usize) -> Array<f32> {
    let mut vector = Array::new(dimension);
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        vector[place] = 0.0f32;
    }
    vector
}

#[cube]
pub fn load(rows: &[f32], row: usize, #[comptime] dimension: usize) -> Array<f32> {
    let mut vector = Array::new(dimension);
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        vector[place] = rows[row * dimension + place];
    }
    vector
}

#[cube]
pub fn store(rows: &mut [f32], row: usize, vector: &Array<f32>, #[comptime] dimension: usize) {
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        rows[row * dimension + place] = vector[place];
    }
}

#[cube]
pub fn dot(left: &Array<f32>, right: &Array<f32>, #[comptime] dimension: usize) -> f32 {
    let mut sum = 0.0f32;
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        sum += left[place] * right[place];
    }
    sum
}

#[cube]
pub fn scale(vector: &mut Array<f32>, factor: f32, #[comptime] dimension: usize) {
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        vector[place] *= factor;
    }
}

#[cube]
pub fn add(sum: &mut Array<f32>, factor: f32, vector: &Array<f32>, #[comptime] dimension: usize) {
    #[unroll(dimension <= UNROLLED)]
    for place in 0..dimension {
        sum[place] += factor * vector[place];
    }
}
