//! A stacked denoising autoencoder of six layers on each summary's bag of words. The third layer
//! is the item's text vector.

use std::sync::Arc;

use burn::{
    module::Module,
    tensor::{Device, Tensor},
};
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};

use super::REBUILT;
use reelgraph_recommend::Words;

use crate::{
    device::column,
    math::{Layer, Matrix, Products, Sparse},
};

const VOCABULARY: usize = 3000;
const HIDDEN: usize = 64;

/// Items by words, weighted by rarity, each row of length 1.
pub struct Bags {
    clean: Arc<Sparse>,
    /// The items that have any words.
    written: Vec<u32>,
}

/// The bags with some words hidden.
pub struct Noised {
    all: Arc<Sparse>,
    /// A few of them, and what they should be rebuilt to.
    few: Arc<Sparse>,
    targets: Matrix,
}

impl Bags {
    pub fn of(summaries: &[String], items: usize) -> Option<Self> {
        let words = Words::of(summaries, items, VOCABULARY);
        let bag = |mut text: Vec<u32>| {
            text.sort_unstable();
            text.dedup();
            text.into_iter()
                .map(|word| (word, (items as f32 / words.holders[word as usize] as f32).ln()))
        };
        let clean =
            Sparse::from_rows(words.vocabulary, words.texts.into_iter().map(bag)).with_unit_rows();
        let written: Vec<_> =
            (0..items as u32).filter(|&item| !clean.row(item as usize).is_empty()).collect();
        (!written.is_empty()).then(|| Self { clean: Arc::new(clean), written })
    }

    pub fn noised(&self, hidden_share: f64, rng: &mut SmallRng) -> Noised {
        let mut all = Sparse::new(self.clean.width());
        for bag in self.clean.rows() {
            all.push(
                bag.iter()
                    .filter(|_| !rng.random_bool(hidden_share))
                    .map(|&(word, weight)| (word, weight / (1.0 - hidden_share as f32))),
            );
        }
        let few: Vec<_> = self.written.choose_multiple(rng, REBUILT).copied().collect();
        let mut targets = Matrix::zeros(few.len(), self.clean.width());
        few.iter()
            .enumerate()
            .for_each(|(row, &item)| self.clean.add_rows(&[(item, 1.0)], targets.row_mut(row)));
        Noised { few: Arc::new(all.select_rows(&few)), all: Arc::new(all), targets }
    }
}

#[derive(Module, Debug)]
pub struct TextCoder {
    layers: Vec<Layer>,
}

impl TextCoder {
    pub fn new(bags: &Bags, width: usize, rng: &mut SmallRng, device: &Device) -> Self {
        let sizes = [bags.clean.width(), HIDDEN, HIDDEN, width, HIDDEN, HIDDEN, bags.clean.width()];
        Self {
            layers: sizes
                .array_windows()
                .map(|&[inputs, outputs]| Layer::new(inputs, outputs, rng, device))
                .collect(),
        }
    }

    fn encode(&self, bags: &Arc<Sparse>) -> Tensor<2> {
        let first =
            (bags.times_tensor(self.layers[0].weights.val()) + self.layers[0].bias.val()).tanh();
        self.layers[2].forward(self.layers[1].forward(first).tanh())
    }

    /// An item with no summary gets 0.
    pub fn items(&self, bags: &Bags, noised: Option<&Noised>) -> Tensor<2> {
        let vectors = self.encode(noised.map_or(&bags.clean, |noised| &noised.all));
        let written = column(
            bags.clean.rows().map(|bag| f32::from(!bag.is_empty())).collect(),
            &vectors.device(),
        );
        vectors * written
    }

    /// The squared distance of each rebuilt bag from the clean one.
    pub fn loss(&self, noised: Noised) -> Tensor<1> {
        let middle = self.encode(&noised.few);
        let targets = noised.targets.into_tensor(&middle.device());
        let rebuilt = self.layers[5]
            .forward(self.layers[4].forward(self.layers[3].forward(middle).tanh()).tanh());
        crate::factors::penalty(&(rebuilt - targets))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_layer_and_the_loss_match_a_worked_case() {
        let one = |value| Matrix { height: 1, width: 1, values: vec![value] };
        let layer = || Layer {
            weights: one(2.0).into_weights(&Device::flex()),
            bias: one(-0.5).into_weights(&Device::flex()),
        };
        let coder = TextCoder { layers: (0..6).map(|_| layer()).collect() };
        let bags = Bags {
            clean: Arc::new(Sparse::from_rows(1, [vec![(0, 1.0)], vec![]])),
            written: vec![0],
        };
        let three = |input: f32| 2.0 * (2.0 * (2.0 * input - 0.5).tanh() - 0.5).tanh() - 0.5;
        let vectors = Matrix::from(coder.items(&bags, None)).values;
        assert!((vectors[0] - three(1.0)).abs() < 1e-5 && vectors[1] == 0.0);

        let hidden = Arc::new(Sparse::from_rows(1, [[]]));
        let loss: f32 = coder
            .loss(Noised { all: hidden.clone(), few: hidden, targets: one(1.0) })
            .into_scalar();
        assert!((loss - (three(three(0.0)) - 1.0).powi(2)).abs() < 1e-4);
    }
}
