//! Deals the training feedback into batches of groups, each group being some of one user's examples.

use rand::{rngs::SmallRng, seq::SliceRandom};
use reelgraph_recommend::{Feedback, Graph, Item, sample_ripple_set};

use super::{batch::Batch, settings::Settings};
use crate::sampler::{Sampler, in_batches};

struct Group {
    user: usize,
    items: Vec<Item>,
    signs: Vec<f32>,
}

pub struct Examples<'a> {
    graph: &'a Graph,
    pub sampler: Sampler,
    settings: &'a Settings,
    seeds: Vec<Vec<Item>>,
}

impl<'a> Examples<'a> {
    pub fn new(graph: &'a Graph, feedback: &Feedback, settings: &'a Settings) -> Self {
        let seeds = (0..feedback.user_count()).map(|user| feedback.likes(user)).collect();
        Self { graph, sampler: Sampler::new(feedback), settings, seeds }
    }

    /// Every example once, each batch with the sign of each candidate.
    pub fn epoch(&self, rng: &mut SmallRng, deal: &mut dyn FnMut((Batch, Vec<f32>))) {
        let mut groups = Vec::new();
        for user in self.sampler.users().filter(|&user| !self.seeds[user].is_empty()) {
            let mut examples = self.sampler.labelled(user, false, rng);
            examples.shuffle(rng);
            groups.extend(examples.chunks(self.settings.group_size).map(|examples| {
                let (items, signs) = examples.iter().map(|&(_, item, sign)| (item, sign)).unzip();
                Group { user, items, signs }
            }));
        }
        in_batches(groups, self.settings.groups_per_batch, rng, |groups, rng| {
            deal(self.batch(groups, rng))
        });
    }

    fn batch(&self, groups: &[Group], rng: &mut SmallRng) -> (Batch, Vec<f32>) {
        let Settings { hops, ripple_size, .. } = *self.settings;
        let rippled: Vec<_> = (groups.iter())
            .map(|group| {
                let seeds = &self.seeds[group.user];
                (sample_ripple_set(self.graph, seeds, hops, ripple_size, rng), &group.items[..])
            })
            .collect();
        let batch = Batch::new(self.graph, hops, &rippled);
        let mut signs = vec![0.0; batch.groups * batch.width];
        for (row, group) in signs.chunks_mut(batch.width).zip(groups) {
            row[..group.signs.len()].copy_from_slice(&group.signs);
        }
        (batch, signs)
    }
}
