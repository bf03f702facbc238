//! The text CNN. An item's features come from a dense layer over its id's embedding and its
//! summary, convolved and max-pooled. A user's come from a dense layer over their id's embedding.
//! The two are trained to predict stars by their product. With no summaries only the ids are left.

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor, activation::relu},
};
use rand::rngs::SmallRng;
use reelgraph_recommend::Feedback;

use reelgraph_recommend::Words;

use crate::{
    descent::{Learner, Measure, Schedule},
    device::rows,
    factors::{
        Factors, Tables,
        funk_svd::{Batch, Ratings, Settings, squared_error},
        predict,
    },
    math::{Layer, Matrix},
    run::Run,
};

const VOCABULARY: usize = 3000;
/// Of each summary's first this many words, a filter reads `WINDOW` at a time.
const LENGTH: usize = 32;
const WINDOW: usize = 3;
const WORD_DIMENSION: usize = 8;
const FILTERS: usize = 12;

pub struct TextCnn<'a> {
    settings: &'a Settings,
    vocabulary: usize,
    /// `LENGTH` words for each item, made up with a blank that is numbered last. Empty with no text.
    words: Vec<i32>,
}

#[derive(Module, Debug)]
pub struct Network {
    ids: Tables,
    words: Param<Tensor<2>>,
    filters: Layer,
    from_text: Layer,
    from_user: Layer,
    from_item: Layer,
}

impl<'a> TextCnn<'a> {
    pub fn new(settings: &'a Settings, run: &Run) -> Self {
        let Words { vocabulary, texts, .. } =
            Words::of(&run.knowledge.summaries, run.item_count, VOCABULARY);
        let padded = |text: Vec<u32>| {
            text.into_iter()
                .chain(std::iter::repeat(vocabulary as u32))
                .take(LENGTH)
                .map(|word| word as i32)
        };
        Self {
            settings,
            vocabulary,
            words: texts.into_iter().filter(|_| vocabulary > 0).flat_map(padded).collect(),
        }
    }

    /// Every user's features, and every item's.
    fn features(&self, network: &Network) -> (Tensor<2>, Tensor<2>) {
        let mut items = network.from_item.forward(network.ids.items.val());
        if !self.words.is_empty() {
            items = items
                + network.from_text.forward(convolve(
                    network.words.val(),
                    &network.filters,
                    &self.words,
                    LENGTH,
                ));
        }
        (network.from_user.forward(network.ids.users.val()), items)
    }
}

/// Each filter's strongest response to any window of each text. `[texts, filters]`
fn convolve(vectors: Tensor<2>, filters: &Layer, words: &[i32], length: usize) -> Tensor<2> {
    let (texts, places, dimension) = (words.len() / length, length + 1 - WINDOW, vectors.dims()[1]);
    let windows =
        words.chunks(length).flat_map(|text| text.windows(WINDOW)).flatten().copied().collect();
    let responses =
        filters.forward(rows(vectors, windows).reshape([texts * places, WINDOW * dimension]));
    let filters = responses.dims()[1];
    relu(responses.reshape([texts, places, filters]).max_dim(1).reshape([texts, filters]))
}

impl Learner for TextCnn<'_> {
    type Network = Network;
    type Examples = Ratings;
    type Batch = Batch;
    type Model = Factors;

    fn schedule(&self) -> Schedule {
        Schedule { weight_decay: 0.5, ..self.settings.schedule() }
    }

    fn measure(&self) -> Measure {
        Measure::Rmse
    }

    fn examples(&self, feedback: &Feedback) -> Ratings {
        Ratings::of(feedback)
    }

    fn network(&self, ratings: &Ratings, rng: &mut SmallRng, device: &Device) -> Network {
        let width = self.settings.dimension + 1;
        Network {
            ids: self.settings.network(ratings, rng, device),
            words: Matrix::random(self.vocabulary + 1, WORD_DIMENSION, 0.05, rng)
                .into_weights(device),
            filters: Layer::new(WINDOW * WORD_DIMENSION, FILTERS, rng, device),
            from_text: Layer::new(FILTERS, width, rng, device),
            from_user: Layer::new(width, width, rng, device),
            from_item: Layer::new(width, width, rng, device),
        }
    }

    fn epoch(&self, ratings: &Ratings, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        // Every step reads every summary, so steps are few and large.
        ratings.deal(4 * self.settings.batch_size, rng, deal);
    }

    fn loss(&self, network: &Network, Batch { pairs, penalty_weight }: Batch) -> Tensor<1> {
        let (users, items) = self.features(network);
        let predicted = predict(rows(users, pairs.users), rows(items, pairs.items));
        squared_error(predicted, pairs.targets)
            + self.settings.penalty(&network.ids) * penalty_weight
    }

    fn model(&self, network: Network, ratings: &Ratings) -> Factors {
        let (users, items) = self.features(&network);
        Factors::new(users.into(), items.into(), ratings.mean)
    }
}

#[cfg(test)]
#[test]
fn a_filter_gives_its_strongest_response() {
    let table = |values: &[f32]| {
        Matrix { height: values.len(), width: 1, values: values.to_vec() }
            .into_weights(&Device::flex())
    };
    let filter = Layer { weights: table(&[1.0, 2.0, -1.0]), bias: table(&[0.5]) };
    // The first text's windows give 1 + 4 - 3 and 2 + 6 - 1. The second's are below 0.
    let pooled =
        convolve(table(&[1.0, 2.0, 3.0, -2.0]).val(), &filter, &[0, 1, 2, 0, 3, 3, 3, 3], 4);
    assert_eq!(Matrix::from(pooled).values, [7.5, 0.0]);
}
