//! The one training loop: AdamW, with early stopping on the validation data.

use std::sync::mpsc;

use burn::{
    module::Module,
    optim::{GradientsParams, ModuleOptimizer},
    tensor::{Device, Tensor, activation::log_sigmoid},
};
use rand::rngs::SmallRng;
use rayon::prelude::*;
use reelgraph_recommend::{Feedback, Request, ScoreError, Scorer, Split};

use crate::{
    Error, Progress, Trained, device,
    math::{Matrix, adam_w},
    run::Run,
};

pub struct Schedule {
    pub epochs: usize,
    /// Epochs with no better validation figure before training stops.
    pub patience: usize,
    pub learning_rate: f64,
    /// The learning rate's factor from one epoch to the next.
    pub learning_rate_decay: f64,
    pub weight_decay: f32,
    /// How long the closing round on all of the feedback lasts, as a share of the best epoch.
    pub closing_share: f64,
}

impl Schedule {
    pub fn steady(epochs: usize, patience: usize, learning_rate: f64) -> Self {
        Self {
            epochs,
            patience,
            learning_rate,
            learning_rate_decay: 1.0,
            weight_decay: 0.0,
            closing_share: 0.3,
        }
    }
}

/// Cross-entropy. `signs` is 1 for a like and -1 for a negative example.
pub fn logistic_loss(logits: Tensor<2>, signs: Vec<f32>) -> Tensor<1> {
    let signs = device::column(signs, &logits.device());
    -log_sigmoid(logits * signs).mean()
}

/// Scores `pairs`, which are the requests' items in order, `size` at a time.
pub fn score_in_chunks<Pair: Sync>(
    requests: &[Request],
    pairs: &[Pair],
    size: usize,
    device: &Device,
    logits: impl Fn(&[Pair]) -> Tensor<2> + Sync,
) -> Result<Vec<Vec<f32>>, ScoreError> {
    let scores = |pairs| Matrix::from(logits(pairs)).values;
    let scores: Vec<f32> = match device::is_cpu(device) {
        true => pairs.par_chunks(size).flat_map_iter(scores).collect(),
        false => pairs.chunks(size).flat_map(scores).collect(),
    };
    let mut scores = scores.into_iter();
    ScoreError::unless_finite(
        requests
            .iter()
            .map(|request| scores.by_ref().take(request.items.len()).collect())
            .collect(),
    )
}

/// What validation watches.
#[derive(Clone, Copy)]
pub enum Measure {
    Auc,
    /// A deep cut-off, which is less noisy than the first ten places.
    Ndcg,
    Rmse,
}

/// A model that learns by gradients.
pub trait Learner: Sync {
    type Network: Module;
    /// Feedback, arranged for dealing batches.
    type Examples: Sync;
    type Batch: Send;
    type Model: Scorer + 'static;

    fn schedule(&self) -> Schedule;
    fn measure(&self) -> Measure;
    fn examples(&self, feedback: &Feedback) -> Self::Examples;
    /// Draws starting weights from `rng`, so that a seed gives one start on every device.
    fn network(
        &self,
        examples: &Self::Examples,
        rng: &mut SmallRng,
        device: &Device,
    ) -> Self::Network;
    /// Deals one epoch's batches. It runs on its own thread, ahead of the device.
    fn epoch(
        &self,
        examples: &Self::Examples,
        rng: &mut SmallRng,
        deal: &mut dyn FnMut(Self::Batch),
    );
    fn loss(&self, network: &Self::Network, batch: Self::Batch) -> Tensor<1>;
    fn model(&self, network: Self::Network, examples: &Self::Examples) -> Self::Model;

    /// The loss and its gradients.
    fn step(&self, network: &Self::Network, batch: Self::Batch) -> (Tensor<1>, GradientsParams) {
        differentiated(self.loss(network, batch), network)
    }

    /// A quicker model, where that compares epochs as well.
    fn draft(&self, network: Self::Network, examples: &Self::Examples) -> Self::Model {
        self.model(network, examples)
    }
}

pub fn differentiated(loss: Tensor<1>, network: &impl Module) -> (Tensor<1>, GradientsParams) {
    let gradients = GradientsParams::from_grads(loss.backward(), network);
    (loss.without_autodiff(), gradients)
}

/// Trains a model that is a learner and nothing more.
pub fn learn(run: &Run, split: Split, learner: &impl Learner) -> Result<Trained, Error> {
    let (descent, model) = Descent::fit(run, &split, learner)?;
    run.conclude(split, model, |_, whole| descent.close(whole))
}

pub struct Descent<'a, L: Learner> {
    run: &'a Run<'a>,
    learner: &'a L,
    network: L::Network,
    optimizer: ModuleOptimizer,
    rng: SmallRng,
    epochs_run: usize,
    best_epoch: usize,
}

impl<'a, L: Learner> Descent<'a, L> {
    /// Keeps the weights of the best epoch, or of the last when too little was held out to tell.
    pub fn fit(run: &'a Run, split: &Split, learner: &'a L) -> Result<(Self, L::Model), Error> {
        let (schedule, device, mut rng) = (learner.schedule(), run.device()?, run.rng());
        let most_epochs = schedule.epochs;
        (run.progress)(Progress::Started { device: device::describe(&device), most_epochs });
        let examples = learner.examples(split.training());
        let network = learner.network(&examples, &mut rng, &device.clone().autodiff());
        let mut best = (None, network.clone());
        let mut descent = Self {
            run,
            learner,
            network,
            optimizer: adam_w(schedule.weight_decay),
            rng,
            epochs_run: 0,
            best_epoch: 0,
        };

        while descent.epochs_run < most_epochs.min(descent.best_epoch + schedule.patience) {
            let loss = descent.epoch(&examples, descent.rate(descent.epochs_run))?;
            let draft = learner.draft(descent.network.valid(), &examples);
            let (measure, value, sign) = match learner.measure() {
                Measure::Auc => ("AUC", split.auc(&draft)?, 1.0),
                Measure::Ndcg => {
                    ("NDCG@100", split.ranking(&draft, 100)?.map(|found| found.ndcg), 1.0)
                }
                Measure::Rmse => ("RMSE", split.rmse(&draft)?, -1.0),
            };
            descent.report(loss, measure, value);
            let merit = value.map(|value| sign * value);
            if merit > best.0 || merit.is_none() {
                (best, descent.best_epoch) = ((merit, descent.network.clone()), descent.epochs_run);
            }
        }
        descent.network = best.1;
        let model = learner.model(descent.network.valid(), &examples);
        Ok((descent, model))
    }

    /// Goes on from the best weights with `feedback`, as the learning rate falls to nothing.
    pub fn close(mut self, feedback: &Feedback) -> Result<L::Model, Error> {
        let examples = self.learner.examples(feedback);
        let epochs =
            (self.best_epoch as f64 * self.learner.schedule().closing_share).ceil() as usize;
        for left in (1..=epochs).rev() {
            let share = (left as f64 - 0.5) / epochs as f64;
            let loss = self.epoch(&examples, self.rate(self.best_epoch) * share)?;
            self.report(loss, "", None);
        }
        Ok(self.learner.model(self.network.valid(), &examples))
    }

    fn rate(&self, epochs_before: usize) -> f64 {
        let schedule = self.learner.schedule();
        schedule.learning_rate * schedule.learning_rate_decay.powi(epochs_before as i32)
    }

    fn report(&self, loss: f32, measure: &str, validation: Option<f64>) {
        let (number, measure) = (self.epochs_run, measure.to_owned());
        (self.run.progress)(Progress::Epoch { number, loss, measure, validation });
    }

    /// Returns the mean loss.
    fn epoch(&mut self, examples: &L::Examples, rate: f64) -> Result<f32, Error> {
        let Self { learner, network, optimizer, rng, .. } = self;
        // Losses stay on the device until the epoch ends: reading one back would stall a GPU.
        let mut losses = Vec::new();
        std::thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(2);
            let learner = &**learner;
            scope.spawn(move || learner.epoch(examples, rng, &mut |batch| _ = sender.send(batch)));
            for batch in batches {
                let (loss, gradients) = learner.step(network, batch);
                losses.push(loss);
                *network = optimizer.step(rate, network.clone(), gradients);
            }
        });
        self.epochs_run += 1;
        let loss =
            if losses.is_empty() { 0.0 } else { Tensor::cat(losses, 0).mean().into_scalar() };
        if f32::is_finite(loss) { Ok(loss) } else { Err(ScoreError.into()) }
    }
}
