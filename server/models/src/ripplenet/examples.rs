//! Deals the training feedback into batches, one epoch at a time.

use rand::{rngs::SmallRng, seq::SliceRandom};
use reelgraph_recommend::{Feedback, Graph, Item, Scale, sample_ripple_set};

use super::{batch::Batch, settings::Settings};

/// Small data sets get smaller batches, so that an epoch still takes this many steps.
const LEAST_STEPS: usize = 32;

/// Some of one user's examples.
struct Group {
    user: usize,
    items: Vec<Item>,
    signs: Vec<f32>,
}

pub struct Examples<'a> {
    graph: &'a Graph,
    pub feedback: Feedback,
    settings: &'a Settings,
    seeds: Vec<Vec<Item>>,
}

impl<'a> Examples<'a> {
    pub fn new(graph: &'a Graph, feedback: &Feedback, settings: &'a Settings) -> Self {
        let seeds = (0..feedback.user_count()).map(|user| feedback.likes(user)).collect();
        Self { graph, feedback: feedback.clone(), settings, seeds }
    }

    /// Every example once, each batch with the sign of each candidate.
    pub fn epoch(&self, rng: &mut SmallRng) -> impl Iterator<Item = (Batch, Vec<f32>)> {
        let mut groups = Vec::new();
        for user in (0..self.seeds.len()).filter(|&user| !self.seeds[user].is_empty()) {
            let mut examples = self.examples_of(user, rng);
            examples.shuffle(rng);
            groups.extend(examples.chunks(self.settings.group_size).map(|examples| {
                let (items, signs) = examples.iter().copied().unzip();
                Group { user, items, signs }
            }));
        }
        groups.shuffle(rng);
        let per_batch = groups.len().div_ceil(LEAST_STEPS).min(self.settings.groups_per_batch);
        let steps = groups.len().div_ceil(per_batch);
        (0..steps).map(move |step| {
            self.batch(&groups[step * groups.len() / steps..(step + 1) * groups.len() / steps], rng)
        })
    }

    /// Labelled data brings its own negatives. Ratings get one unseen item for each like.
    fn examples_of(&self, user: usize, rng: &mut SmallRng) -> Vec<(Item, f32)> {
        let likes = &self.seeds[user];
        let negatives: Vec<Item> = match self.feedback.scale() {
            Scale::Labels => (self.feedback.history(user).iter())
                .filter(|entry| !Scale::Labels.is_like(entry.value))
                .map(|entry| entry.item)
                .collect(),
            Scale::Stars => {
                likes.iter().filter_map(|_| self.feedback.sample_unseen(user, rng)).collect()
            }
        };
        let likes = likes.iter().map(|&item| (item, 1.0));
        likes.chain(negatives.into_iter().map(|item| (item, -1.0))).collect()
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
