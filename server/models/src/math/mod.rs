//! Arithmetic that several models share.

mod host_operation;
mod lanes;
mod layer;
mod listwise;
mod matrix;
mod sparse;

pub use self::{
    lanes::{add_scaled, dot, in_lanes, log_sum_exp},
    layer::Layer,
    listwise::Listwise,
    matrix::Matrix,
    sparse::Sparse,
};

#[cfg(test)]
mod tests;
