//! Lets plain Rust stand in burn's graph on the CPU backend, with its own backward pass.
//! Each use has a twin in plain tensor code, which runs on a GPU and which tests compare it with.

use std::{fmt::Debug, sync::Arc};

use burn::{
    backend::{
        Autodiff, Backend, Dispatch, Flex, TensorMetadata,
        autodiff::{
            checkpoint::{base::Checkpointer, strategy::CheckpointStrategy},
            grads::Gradients,
            ops::{Backward, Ops, OpsKind, unary},
        },
        backend_extension,
        flex::FlexTensor,
        tensor::FloatTensor,
    },
    tensor::{Tensor, TensorData},
};

use super::Matrix;

/// A function from one matrix to another.
pub trait Kernel: Debug + Send + Sync + 'static {
    fn forward(&self, input: &[f32], width: usize) -> Matrix;
    /// The gradient of the input, from that of the output.
    fn backward(&self, gradient: &[f32], width: usize) -> Matrix;
}

pub fn apply(kernel: impl Kernel, input: Tensor<2>) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Host>::run(input.into_dispatch(), Arc::new(kernel)))
}

#[backend_extension(Flex, Autodiff)]
trait Host: Backend {
    fn run(input: FloatTensor<Self>, kernel: Arc<dyn Kernel>) -> FloatTensor<Self>;
}

fn through(input: &FlexTensor, pass: impl FnOnce(&[f32], usize) -> Matrix) -> FlexTensor {
    let input = input.to_contiguous();
    let output = pass(input.as_slice().expect("the tensor is contiguous"), input.shape()[1]);
    FlexTensor::from_data(TensorData::new(output.values, [output.height, output.width]))
}

impl Host for Flex {
    fn run(input: FlexTensor, kernel: Arc<dyn Kernel>) -> FlexTensor {
        through(&input, |input, width| kernel.forward(input, width))
    }
}

#[derive(Debug)]
struct Reverse;

impl Backward<Flex, 1> for Reverse {
    type State = Arc<dyn Kernel>;

    fn backward(self, ops: Ops<Self::State, 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
        unary::<Flex, _>(ops.parents, ops.node, gradients, |gradient| {
            through(&gradient, |gradient, width| ops.state.backward(gradient, width))
        });
    }
}

impl<C: CheckpointStrategy> Host for Autodiff<Flex, C> {
    fn run(input: FloatTensor<Self>, kernel: Arc<dyn Kernel>) -> FloatTensor<Self> {
        let (input, node) = input.into_parts();
        let output = Flex::run(input, kernel.clone());
        match Reverse.prepare::<C>([node]).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(kernel, output),
            OpsKind::UnTracked(step) => step.finish(output),
        }
    }
}

/// Lends the values of tensors that are on the CPU, with no copy.
pub fn with_values<const N: usize, T>(
    tensors: [Tensor<2>; N],
    read: impl FnOnce([&[f32]; N]) -> T,
) -> T {
    let primitive = |tensor: Tensor<2>| {
        tensor.without_autodiff().try_into_primitive::<Flex>().expect("it is on the CPU")
    };
    let tensors = tensors.map(|tensor| primitive(tensor).to_contiguous());
    read(tensors.each_ref().map(|tensor| tensor.as_slice().expect("the tensor is contiguous")))
}
