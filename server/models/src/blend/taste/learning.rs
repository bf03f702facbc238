//! Trains the network: each history is cut into seeds and targets, and the targets must win a
//! softmax over the catalogue.

use std::sync::Arc;

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor, activation::relu},
};
use rand::{
    Rng,
    distr::{Distribution, weighted::WeightedIndex},
    rngs::SmallRng,
};
use reelgraph_recommend::{Feedback, Graph, Interaction, Item, Taste, When};

use super::{LENGTH_INPUTS, TasteModel, channel_count, channels, length_inputs};
use crate::{
    blend::settings::Settings,
    descent::{Learner, Measure, Schedule},
    math::{Listwise, Matrix, Products, Sparse},
    neighbours::graph_features::with_own_ids,
};

/// Past this many items, a step's softmax is over its targets and a sample of about this many more.
const WIDEST_SOFTMAX: usize = 4096;
const STEPS_PER_EPOCH: (usize, usize) = (10, 60);
/// This share of cuts falls among a user's first ten ratings, as new users matter more than the
/// few ratings that they have.
const EARLY_CUTS: f64 = 0.15;
/// When looking ahead, this share of cuts is for a later visit.
const LATER_CUTS: f64 = 0.3;
const EARLY_TARGETS: usize = 20;
const FURTHEST_TARGET: usize = 100;
/// As a target, a rating under 4 is worth this much of a like.
const LOW_TARGET: f32 = 0.1;

pub struct TasteLearner<'a> {
    settings: &'a Settings,
    looks_ahead: bool,
    /// Builds the items' vectors from the table, whose first rows are the items' own.
    building: Arc<Sparse>,
}

#[derive(Module, Debug)]
pub struct Network {
    table: Param<Tensor<2>>,
    direct: Param<Tensor<2>>,
    into_hidden: Param<Tensor<2>>,
    from_hidden: Param<Tensor<2>>,
}

pub struct Examples {
    tastes: Vec<Taste>,
    /// A long history has more to teach, though not in proportion. `None` if none can be cut.
    users: Option<WeightedIndex<f32>>,
    rated: Vec<Item>,
    offsets: Vec<f32>,
}

pub struct Batch {
    /// A row for each channel of each user.
    channels: Arc<Sparse>,
    lengths: Matrix,
    dropout: Matrix,
    /// Picks the items of the softmax.
    choices: Arc<Sparse>,
    task: Listwise,
}

impl<'a> TasteLearner<'a> {
    pub fn new(settings: &'a Settings, graph: &Graph, items: usize, looks_ahead: bool) -> Self {
        Self { settings, looks_ahead, building: Arc::new(with_own_ids(graph, items)) }
    }

    fn input_count(&self) -> usize {
        channel_count(self.looks_ahead) * self.settings.dimension + LENGTH_INPUTS
    }

    /// The seeds, and the targets with their weights.
    fn cut(
        &self,
        history: &[Interaction],
        when: When,
        rng: &mut SmallRng,
    ) -> (Vec<Interaction>, Vec<(Item, f32)>) {
        let worth = |entry: &Interaction| if entry.is_like() { 1.0 } else { LOW_TARGET };
        if when == When::Later {
            let share = rng.random_range(0.5..0.95);
            let (seeds, targets): (Vec<_>, Vec<_>) =
                history.iter().partition(|_| rng.random_bool(share));
            return (seeds, targets.iter().map(|entry| (entry.item, worth(entry))).collect());
        }
        let early = rng.random_bool(EARLY_CUTS);
        let latest = if early { history.len().min(11) } else { history.len() };
        let (seeds, later) = history.split_at(rng.random_range(1..latest));
        let nearness =
            (3..).map(|distance: u16| f32::from(distance).powf(if early { 0.0 } else { -1.5 }));
        let targets = later
            .iter()
            .zip(nearness)
            .map(|(entry, nearness)| (entry.item, worth(entry) * nearness));
        (
            seeds.to_vec(),
            targets.take(if early { EARLY_TARGETS } else { FURTHEST_TARGET }).collect(),
        )
    }

    fn batch(&self, examples: &Examples, users: &WeightedIndex<f32>, rng: &mut SmallRng) -> Batch {
        let (items, size) =
            (self.building.height(), self.settings.users_per_batch.min(2 * examples.tastes.len()));
        let later = if self.looks_ahead { (size as f64 * LATER_CUTS) as usize } else { size };
        let when = |row| if row < later { When::Later } else { When::Now };
        let cuts: Vec<_> = (0..size)
            .map(|row| self.cut(examples.tastes[users.sample(rng)].ratings(), when(row), rng))
            .collect();

        let mut is_target = vec![false; items];
        cuts.iter()
            .flat_map(|(_, targets)| targets)
            .for_each(|&(item, _)| is_target[item as usize] = true);
        let chance = (WIDEST_SOFTMAX as f64 / examples.rated.len() as f64).min(1.0);
        let (mut columns, mut choices, mut offsets) =
            (vec![None; items], Sparse::new(items), Vec::new());
        for &item in examples
            .rated
            .iter()
            .filter(|&&item| is_target[item as usize] || rng.random_bool(chance))
        {
            columns[item as usize] = Some(offsets.len() as u32);
            choices.push([(item, 1.0)]);
            // A sampled item stands for those left out.
            let stands_for = if is_target[item as usize] { 0.0 } else { -chance.ln() as f32 };
            offsets.push(examples.offsets[item as usize] + stands_for);
        }

        let mut task =
            Listwise { targets: Sparse::new(offsets.len()), barred: Vec::new(), offsets };
        let (mut rows, mut lengths) = (Sparse::new(items), Matrix::zeros(size, LENGTH_INPUTS));
        for (user, (seeds, targets)) in cuts.iter().enumerate() {
            for channel in channels(seeds, self.looks_ahead, when(user)) {
                rows.push(channel.into_iter().map(|(place, weight)| (seeds[place].item, weight)));
            }
            lengths.row_mut(user).copy_from_slice(&length_inputs(seeds.len(), when(user)));
            let total = targets.iter().map(|&(_, weight)| weight).sum::<f32>() * size as f32;
            task.targets.push(
                targets
                    .iter()
                    .filter_map(|&(item, weight)| Some((columns[item as usize]?, weight / total))),
            );
            task.barred
                .push(seeds.iter().filter_map(|entry| columns[entry.item as usize]).collect());
        }
        let kept = 1.0 - self.settings.dropout as f32;
        let dropout = Matrix::from_fn(size, self.input_count() - LENGTH_INPUTS, |_, _| {
            f32::from(rng.random::<f32>() < kept) / kept
        });
        Batch { channels: Arc::new(rows), lengths, dropout, choices: Arc::new(choices), task }
    }

    /// Users by the batch's choices, without their offsets.
    fn logits(&self, network: &Network, batch: &Batch) -> Tensor<2> {
        let device = network.table.device();
        let vectors = self.building.times_tensor(network.table.val());
        let sums = batch
            .channels
            .times_tensor(vectors.clone())
            .reshape([batch.dropout.height, batch.dropout.width]);
        let inputs = Tensor::cat(
            vec![
                sums * batch.dropout.clone().into_tensor(&device),
                batch.lengths.clone().into_tensor(&device),
            ],
            1,
        );
        let users = inputs.clone().matmul(network.direct.val())
            + relu(inputs.matmul(network.into_hidden.val())).matmul(network.from_hidden.val());
        users.matmul(batch.choices.times_tensor(vectors).transpose())
    }
}

impl Learner for TasteLearner<'_> {
    type Network = Network;
    type Examples = Examples;
    type Batch = Batch;
    type Model = TasteModel;

    fn schedule(&self) -> Schedule {
        let Settings { epochs, patience, learning_rate, learning_rate_decay, weight_decay, .. } =
            *self.settings;
        let weight_decay = weight_decay as f32;
        Schedule {
            epochs,
            patience,
            learning_rate,
            learning_rate_decay,
            weight_decay,
            closing_share: 0.3,
        }
    }

    fn measure(&self) -> Measure {
        Measure::Ndcg
    }

    fn examples(&self, feedback: &Feedback) -> Examples {
        let tastes = feedback.tastes();
        let mut rated = vec![false; feedback.item_count()];
        tastes.iter().flat_map(Taste::ratings).for_each(|entry| rated[entry.item as usize] = true);
        let weights =
            tastes.iter().map(|taste| (taste.ratings().len().saturating_sub(1) as f32).powf(0.6));
        // An unrated item is never trained, so it must not lead on the strength of its first vector.
        let offset = |(&likes, &rated): (&u32, &bool)| {
            if rated { 0.5 * (likes as f32).ln_1p() } else { -20.0 }
        };
        Examples {
            users: WeightedIndex::new(weights).ok(),
            offsets: feedback.like_counts().iter().zip(&rated).map(offset).collect(),
            rated: (0..rated.len() as Item).filter(|&item| rated[item as usize]).collect(),
            tastes,
        }
    }

    fn network(&self, _: &Examples, rng: &mut SmallRng, device: &Device) -> Network {
        let (inputs, &Settings { dimension, hidden, .. }) = (self.input_count(), self.settings);
        let passed_through = |input: usize, column| {
            f32::from(input % dimension == column && input < inputs - LENGTH_INPUTS)
        };
        Network {
            table: Matrix::random(self.building.width(), dimension, 0.05, rng).into_weights(device),
            direct: Matrix::from_fn(inputs, dimension, |input, column| {
                0.7 * passed_through(input, column)
            })
            .into_weights(device),
            into_hidden: Matrix::random(inputs, hidden, 0.05, rng).into_weights(device),
            from_hidden: Matrix::random(hidden, dimension, 0.01, rng).into_weights(device),
        }
    }

    fn epoch(&self, examples: &Examples, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        let Some(users) = &examples.users else { return };
        let steps = (examples.tastes.len() / self.settings.users_per_batch)
            .clamp(STEPS_PER_EPOCH.0, STEPS_PER_EPOCH.1);
        (0..steps).for_each(|_| deal(self.batch(examples, users, rng)));
    }

    fn loss(&self, network: &Network, batch: Batch) -> Tensor<1> {
        let logits = self.logits(network, &batch);
        batch.task.loss(logits)
    }

    fn model(&self, network: Network, examples: &Examples) -> TasteModel {
        TasteModel {
            looks_ahead: self.looks_ahead,
            vectors: self.building.times_tensor(network.table.val()).into(),
            offsets: examples.offsets.clone(),
            layers: [network.direct, network.into_hidden, network.from_hidden]
                .map(|layer| layer.val().into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::behaviour::two_tastes;

    #[test]
    fn scoring_gives_the_logits_that_training_does_and_contributions_add_up_to_them() {
        let ((graph, feedback), rng) = (two_tastes(), &mut SmallRng::seed_from_u64(1));
        let settings = Settings { dimension: 8, hidden: 16, ..Settings::default() };
        let learner = TasteLearner::new(&settings, &graph, feedback.item_count(), true);
        let examples = learner.examples(&feedback);
        let network = learner.network(&examples, rng, &Device::flex());
        let network = Network {
            from_hidden: Matrix::random(16, 8, 1.0, rng).into_weights(&Device::flex()),
            ..network
        };
        let taste = feedback.taste(0).asked(When::Now);
        let history = taste.ratings();
        let rows = channels(history, true, When::Now)
            .into_iter()
            .map(|row| row.into_iter().map(|(at, weight)| (history[at].item, weight)));
        let batch = Batch {
            channels: Arc::new(Sparse::from_rows(40, rows)),
            lengths: Matrix::from_fn(1, LENGTH_INPUTS, |_, at| {
                length_inputs(history.len(), When::Now)[at]
            }),
            dropout: Matrix::from_fn(1, 64, |_, _| 1.0),
            choices: Arc::new(Sparse::from_rows(40, [[(7, 1.0)]])),
            ..learner.batch(&examples, examples.users.as_ref().unwrap(), rng)
        };
        let trained = Matrix::from(learner.logits(&network, &batch)).values[0];
        let logit = |model: &TasteModel| model.logits(std::slice::from_ref(&taste))[(0, 7)];
        let mut model = learner.model(network, &examples);
        assert!(
            (logit(&model) - examples.offsets[7] - trained).abs() < 1e-5 && trained.abs() > 1e-3
        );

        model.layers[..2].iter_mut().for_each(|layer| layer.values[64 * layer.width..].fill(0.0));
        let parts: f32 = model.contributions(&taste, &[7]).values.iter().sum();
        assert!((logit(&model) - examples.offsets[7] - parts).abs() < 1e-5);
    }
}
