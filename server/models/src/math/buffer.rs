//! A matrix on a GPU, as our own kernels read and write it.

use burn::{
    backend::{TensorMetadata, Wgpu},
    tensor::{DType, Tensor},
};
use burn_cubecl::{
    cubecl::{self, client::Client, prelude::*},
    kernel::into_contiguous,
    ops::numeric,
    tensor::CubeTensor,
};

const THREADS_PER_GROUP: u32 = 64;
/// The most rows that one thread adds in the first round of [`Buffer::add_up`].
const PIECE: usize = 64;

/// Runs a kernel on the device of a buffer, with at least so many threads.
macro_rules! launch {
    ($($kernel:ident)::+, $beside:expr, $threads:expr; $($argument:expr),+ $(,)?) => {{
        let (client, count, size) = $beside.grid($threads);
        $($kernel)::+::launch(client, count, size, $($argument),+)
    }};
}
pub(crate) use launch;

/// Its values lie row after row. A clone shares them.
#[derive(Clone)]
pub struct Buffer(CubeTensor);

impl Buffer {
    pub fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        let tensor = tensor.without_autodiff().try_into_primitive::<Wgpu>();
        Self(into_contiguous(tensor.expect("it is on a GPU")))
    }

    pub fn into_tensor<const D: usize>(self) -> Tensor<D> {
        Tensor::from_primitive::<Wgpu>(self.0)
    }

    /// Room on the same device, which holds anything until a kernel fills it.
    pub fn room<const D: usize>(&self, shape: [usize; D]) -> Self {
        let (client, device) = (self.0.client.clone(), self.0.device.clone());
        Self(numeric::empty_device_contiguous_dtype(client, device, shape.into(), DType::F32))
    }

    /// Copies 32-bit values to the same device.
    pub fn upload<E: CubeElement>(&self, values: &[E]) -> Self {
        let (client, device) = (self.0.client.clone(), self.0.device.clone());
        let handle = client.create_from_slice(E::as_bytes(values));
        Self(CubeTensor::new_contiguous(client, device, [values.len()].into(), handle, DType::U32))
    }

    pub fn argument(&self) -> BufferArg {
        self.0.clone().into_buffer_arg()
    }

    /// Whether its device lets a kernel have so many buffers, of so many values.
    pub fn allows(&self, buffers: u32, values: usize) -> bool {
        let limits = self.0.client.properties();
        buffers <= limits.hardware.max_bindings
            && (values * size_of::<f32>()) as u64 <= limits.memory.max_page_size
    }

    pub fn grid(&self, threads: usize) -> (&Client, CubeCount, CubeDim) {
        let (client, size) = (&self.0.client, CubeDim::new_1d(THREADS_PER_GROUP));
        (client, cubecl::calculate_cube_count_elemwise(client, threads, size), size)
    }

    /// `height` rows, each the sum of the rows whose target it is. Unlike burn's scatter it needs no
    /// float atomics, which many GPUs lack, and adds in a fixed order, so that a seed gives one model.
    pub fn add_up(&self, targets: &[i32], height: usize) -> Self {
        let mut starts = vec![0; height + 1];
        targets.iter().for_each(|&target| starts[target as usize + 1] += 1);
        // A popular row would keep one thread busy long after the rest, so it is added in pieces.
        let (mut piece_starts, mut first_pieces) = (Vec::new(), Vec::with_capacity(height + 1));
        for target in 0..height {
            starts[target + 1] += starts[target];
            first_pieces.push(piece_starts.len() as u32);
            piece_starts.extend((starts[target]..starts[target + 1]).step_by(PIECE));
        }
        let pieces = piece_starts.len() as u32;
        first_pieces.push(pieces);
        piece_starts.push(targets.len() as u32);
        let mut order = vec![0; targets.len()];
        for (row, &target) in (0..).zip(targets) {
            order[starts[target as usize] as usize] = row;
            starts[target as usize] += 1;
        }
        self.add_runs(piece_starts, order).add_runs(first_pieces, 0..pieces)
    }

    fn add_runs(&self, mut starts: Vec<u32>, order: impl IntoIterator<Item = u32>) -> Self {
        let (runs, width) = (starts.len() - 1, self.0.shape()[1]);
        starts.extend(order);
        let (plan, sums) = (self.upload(&starts), self.room([runs, width]));
        launch!(add_runs, self, runs * width; self.argument(), plan.argument(), sums.argument(), runs, width);
        sums
    }
}

/// `plan` has where each run starts and the last ends, and then the runs' rows.
#[cube(launch)]
fn add_runs(rows: &[f32], plan: &[u32], sums: &mut [f32], runs: usize, width: usize) {
    let (run, column) = (ABSOLUTE_POS / width, ABSOLUTE_POS % width);
    if run < runs {
        let mut sum = 0.0f32;
        for place in plan[run] as usize..plan[run + 1] as usize {
            sum += rows[plan[runs + 1 + place] as usize * width + column];
        }
        sums[ABSOLUTE_POS] = sum;
    }
}

#[cfg(test)]
#[test]
fn rows_add_up_by_target_however_unevenly_they_are_spread() {
    use burn::tensor::{Device, DeviceKind};

    use super::Matrix;

    let targets: Vec<i32> =
        (0..500).map(|row| [3, 3, 0, 3, row % 7 + 5][row as usize % 5]).collect();
    let (mut rows, mut expected) = (Matrix::zeros(500, 3), Matrix::zeros(14, 3));
    for (row, &target) in targets.iter().enumerate() {
        rows.row_mut(row).copy_from_slice(&[1.0, row as f32, -2.0]);
        super::add_scaled(expected.row_mut(target as usize), 1.0, rows.row(row));
    }
    let rows = Buffer::of(rows.into_tensor(&Device::wgpu(DeviceKind::DefaultDevice)));
    assert_eq!(Matrix::from(rows.add_up(&targets, 14).into_tensor()).values, expected.values);
}
