//! Arithmetic that several models share.

mod adam;
mod buffer;
mod host_operation;
mod lanes;
mod layer;
mod listwise;
mod matrix;
mod sparse;

pub use reelgraph_recommend::Sparse;

pub(crate) use self::buffer::launch;
pub use self::{
    adam::adam_w,
    buffer::Buffer,
    host_operation::with_values,
    lanes::{add_scaled, dot, exp_of_negative, in_lanes, ln, log_sum_exp, softmax_columns, total},
    layer::Layer,
    listwise::Listwise,
    matrix::{Matrix, Rows, multiply},
    sparse::Products,
};

#[cfg(test)]
mod tests;
