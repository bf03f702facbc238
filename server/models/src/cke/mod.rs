//! CKE (Zhang et al., "Collaborative Knowledge Base Embedding for Recommender Systems", KDD 2016).
//!
//! An item's vector is `η + v + X + Z`: a free offset, its entity vector under TransR, and the
//! middle layers of autoencoders on its summary and on its poster. All are trained together with
//! BPR's pairwise loss. The paper's Gaussian priors are the L2 terms.

mod posters;
mod structure;
mod text;

use burn::{
    module::Module,
    tensor::{Device, Tensor},
};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Split};

use self::{
    posters::{PosterCoder, Posters},
    structure::{Facts, Quadruples, TransR},
    text::{Bags, Noised, TextCoder},
};
use crate::{
    Error, Trained,
    descent::{Learner, Measure, Schedule, learn},
    device::rows,
    factors::{
        Factors, Tables,
        bpr::{Preferences, pairwise_loss},
        penalty,
    },
    run::Run,
    sampler::{Sampler, in_batches},
    settings::settings,
};

settings! {
    structure: bool = true;
    text: bool = true;
    posters: bool = true;
    dimension: usize = 96, 1..=512;
    batch_size: usize = 16_384, 1..=1_000_000;
    epochs: usize = 60, 1..=10_000;
    patience: usize = 8, 1..=10_000;
    learning_rate: f64 = 0.005, 0.0..=10.0;
    l2_weight: f64 = 0.004, 0.0..=100.0;
    /// The higher, the more of an item's vector must come from what is known of it.
    offset_weight: f64 = 0.01, 0.0..=100.0;
    structure_weight: f64 = 0.3, 0.0..=100.0;
    rebuilding_weight: f64 = 0.1, 0.0..=100.0;
    /// The share of words that are hidden, and the deviation of the noise on pixels.
    noise: f64 = 0.2, 0.0..=0.9;
}

/// How many items each autoencoder rebuilds in a step.
const REBUILT: usize = 64;

/// A part is `None` when it is switched off, or no item has what it reads.
struct Cke {
    settings: Settings,
    items: usize,
    facts: Option<Facts>,
    bags: Option<Bags>,
    posters: Option<Posters>,
}

#[derive(Module, Debug)]
struct Network {
    tables: Tables,
    structure: Option<TransR>,
    text: Option<TextCoder>,
    posters: Option<PosterCoder>,
}

struct Batch {
    preferences: Preferences,
    quadruples: Option<Quadruples>,
    words: Option<Noised>,
    pixels: Option<[crate::math::Matrix; 2]>,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let (settings, items, knowledge): (Settings, _, _) =
        (run.settings()?, run.item_count, run.knowledge);
    if settings.structure {
        run.require(run.graph().facts().next().is_some(), "a graph (or structure=false)")?;
    }
    let cke = Cke {
        facts: settings.structure.then(|| Facts::of(run.graph())),
        bags: settings.text.then(|| Bags::of(&knowledge.summaries, items)).flatten(),
        posters: if settings.posters {
            Posters::of(&knowledge.posters, items, &run.device()?)
        } else {
            None
        },
        settings,
        items,
    };
    learn(run, split, &cke)
}

impl Cke {
    /// Every item's row: its vector, and then its bias.
    fn items(&self, network: &Network, words: Option<&Noised>) -> Tensor<2> {
        let parts = [
            network.structure.as_ref().map(|part| part.items(self.items)),
            network
                .text
                .as_ref()
                .zip(self.bags.as_ref())
                .map(|(part, bags)| part.items(bags, words)),
            network
                .posters
                .as_ref()
                .zip(self.posters.as_ref())
                .map(|(part, posters)| part.items(posters)),
        ];
        parts.into_iter().flatten().fold(network.tables.items.val(), |sum, part| sum + part)
    }
}

impl Learner for Cke {
    type Network = Network;
    type Examples = Sampler;
    type Batch = Batch;
    type Model = Factors;

    fn schedule(&self) -> Schedule {
        Schedule::steady(self.settings.epochs, self.settings.patience, self.settings.learning_rate)
    }

    fn measure(&self) -> Measure {
        Measure::Ndcg
    }

    fn examples(&self, feedback: &Feedback) -> Sampler {
        Sampler::new(feedback)
    }

    fn network(&self, sampler: &Sampler, rng: &mut SmallRng, device: &Device) -> Network {
        let width = self.settings.dimension + 1;
        Network {
            tables: Tables::new(
                sampler.users().len(),
                self.items,
                self.settings.dimension,
                rng,
                device,
            ),
            structure: self.facts.as_ref().map(|facts| TransR::new(facts, width, rng, device)),
            text: self.bags.as_ref().map(|bags| TextCoder::new(bags, width, rng, device)),
            posters: self.posters.as_ref().map(|_| PosterCoder::new(width, rng, device)),
        }
    }

    fn epoch(&self, sampler: &Sampler, rng: &mut SmallRng, deal: &mut dyn FnMut(Batch)) {
        in_batches(sampler.preferences(rng), self.settings.batch_size, rng, |triples, rng| {
            deal(Batch {
                preferences: Preferences::of(triples),
                quadruples: self.facts.as_ref().map(|facts| facts.sample(triples.len() / 2, rng)),
                words: self.bags.as_ref().map(|bags| bags.noised(self.settings.noise, rng)),
                pixels: self
                    .posters
                    .as_ref()
                    .map(|posters| posters.noised(self.settings.noise as f32, rng)),
            });
        });
    }

    fn loss(
        &self,
        network: &Network,
        Batch { preferences, quadruples, words, pixels }: Batch,
    ) -> Tensor<1> {
        let Settings { l2_weight, offset_weight, structure_weight, rebuilding_weight, .. } =
            self.settings;
        let items = rows(self.items(network, words.as_ref()), preferences.items.clone());
        let (users, offsets) = network.tables.look_up(preferences.users, preferences.items);
        let penalties = (penalty(&users) + penalty(&items) * 2.0) * l2_weight
            + penalty(&offsets) * offset_weight;
        let parts = [
            network
                .structure
                .as_ref()
                .zip(quadruples)
                .map(|(part, quadruples)| part.loss(quadruples) * structure_weight),
            network
                .text
                .as_ref()
                .zip(words)
                .map(|(part, words)| part.loss(words) * rebuilding_weight),
            network
                .posters
                .as_ref()
                .zip(pixels)
                .map(|(part, pixels)| part.loss(pixels) * rebuilding_weight),
        ];
        parts
            .into_iter()
            .flatten()
            .fold(pairwise_loss(users, items) + penalties, |sum, part| sum + part)
    }

    fn model(&self, network: Network, _: &Sampler) -> Factors {
        Factors::new(network.tables.users.val().into(), self.items(&network, None).into(), 0.0)
    }
}

#[cfg(test)]
#[test]
fn each_part_changes_the_scores() {
    crate::behaviour::assert_each_changes_the_scores(
        "cke",
        &[("structure", "false"), ("text", "false"), ("posters", "false")],
    );
}
