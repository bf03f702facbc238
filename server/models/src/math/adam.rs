//! AdamW on the CPU in one pass over each table. burn's own makes a dozen, and runs on a GPU.

use burn::{
    optim::{
        AdamWConfig, AdamWState, AdaptiveMomentumState, LearningRate, ModuleOptimizer, Optimizer,
    },
    tensor::{Device, Tensor, TensorData},
};
use rayon::prelude::*;

use crate::device;

const BETAS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
const VALUES_PER_TASK: usize = 1 << 15;

pub fn adam_w(weight_decay: f32, device: &Device) -> ModuleOptimizer {
    match device::is_cpu(device) {
        true => OnePass { weight_decay }.into(),
        false => config(weight_decay).init(),
    }
}

fn config(weight_decay: f32) -> AdamWConfig {
    AdamWConfig::new()
        .with_beta_1(BETAS[0])
        .with_beta_2(BETAS[1])
        .with_epsilon(EPSILON)
        .with_weight_decay(weight_decay)
}

#[derive(Clone)]
struct OnePass {
    weight_decay: f32,
}

fn tasks(data: &mut TensorData) -> impl IndexedParallelIterator<Item = &mut [f32]> {
    data.as_mut_slice().expect("tensors hold f32").par_chunks_mut(VALUES_PER_TASK)
}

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
        let device = weights.device();
        let [mut weights, mut gradient, mut first, mut second] =
            [weights, gradient, first, second].map(Tensor::into_data);
        let [unbias_first, unbias_second] = BETAS.map(|beta| 1.0 / (1.0 - beta.powi(time as i32)));
        let (stride, kept) = (rate as f32 * unbias_first, 1.0 - rate as f32 * self.weight_decay);
        // The moments of a row that is never used would decay into subnormal numbers, which are slow.
        let normal = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        (tasks(&mut weights), tasks(&mut gradient), tasks(&mut first), tasks(&mut second))
            .into_par_iter()
            .for_each(|(weights, gradient, first, second)| {
                pulp::Arch::new().dispatch(
                    #[inline(always)]
                    || {
                        for ((weight, &mut slope), (first, second)) in
                            weights.iter_mut().zip(gradient).zip(first.iter_mut().zip(second))
                        {
                            *first = normal(BETAS[0] * *first + (1.0 - BETAS[0]) * slope);
                            *second = normal(BETAS[1] * *second + (1.0 - BETAS[1]) * slope * slope);
                            *weight = kept * *weight
                                - stride * *first / ((*second * unbias_second).sqrt() + EPSILON);
                        }
                    },
                )
            });
        let [weights, moment_1, moment_2] =
            [weights, first, second].map(|data| Tensor::from_data(data, &device));
        let momentum = AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None };
        (weights, Some(AdamWState { momentum }))
    }

    fn to_device<const D: usize>(state: AdamWState<D>, device: &Device) -> AdamWState<D> {
        AdamWState { momentum: state.momentum.to_device(device) }
    }
}

#[cfg(test)]
#[test]
fn it_takes_the_steps_that_burns_own_does() {
    use rand::{SeedableRng, rngs::SmallRng};

    use super::Matrix;

    fn after_steps(optimizer: impl Optimizer) -> Vec<f32> {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut random = || Matrix::random(7, 5, 1.0, &mut rng).into_tensor(&Device::flex());
        let steps = (0..5).fold((random(), None), |(weights, state), _| {
            optimizer.step(0.1, weights, random(), state)
        });
        Matrix::from(steps.0).values
    }
    let (ours, theirs) =
        (after_steps(OnePass { weight_decay: 0.1 }), after_steps(config(0.1).build()));
    assert!(ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5));
}
