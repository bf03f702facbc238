//! A sparse matrix.

use serde::{Deserialize, Serialize};

/// Rows of (column, value).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sparse {
    width: usize,
    starts: Vec<usize>,
    cells: Vec<(u32, f32)>,
}

impl Sparse {
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], cells: Vec::new() }
    }

    pub fn from_rows<Row: IntoIterator<Item = (u32, f32)>>(
        width: usize,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let mut matrix = Self::new(width);
        rows.into_iter().for_each(|row| matrix.push(row));
        matrix
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = (u32, f32)>) {
        self.cells.extend(row);
        self.starts.push(self.cells.len());
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.cells[self.starts[row]..self.starts[row + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.height()).map(|row| self.row(row))
    }

    /// The row must be in the order of its columns.
    pub fn at(&self, row: usize, column: u32) -> f32 {
        let cells = self.row(row);
        cells.binary_search_by_key(&column, |cell| cell.0).map_or(0.0, |place| cells[place].1)
    }

    pub fn select_rows(&self, rows: &[u32]) -> Self {
        Self::from_rows(self.width, rows.iter().map(|&row| self.row(row as usize).iter().copied()))
    }

    pub fn with_unit_rows(mut self) -> Self {
        for &[start, end] in self.starts.array_windows() {
            let row = &mut self.cells[start..end];
            let length = row.iter().map(|cell| cell.1 * cell.1).sum::<f32>().sqrt().max(1e-9);
            row.iter_mut().for_each(|cell| cell.1 /= length);
        }
        self
    }

    /// Each of its rows is in the order of the columns.
    pub fn transposed(&self) -> Self {
        let mut starts = vec![0; self.width + 1];
        self.cells.iter().for_each(|&(column, _)| starts[column as usize + 1] += 1);
        (0..self.width).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, mut cells) = (starts.clone(), vec![(0, 0.0); self.cells.len()]);
        for (row, entries) in (0..).zip(self.rows()) {
            for &(column, value) in entries {
                cells[next[column as usize]] = (row, value);
                next[column as usize] += 1;
            }
        }
        Self { width: self.height(), starts, cells }
    }

    /// Adds `weights·self` to `sums`.
    pub fn add_rows(&self, weights: &[(u32, f32)], sums: &mut [f32]) {
        for &(row, weight) in weights {
            for &(column, value) in self.row(row as usize) {
                sums[column as usize] += weight * value;
            }
        }
    }
}
