//! The kernels around the attention: products of small matrices, and the L2 term.

use burn_cubecl::cubecl::{self, prelude::*};

use crate::math::{Buffer, launch};

/// Matrices of one shape that lie one after another in a buffer.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    buffer: &'a Buffer,
    start: usize,
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'a> Stack<'a> {
    pub fn new(buffer: &'a Buffer, first_row: usize, shape: [usize; 2]) -> Self {
        Self { buffer, start: first_row * shape[1], shape, strides: [shape[1], 1] }
    }

    pub fn transposed(self) -> Self {
        let swapped = |[rows, columns]: [usize; 2]| [columns, rows];
        Self { shape: swapped(self.shape), strides: swapped(self.strides), ..self }
    }

    /// Sets the first `count` matrices to the products of those of `left` and `right`.
    pub fn set_to_products(self, count: usize, left: Stack, right: Stack) {
        let [rows, columns] = self.shape;
        let view = |Stack { buffer, start, shape, strides }: Stack| {
            ViewLaunch::new(buffer.argument(), start, shape[0], shape[1], strides[0], strides[1])
        };
        launch!(products, self.buffer, count * rows * columns; view(left), view(right), view(self), count);
    }
}

#[derive(CubeLaunch, CubeType)]
struct View {
    values: Box<[f32]>,
    start: usize,
    rows: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
}

#[cube]
impl View {
    fn place(&self, matrix: usize, row: usize, column: usize) -> usize {
        let start = self.start + matrix * self.rows * self.columns;
        start + row * self.row_stride + column * self.column_stride
    }
}

/// One shader for all four of a step's products, where burn would compile several larger ones.
#[cube(launch)]
fn products(left: &View, right: &View, product: &mut View, count: usize) {
    let (line, column) = (ABSOLUTE_POS / product.columns, ABSOLUTE_POS % product.columns);
    let (matrix, row) = (line / product.rows, line % product.rows);
    if matrix < count {
        let mut sum = 0.0f32;
        for step in 0..left.columns {
            sum += left.values[left.place(matrix, row, step)]
                * right.values[right.place(matrix, step, column)];
        }
        let place = product.place(matrix, row, column);
        product.values[place] = sum;
    }
}

/// Adds each row's L2 term to its gradient, and to a term of the loss from `first_term` on.
#[cube(launch)]
pub fn penalise(
    rows: &[f32],
    gradients: &mut [f32],
    losses: &mut [f32],
    first_term: usize,
    height: usize,
    width: usize,
    weight: f32,
) {
    let row = ABSOLUTE_POS;
    if row < height {
        let mut squares = 0.0f32;
        for place in row * width..(row + 1) * width {
            squares += rows[place] * rows[place];
            gradients[place] += 2.0 * weight * rows[place];
        }
        losses[first_term + row] += weight * squares;
    }
}
