//! A small network from an item's signals to its score: a weighted sum, plus one hidden layer.
//! Every weight slides with the length of the history.

use burn::{
    module::{Module, Param},
    optim::{AdamConfig, GradientsParams},
    tensor::{Device, Tensor, activation::relu},
};
use rand::{
    Rng, SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use rayon::prelude::*;
use reelgraph_recommend::{Item, Ranked, ScoreError, Taste, best};
use serde::{Deserialize, Serialize};

use super::{
    Blend,
    signals::{EASE, FIRST_PRIOR, GRAPH, NEAR, NETWORK, SIGNALS, Signals},
};
use crate::math::{Listwise, Matrix, Sparse, add_scaled, in_lanes, multiply};

const HIDDEN: usize = 16;
/// Few enough for their units to stay in the nearest cache.
const ITEMS_AT_ONCE: usize = 384;
/// The signals, the signals again times the history's shortness, and three values of its length.
const INPUTS: usize = 2 * SIGNALS + 3;
/// A lesson is taught on its answers, the items that already score best, and a sample of the rest.
const LEADERS: usize = 128;
const CANDIDATES: usize = 320;
const STEPS: usize = 500;
const LESSONS_PER_STEP: usize = 64;
const LEARNING_RATE: f64 = 0.02;
/// The untrained weights count as much as this many lessons, so a few cannot move them far.
const PRIOR_LESSONS: f32 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Combiner {
    /// Inputs by units. The last unit is the weighted sum.
    first: Matrix,
    /// The weight of each hidden unit.
    second: Vec<f32>,
}

#[derive(Module, Debug)]
struct Network {
    hidden: Param<Tensor<2>>,
    second: Param<Tensor<2>>,
    sum: Param<Tensor<2>>,
}

struct Lesson {
    /// Candidates by inputs.
    inputs: Vec<f32>,
    /// Each makes a sampled candidate stand for all that were left out.
    offsets: Vec<f32>,
    /// The answers are the first candidates.
    answers: usize,
}

/// The history's shortness, from 1 down to 0, and the inputs that depend on its length alone.
fn length_inputs(signals: &Signals) -> (f32, [f32; 3]) {
    let length = signals.history_length as f32;
    let shortness = 1.0 / (1.0 + (length / 12.0).powi(2));
    (shortness, [1.0, shortness, length.ln_1p() - 4.0])
}

impl Combiner {
    pub fn untrained() -> Self {
        let mut first = Matrix::zeros(INPUTS, HIDDEN + 1);
        for (signal, weight) in
            [(NETWORK, 0.5), (EASE, 0.5), (GRAPH, 0.3), (NEAR, 0.1), (FIRST_PRIOR, 0.1)]
        {
            first[(signal, HIDDEN)] = weight;
        }
        Self { first, second: vec![0.0; HIDDEN] }
    }

    /// The weights of the signals for this history, and each unit's bias.
    fn weights(&self, signals: &Signals) -> (Matrix, Vec<f32>) {
        let (shortness, lengths) = length_inputs(signals);
        let at = |signal, unit| {
            self.first[(signal, unit)] + shortness * self.first[(SIGNALS + signal, unit)]
        };
        let bias = |unit| {
            (2 * SIGNALS..).zip(lengths).map(|(row, input)| input * self.first[(row, unit)]).sum()
        };
        (
            Matrix::from_fn(HIDDEN + 1, SIGNALS, |unit, signal| at(signal, unit)),
            (0..=HIDDEN).map(bias).collect(),
        )
    }

    pub fn scores(&self, signals: &Signals) -> Vec<f32> {
        let (weights, biases) = self.weights(signals);
        let (mut scores, mut units) =
            (signals.offsets.clone(), vec![0.0; (HIDDEN + 1) * ITEMS_AT_ONCE]);
        for (number, scores) in scores.chunks_mut(ITEMS_AT_ONCE).enumerate() {
            let values = signals.values.view().subcols(number * ITEMS_AT_ONCE, scores.len());
            let units = &mut units[..(HIDDEN + 1) * scores.len()];
            multiply(units, false, weights.view(), values);
            let (hidden, sum) = units.split_at_mut(HIDDEN * scores.len());
            add_scaled(scores, 1.0, sum);
            for (unit, values) in hidden.chunks_mut(scores.len()).enumerate() {
                let bias = biases[unit];
                in_lanes(values, |value| (value + bias).max(0.0));
                add_scaled(scores, self.second[unit], values);
            }
        }
        scores
    }

    /// How fast an item's score grows with each of its signals.
    pub fn slopes(&self, signals: &Signals, item: usize) -> [f32; SIGNALS] {
        let (weights, biases) = self.weights(signals);
        let mut slopes = std::array::from_fn(|signal| weights[(HIDDEN, signal)]);
        for (unit, &weight) in self.second.iter().enumerate() {
            let input: f32 = (0..SIGNALS)
                .map(|signal| weights[(unit, signal)] * signals.values[(signal, item)])
                .sum();
            add_scaled(
                &mut slopes,
                weight * f32::from(input + biases[unit] > 0.0),
                weights.row(unit),
            );
        }
        slopes
    }

    /// Fits by softmax cross-entropy. It is small, so it always runs on the CPU.
    pub fn fit(
        blend: &Blend,
        lessons: &[(&Taste, Vec<Item>)],
        rng: &mut SmallRng,
    ) -> Result<Self, ScoreError> {
        let (start, seed) = (Self::untrained(), rng.random::<u64>());
        if lessons.is_empty() {
            return Ok(start);
        }
        let width = CANDIDATES.min(blend.counted.priors.width);
        let lesson = |(number, (taste, answers)): (usize, &(&Taste, Vec<Item>))| {
            let mut rng = SmallRng::seed_from_u64(seed ^ number as u64);
            start.lesson(&blend.signals(taste), taste, answers, width, &mut rng)
        };
        let lessons: Vec<_> = lessons.par_iter().enumerate().map(lesson).collect();

        let device = Device::flex().autodiff();
        let prior = Matrix::from_fn(INPUTS, 1, |input, _| start.first[(input, HIDDEN)]);
        let mut network = Network {
            hidden: Matrix::random(INPUTS, HIDDEN, 0.2, rng).into_weights(&device),
            second: Matrix::zeros(HIDDEN, 1).into_weights(&device),
            sum: prior.clone().into_weights(&device),
        };
        let (prior, mut optimizer) = (prior.into_tensor(&device), AdamConfig::new().init());
        let steps = STEPS.min(50 + lessons.len());
        for step in 0..steps {
            let batch: Vec<_> = lessons.choose_multiple(rng, LESSONS_PER_STEP).collect();
            let strayed = (network.sum.val() - prior.clone()).square().sum()
                + (network.second.val().square().sum() + network.hidden.val().square().sum())
                    * 0.25;
            let loss = network.loss(&batch, width, &device)
                + strayed * (PRIOR_LESSONS / lessons.len() as f32);
            let gradients = GradientsParams::from_grads(loss.backward(), &network);
            let rate = LEARNING_RATE * (2.0 - 2.0 * step as f64 / steps as f64).min(1.0);
            network = optimizer.step(rate, network, gradients);
        }
        let first = Matrix::from(Tensor::cat(vec![network.hidden.val(), network.sum.val()], 1));
        ScoreError::unless_finite(vec![first.values.clone()])?;
        Ok(Self { first, second: Matrix::from(network.second.val()).values })
    }

    fn lesson(
        &self,
        signals: &Signals,
        taste: &Taste,
        answers: &[Item],
        width: usize,
        rng: &mut SmallRng,
    ) -> Lesson {
        let scores = self.scores(signals);
        let mut taken = vec![false; scores.len()];
        let mut candidates: Vec<Item> =
            answers.choose_multiple(rng, (width / 4).max(1)).copied().collect();
        let answer_count = candidates.len();
        (taste.ratings().iter().map(|entry| entry.item).chain(answers.iter().copied()))
            .for_each(|item| taken[item as usize] = true);
        let free = |taken: &[bool]| {
            (0..taken.len() as Item).filter(|&item| !taken[item as usize]).collect::<Vec<_>>()
        };
        let scored =
            free(&taken).into_iter().map(|item| Ranked { item, score: scores[item as usize] });
        for leader in best(scored, LEADERS.min(width - answer_count)) {
            taken[leader.item as usize] = true;
            candidates.push(leader.item);
        }
        let (mut rest, certain) = (free(&taken), candidates.len());
        let left = rest.len();
        candidates.extend(&*rest.partial_shuffle(rng, width - certain).0);
        let stands_for = (left as f32 / (candidates.len() - certain).max(1) as f32).ln();

        let (shortness, lengths) = length_inputs(signals);
        let mut lesson = Lesson { inputs: Vec::new(), offsets: Vec::new(), answers: answer_count };
        for (place, item) in candidates.into_iter().map(|item| item as usize).enumerate() {
            let values = (0..SIGNALS).map(|signal| signals.values[(signal, item)]);
            lesson
                .inputs
                .extend(values.clone().chain(values.map(|value| value * shortness)).chain(lengths));
            lesson
                .offsets
                .push(signals.offsets[item] + if place < certain { 0.0 } else { stands_for });
        }
        lesson.inputs.resize(width * INPUTS, 0.0);
        lesson.offsets.resize(width, -1e4);
        lesson
    }
}

impl Network {
    fn loss(&self, batch: &[&Lesson], width: usize, device: &Device) -> Tensor<1> {
        let gather = |height, width, part: fn(&Lesson) -> &[f32]| {
            let values = batch.iter().map(|lesson| part(lesson)).collect::<Vec<_>>().concat();
            Matrix { height, width, values }.into_tensor(device)
        };
        let inputs = gather(batch.len() * width, INPUTS, |lesson| &lesson.inputs);
        let scores = relu(inputs.clone().matmul(self.hidden.val())).matmul(self.second.val())
            + inputs.matmul(self.sum.val());
        let answers = |lesson: &&Lesson| {
            let weight = 1.0 / (lesson.answers * batch.len()) as f32;
            (0..lesson.answers as u32).map(move |place| (place, weight))
        };
        let task = Listwise {
            targets: Sparse::from_rows(width, batch.iter().map(answers)),
            barred: vec![Vec::new(); batch.len()],
            offsets: vec![0.0; width],
        };
        task.loss(
            scores.reshape([batch.len(), width])
                + gather(batch.len(), width, |lesson| &lesson.offsets),
        )
    }
}
