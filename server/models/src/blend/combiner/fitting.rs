//! Fits a combiner by softmax cross-entropy. It is small, so it always runs on the CPU.

use burn::{
    module::{Module, Param},
    optim::{AdamConfig, GradientsParams},
    tensor::{Device, Tensor, activation::relu},
};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use rayon::prelude::*;
use reelgraph_recommend::{Item, Lead, ScoreError, Taste};

use super::{
    Combiner, HIDDEN, INPUTS,
    lesson::{CANDIDATES, Lesson},
};
use crate::{
    blend::{
        Blend,
        signals::{BASELINE, UNRATED},
    },
    math::{Listwise, Matrix, Sparse},
};

const STEPS: usize = 500;
/// A trial need only tell whether there is something to learn.
const TRIAL_STEPS: usize = 60;
const LESSONS_PER_STEP: usize = 64;
/// The learning rate times the number of steps.
const TRAVEL: f64 = 10.0;
const HIGHEST_RATE: f64 = 0.06;
/// Where items that nobody has rated start, as they have none of the baseline's score.
const UNRATED_LEVEL: f32 = -3.0;
/// The baseline counts as much as this many lessons, so a few cannot move the weights far from it.
const PRIOR_LESSONS: f32 = 3.0;

#[derive(Module, Debug)]
struct Network {
    hidden: Param<Tensor<2>>,
    second: Param<Tensor<2>>,
    sum: Param<Tensor<2>>,
}

impl Combiner {
    /// With `must_lead`, there is none unless it beats the baseline on users that it was not fitted to.
    pub fn fit(
        blend: &Blend,
        lessons: &[(&Taste, Vec<Item>)],
        must_lead: bool,
        rng: &mut SmallRng,
    ) -> Result<Option<Self>, ScoreError> {
        let (width, seed) = (CANDIDATES.min(blend.counted.priors.width), rng.random::<u64>());
        let lesson = |(number, (taste, answers)): (usize, &(&Taste, Vec<Item>))| {
            let mut rng = SmallRng::seed_from_u64(seed ^ number as u64);
            Lesson::of(&blend.signals(taste), taste, answers, width, &mut rng)
        };
        let lessons: Vec<_> = lessons.par_iter().enumerate().map(lesson).collect();
        let lessons: Vec<_> = lessons.iter().collect();
        if lessons.len() < 2 || must_lead && !cross_validate(&lessons, rng).is_shown() {
            return Ok(None);
        }
        let network = Network::fit(&lessons, STEPS.min(50 + lessons.len()), rng);
        let first = Matrix::from(Tensor::cat(vec![network.hidden.val(), network.sum.val()], 1));
        ScoreError::unless_finite(vec![first.values.clone()])?;
        Ok(Some(Self { first, second: Matrix::from(network.second.val()).values }))
    }
}

/// Fits to each half of the lessons, and judges on the other.
fn cross_validate(lessons: &[&Lesson], rng: &mut SmallRng) -> Lead {
    let half = |first| lessons.iter().copied().skip(first).step_by(2).collect::<Vec<_>>();
    let mut gains = Vec::new();
    for (taught, judged) in [(half(0), half(1)), (half(1), half(0))] {
        let network = Network::fit(&taught, TRIAL_STEPS, rng).valid();
        for batch in judged.chunks(LESSONS_PER_STEP) {
            let scores = Matrix::from(network.scores(batch)).into_rows();
            let gain = |(lesson, scores): (&&Lesson, Vec<f32>)| {
                lesson.ndcg(&scores) - lesson.ndcg(&lesson.baseline)
            };
            gains.extend(batch.iter().zip(scores).map(gain));
        }
    }
    Lead::of(&gains)
}

impl Network {
    fn fit(lessons: &[&Lesson], steps: usize, rng: &mut SmallRng) -> Self {
        let device = Device::flex().autodiff();
        let prior = Matrix::from_fn(INPUTS, 1, |input, _| match input {
            BASELINE => 1.0,
            UNRATED => UNRATED_LEVEL,
            _ => 0.0,
        });
        let mut network = Self {
            hidden: Matrix::random(INPUTS, HIDDEN, 0.2, rng).into_weights(&device),
            second: Matrix::zeros(HIDDEN, 1).into_weights(&device),
            sum: prior.clone().into_weights(&device),
        };
        let (prior, mut optimizer) = (prior.into_tensor(&device), AdamConfig::new().init());
        for step in 0..steps {
            let batch: Vec<_> = lessons.choose_multiple(rng, LESSONS_PER_STEP).copied().collect();
            let strayed = (network.sum.val() - prior.clone()).square().sum()
                + (network.second.val().square().sum() + network.hidden.val().square().sum())
                    * 0.25;
            let loss = network.loss(&batch) + strayed * (PRIOR_LESSONS / lessons.len() as f32);
            let gradients = GradientsParams::from_grads(loss.backward(), &network);
            let rate = (TRAVEL / steps as f64).min(HIGHEST_RATE)
                * (2.0 - 2.0 * step as f64 / steps as f64).min(1.0);
            network = optimizer.step(rate, network, gradients);
        }
        network
    }

    /// One part of each lesson, as rows of `width`.
    fn gather(&self, batch: &[&Lesson], width: usize, part: fn(&Lesson) -> &[f32]) -> Tensor<2> {
        let values = batch.iter().map(|lesson| part(lesson)).collect::<Vec<_>>().concat();
        Matrix { height: values.len() / width, width, values }.into_tensor(&self.sum.device())
    }

    /// Lessons by candidates.
    fn scores(&self, batch: &[&Lesson]) -> Tensor<2> {
        let (inputs, width) =
            (self.gather(batch, INPUTS, |lesson| &lesson.inputs), batch[0].offsets.len());
        let scores = relu(inputs.clone().matmul(self.hidden.val())).matmul(self.second.val())
            + inputs.matmul(self.sum.val());
        scores.reshape([batch.len(), width]) + self.gather(batch, width, |lesson| &lesson.offsets)
    }

    fn loss(&self, batch: &[&Lesson]) -> Tensor<1> {
        let width = batch[0].offsets.len();
        let answers = |lesson: &&Lesson| {
            let weight = 1.0 / (lesson.answers * batch.len()) as f32;
            (0..lesson.answers as u32).map(move |place| (place, weight))
        };
        let task = Listwise {
            targets: Sparse::from_rows(width, batch.iter().map(answers)),
            barred: vec![Vec::new(); batch.len()],
            offsets: vec![0.0; width],
        };
        task.loss(self.scores(batch) + self.gather(batch, width, |lesson| &lesson.multiples))
    }
}
