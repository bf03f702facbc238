//! AdamW in one pass over each table, where burn's own makes a dozen.

use burn::{
    optim::{AdamWState, AdaptiveMomentumState, LearningRate, ModuleOptimizer, Optimizer},
    tensor::{Device, Tensor, TensorData},
};
use rayon::prelude::*;

use super::{Buffer, launch};
use crate::device;

const FIRST_BETA: f32 = 0.9;
const SECOND_BETA: f32 = 0.999;
const EPSILON: f32 = 1e-8;
const VALUES_PER_TASK: usize = 1 << 15;

pub fn adam_w(weight_decay: f32) -> ModuleOptimizer {
    OnePass { weight_decay }.into()
}

#[derive(Clone)]
struct OnePass {
    weight_decay: f32,
}

/// What is the same for every weight in a step: the share that is kept, the stride, and the second
/// moment's correction.
type Factors = (f32, f32, f32);

impl Optimizer for OnePass {
    type State<const D: usize> = AdamWState<D>;

    fn step<const D: usize>(
        &self,
        rate: LearningRate,
        weights: Tensor<D>,
        gradient: Tensor<D>,
        state: Option<AdamWState<D>>,
    ) -> (Tensor<D>, Option<AdamWState<D>>) {
        let (time, first, second) = match state {
            Some(AdamWState { momentum }) => {
                (momentum.time + 1, momentum.moment_1, momentum.moment_2)
            }
            None => (1, gradient.zeros_like(), gradient.zeros_like()),
        };
        let unbias = |beta: f32| 1.0 / (1.0 - beta.powi(time as i32));
        let rate = rate as f32;
        let factors =
            (1.0 - rate * self.weight_decay, rate * unbias(FIRST_BETA), unbias(SECOND_BETA));
        let pass = if device::is_cpu(&weights.device()) { on_cpu } else { on_gpu };
        let [weights, moment_1, moment_2] = pass([weights, first, second], gradient, factors);
        let momentum = AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None };
        (weights, Some(AdamWState { momentum }))
    }

    fn to_device<const D: usize>(state: AdamWState<D>, device: &Device) -> AdamWState<D> {
        AdamWState { momentum: state.momentum.to_device(device) }
    }
}

/// A weight and its two moments after a step. The CPU calls it as it is, and a GPU compiles it.
mod rule {
    use burn_cubecl::cubecl::{self, prelude::*};

    use super::{EPSILON, FIRST_BETA, SECOND_BETA};

    #[cube]
    #[inline(always)]
    pub fn stepped(
        weight: f32,
        first: f32,
        second: f32,
        slope: f32,
        factors: (f32, f32, f32),
    ) -> (f32, f32, f32) {
        let (kept, stride, unbias_second) = factors;
        let first = normal(FIRST_BETA * first + (1.0 - FIRST_BETA) * slope);
        let second = normal(SECOND_BETA * second + (1.0 - SECOND_BETA) * slope * slope);
        (
            kept * weight - stride * first / ((second * unbias_second).sqrt() + EPSILON),
            first,
            second,
        )
    }

    /// The moments of a row that is never used would decay into subnormal numbers, which are slow.
    #[cube]
    #[inline(always)]
    fn normal(value: f32) -> f32 {
        select(value.abs() < 1e-30, 0.0, value)
    }

    #[cube(launch)]
    pub fn step_each(
        weights: &[f32],
        gradient: &[f32],
        new_weights: &mut [f32],
        firsts: &mut [f32],
        seconds: &mut [f32],
        kept: f32,
        stride: f32,
        unbias_second: f32,
    ) {
        let (place, factors) = (ABSOLUTE_POS, (kept, stride, unbias_second));
        if place < weights.len() {
            let (weight, first, second) =
                stepped(weights[place], firsts[place], seconds[place], gradient[place], factors);
            new_weights[place] = weight;
            firsts[place] = first;
            seconds[place] = second;
        }
    }
}

fn on_cpu<const D: usize>(
    tensors: [Tensor<D>; 3],
    gradient: Tensor<D>,
    factors: Factors,
) -> [Tensor<D>; 3] {
    fn tasks(data: &mut TensorData) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        data.as_mut_slice().expect("tensors hold f32").par_chunks_mut(VALUES_PER_TASK)
    }
    let (mut tables, mut gradient) = (tensors.map(Tensor::into_data), gradient.into_data());
    let [weights, firsts, seconds] = tables.each_mut().map(tasks);
    (weights, firsts, seconds, tasks(&mut gradient)).into_par_iter().for_each(
        |(weights, firsts, seconds, gradient)| {
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for ((weight, &mut slope), (first, second)) in
                        weights.iter_mut().zip(gradient).zip(firsts.iter_mut().zip(seconds))
                    {
                        (*weight, *first, *second) =
                            rule::stepped(*weight, *first, *second, slope, factors);
                    }
                },
            )
        },
    );
    tables.map(|data| Tensor::from_data(data, &Device::flex()))
}

/// The moments change in place. The weights do not, as the best epoch's network may share them.
fn on_gpu<const D: usize>(
    tensors: [Tensor<D>; 3],
    gradient: Tensor<D>,
    (kept, stride, unbias_second): Factors,
) -> [Tensor<D>; 3] {
    let (shape, [old, first, second]) = (gradient.dims(), tensors.map(Buffer::of));
    let (new, gradient) = (old.room(shape), Buffer::of(gradient));
    launch!(rule::step_each, old, shape.iter().product();
        old.argument(), gradient.argument(), new.argument(), first.argument(), second.argument(),
        kept, stride, unbias_second);
    [new, first, second].map(Buffer::into_tensor)
}

#[cfg(test)]
#[test]
fn it_takes_the_steps_that_burns_own_does_on_every_device() {
    use burn::{optim::AdamWConfig, tensor::DeviceKind};
    use rand::{SeedableRng, rngs::SmallRng};

    use super::Matrix;

    fn after_steps(optimizer: impl Optimizer, device: &Device) -> Vec<f32> {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut random = || Matrix::random(17, 5, 1.0, &mut rng).into_tensor(device);
        let steps = (0..5).fold((random(), None), |(weights, state), _| {
            optimizer.step(0.1, weights, random(), state)
        });
        Matrix::from(steps.0).values
    }
    let config = AdamWConfig::new().with_epsilon(EPSILON).with_weight_decay(0.1);
    let theirs = after_steps(config.build(), &Device::flex());
    for device in [Device::flex(), Device::wgpu(DeviceKind::DefaultDevice)] {
        let ours = after_steps(OnePass { weight_decay: 0.1 }, &device);
        assert!(ours.iter().zip(&theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5));
    }
}
