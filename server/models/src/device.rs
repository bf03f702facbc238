//! Picks the hardware that burn runs on.

use burn::tensor::{Device, DeviceKind, DeviceType, Int, Tensor, TensorData};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeviceChoice {
    /// A GPU if there is one, unless the model is faster on the CPU.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl DeviceChoice {
    pub(crate) fn open(self) -> Result<Device, Error> {
        match self {
            Self::Auto => Ok(real_gpu().unwrap_or_else(Device::flex)),
            Self::Cpu => Ok(Device::flex()),
            Self::Gpu => real_gpu().ok_or(Error::NoGpu),
        }
    }
}

/// A software adapter runs wgpu too, but far slower than the CPU backend, so it does not count.
fn real_gpu() -> Option<Device> {
    let found = Device::enumerate(DeviceType::Wgpu).into_vec();
    [DeviceKind::DiscreteGpu(0), DeviceKind::IntegratedGpu(0), DeviceKind::VirtualGpu(0)]
        .map(Device::wgpu)
        .into_iter()
        .find(|device| found.contains(device))
}

pub(crate) fn is_cpu(device: &Device) -> bool {
    *device == Device::flex()
}

pub(crate) fn describe(device: &Device) -> String {
    device.identity().map_or_else(|| "the CPU".to_owned(), |identity| identity.name)
}

/// The given rows of a table.
///
/// On wgpu the backward pass of `select` runs one thread for each column, while that of `gather`
/// is parallel. On the CPU `select` is the faster, as it copies whole rows.
pub(crate) fn look_up(table: Tensor<2>, rows: Tensor<1, Int>) -> Tensor<2> {
    if is_cpu(&table.device()) {
        return table.select(0, rows);
    }
    let ([count], [_, width]) = (rows.dims(), table.dims());
    table.gather(0, rows.reshape([count, 1]).expand([count, width]))
}

pub(crate) fn indices(values: Vec<i32>, device: &Device) -> Tensor<1, Int> {
    let count = values.len();
    Tensor::from_data(TensorData::new(values, [count]), device)
}

pub(crate) fn rows(table: Tensor<2>, numbers: Vec<i32>) -> Tensor<2> {
    let numbers = indices(numbers, &table.device());
    look_up(table, numbers)
}

/// `[values, 1]`
pub(crate) fn column(values: Vec<f32>, device: &Device) -> Tensor<2> {
    let count = values.len();
    Tensor::from_data(TensorData::new(values, [count, 1]), device)
}
