//! Scores with trained weights.

use std::{cmp::Reverse, sync::Arc};

use rand::{SeedableRng, rngs::SmallRng};
use rayon::prelude::*;
use reelgraph_recommend::{
    Cause, Feedback, Graph, Item, Request, ScoreError, Scorer, Taste, Triple, sample_ripple_set,
};

use serde::{Deserialize, Serialize};

use super::{batch::Batch, fused, network::Network, settings::Settings};
use crate::{math::Matrix, model::saved};

/// Candidates × triples in one batch: about what a CPU core keeps in cache, or what fills a GPU.
const CPU_BATCH_CELLS: usize = 1 << 18;
const GPU_BATCH_CELLS: usize = 1 << 23;
/// Longer requests are cut into groups of this many candidates.
const WIDEST_GROUP: usize = 512;
/// How many of the most liked items stand in for the seeds of someone with none.
const STAND_IN_SEEDS: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct RippleNet {
    #[serde(with = "super::weights")]
    pub(super) network: Network,
    pub(super) ripple_size: usize,
    pub(super) graph: Arc<Graph>,
    pub(super) settings: Settings,
    seed: u64,
    items: usize,
    stand_in_seeds: Vec<Item>,
}

/// Part of a request.
struct Group<'a> {
    request: usize,
    seeds: &'a [Item],
    items: &'a [Item],
}

impl RippleNet {
    pub(super) fn new(
        network: Network,
        graph: Arc<Graph>,
        feedback: &Feedback,
        settings: &Settings,
        seed: u64,
    ) -> Self {
        let likes = feedback.like_counts();
        let mut stand_in_seeds: Vec<Item> =
            (0..likes.len() as Item).filter(|&item| likes[item as usize] > 0).collect();
        stand_in_seeds.sort_by_key(|&item| Reverse(likes[item as usize]));
        stand_in_seeds.truncate(STAND_IN_SEEDS);
        Self {
            network,
            ripple_size: settings.scoring_ripple_size,
            graph,
            settings: settings.clone(),
            seed,
            items: likes.len(),
            stand_in_seeds,
        }
    }

    /// Drawn with a generator that only the seeds decide, so the same seeds always score the same.
    pub(super) fn ripple_set(&self, seeds: &[Item]) -> Vec<Triple> {
        let seeds = if seeds.is_empty() { &self.stand_in_seeds } else { seeds };
        let mix = |hash: u64, &item: &Item| (hash ^ u64::from(item)).wrapping_mul(0x100_0000_01b3);
        let mut rng = SmallRng::seed_from_u64(seeds.iter().fold(self.seed, mix));
        sample_ripple_set(&self.graph, seeds, self.settings.hops, self.ripple_size, &mut rng)
    }

    /// Runs `forward` on batches of `groups`, which must come widest first, and returns a row for
    /// each group.
    fn in_batches(
        &self,
        mut groups: &[Group],
        forward: impl Fn(Batch) -> Matrix + Sync,
    ) -> Result<Vec<Vec<f32>>, ScoreError> {
        let on_cpu = self.network.is_on_cpu();
        let cells = if on_cpu { CPU_BATCH_CELLS } else { GPU_BATCH_CELLS };
        let mut batches = Vec::new();
        while let Some(widest) = groups.first() {
            let width = widest.items.len().max(self.settings.dimension);
            let (batch, rest) =
                groups.split_at((cells / (width * self.ripple_size)).clamp(1, groups.len()));
            batches.push(batch);
            groups = rest;
        }
        let run = |groups: &&[Group]| {
            let rippled: Vec<_> = groups
                .par_iter()
                .map(|group| (self.ripple_set(group.seeds), group.items))
                .collect();
            forward(Batch::new(&self.graph, self.settings.hops, &rippled)).into_rows()
        };
        ScoreError::unless_finite(match on_cpu {
            true => batches.par_iter().flat_map_iter(run).collect(),
            false => batches.iter().flat_map(run).collect(),
        })
    }
}

impl Scorer for RippleNet {
    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let mut groups = Vec::new();
        let seeds: Vec<_> = requests.iter().map(|request| request.taste.likes()).collect();
        for (request, (Request { items, .. }, seeds)) in requests.iter().zip(&seeds).enumerate() {
            groups.extend(items.chunks(WIDEST_GROUP).map(|items| Group { request, seeds, items }));
        }
        // Like widths waste little on padding. The sort is stable and a request's last group is its
        // narrowest, so its groups stay in order.
        groups.sort_by_key(|group| Reverse(group.items.len()));
        let (network, update) = (&self.network, self.settings.item_update);
        let rows = self.in_batches(&groups, |batch| match fused::fits(network, &batch) {
            true => fused::logits(network, &batch, update),
            false => network.logits(&network.embed(batch), update).into(),
        })?;
        let mut scores = vec![Vec::new(); requests.len()];
        for (group, row) in groups.iter().zip(rows) {
            scores[group.request].extend(&row[..group.items.len()]);
        }
        Ok(scores)
    }

    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let seeds: Vec<_> = tastes.iter().map(Taste::likes).collect();
        let groups: Vec<_> = (seeds.iter().enumerate())
            .map(|(request, seeds)| Group { request, seeds, items: &[0] })
            .collect();
        self.in_batches(&groups, |batch| {
            let batch = self.network.embed(batch);
            self.network.even_attention_logits(batch, self.items, self.settings.item_update).into()
        })
    }

    fn shortlist_length(&self) -> usize {
        self.settings.shortlist
    }

    fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        self.most_attended_paths(&taste.likes(), items)
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved(self)
    }
}
