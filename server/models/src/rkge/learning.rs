//! Trains the path model by cross-entropy, and scores with it.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::{Rng, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use rayon::prelude::*;
use reelgraph_recommend::{Feedback, Item, Request, Scale, ScoreError, Scorer, Taste};

use super::{
    Settings,
    encoder::Encoder,
    paths::{Path, Walker},
};
use crate::{
    descent::{Learner, Measure, Schedule, logistic_loss, score_in_chunks},
    run::Run,
    sampler::{Sampler, in_batches},
};

const PAIRS_PER_BATCH: usize = 1024;

pub struct PathLearner<'a> {
    pub run: &'a Run<'a>,
    pub settings: &'a Settings,
}

pub struct PathModel {
    encoder: Encoder,
    walker: Arc<Walker>,
    paths: usize,
    items: usize,
}

impl PathLearner<'_> {
    /// Items with their signs. Unseen items make up the negatives to as many as the positives.
    fn examples_of(&self, sampler: &Sampler, user: usize, rng: &mut SmallRng) -> Vec<(Item, f32)> {
        let bar = if sampler.feedback.scale() == Scale::Stars {
            self.settings.threshold as f32
        } else {
            0.0
        };
        let signed = sampler
            .feedback
            .history(user)
            .iter()
            .map(|entry| (entry.item, if entry.value > bar { 1.0 } else { -1.0 }));
        let mut examples: Vec<_> = signed.collect();
        let wanting = examples.iter().map(|example| example.1).sum::<f32>() as usize;
        examples.extend((0..wanting).filter_map(|_| Some((sampler.unseen(user, rng)?, -1.0))));
        examples.partial_shuffle(rng, self.settings.examples_per_user).0.to_vec()
    }
}

impl Learner for PathLearner<'_> {
    type Network = Encoder;
    type Examples = (Sampler, Arc<Walker>);
    type Batch = (Vec<Path>, Vec<f32>);
    type Model = PathModel;

    fn schedule(&self) -> Schedule {
        Schedule {
            weight_decay: 0.05,
            closing_share: 0.1,
            ..Schedule::steady(
                self.settings.epochs,
                self.settings.patience,
                self.settings.learning_rate,
            )
        }
    }

    fn measure(&self) -> Measure {
        Measure::Auc
    }

    fn examples(&self, feedback: &Feedback) -> Self::Examples {
        (Sampler::new(feedback), Arc::new(Walker::new(self.run.graph().clone(), feedback)))
    }

    fn network(
        &self,
        (_, walker): &Self::Examples,
        rng: &mut SmallRng,
        device: &Device,
    ) -> Encoder {
        Encoder::new(walker.entity_count(), self.settings.dimension, rng, device)
    }

    fn epoch(
        &self,
        (sampler, walker): &Self::Examples,
        rng: &mut SmallRng,
        deal: &mut dyn FnMut(Self::Batch),
    ) {
        let seed: u64 = rng.random();
        let walk = |user: usize| {
            let (origin, mut rng) = (
                walker.from(Some(user), sampler.feedback.likes(user)),
                SmallRng::seed_from_u64(seed ^ user as u64),
            );
            let examples = self.examples_of(sampler, user, &mut rng).into_iter();
            examples
                .map(move |(item, sign)| (origin.paths(item, self.settings.paths, &mut rng), sign))
        };
        in_batches(
            sampler.users().into_par_iter().flat_map_iter(walk).collect(),
            PAIRS_PER_BATCH,
            rng,
            |examples, _| {
                deal((
                    examples.iter().flat_map(|example| example.0.clone()).collect(),
                    examples.iter().map(|example| example.1).collect(),
                ));
            },
        );
    }

    fn loss(&self, encoder: &Encoder, (paths, signs): Self::Batch) -> Tensor<1> {
        logistic_loss(encoder.logits(&paths, self.settings.paths), signs)
    }

    fn model(&self, encoder: Encoder, (_, walker): &Self::Examples) -> PathModel {
        PathModel {
            encoder,
            walker: walker.clone(),
            paths: self.settings.paths,
            items: self.run.item_count,
        }
    }
}

impl Scorer for PathModel {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let everything = |taste: &Taste| Request {
            taste: taste.clone(),
            items: (0..self.items as Item).collect(),
        };
        self.score(&tastes.iter().map(everything).collect::<Vec<_>>())
    }

    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let walk = |request: &Request| {
            let origin = self.walker.from(request.taste.user, request.taste.likes());
            // Only the pair decides its paths, so it scores the same whatever else is asked.
            let seed =
                |item: Item| (request.taste.user.unwrap_or(0) as u64) << 32 | u64::from(item);
            request
                .items
                .iter()
                .map(|&item| {
                    origin.paths(item, self.paths, &mut SmallRng::seed_from_u64(seed(item)))
                })
                .collect::<Vec<_>>()
        };
        let pairs: Vec<_> = requests.par_iter().flat_map_iter(walk).collect();
        score_in_chunks(requests, &pairs, PAIRS_PER_BATCH, &self.encoder.device(), |pairs| {
            self.encoder.logits(&pairs.concat(), self.paths)
        })
    }
}
