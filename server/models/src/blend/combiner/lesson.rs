//! One validating user's candidates, for a combiner to learn from or be judged on.

use rand::{
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use reelgraph_recommend::{Item, Ranked, Taste, best};

use super::{INPUTS, length_inputs};
use crate::{
    blend::signals::{EASE, NEAR, NETWORK, SIGNALS, Signals},
    math::add_scaled,
};

/// A lesson is taught on its answers, the items that are likely to score best, and a sample of the rest.
pub const CANDIDATES: usize = 320;
const LEADERS: usize = 128;
/// With the baseline's scores, these signals pick the leaders.
const LEADING: [(usize, f32); 3] = [(NETWORK, 1.2), (EASE, 1.2), (NEAR, 0.3)];

pub struct Lesson {
    /// Candidates by inputs.
    pub inputs: Vec<f32>,
    /// Added to each candidate's score.
    pub offsets: Vec<f32>,
    /// The logarithm of how many items each candidate stands for.
    pub multiples: Vec<f32>,
    pub baseline: Vec<f32>,
    /// The answers are the first candidates.
    pub answers: usize,
}

impl Lesson {
    pub fn of(
        signals: &Signals,
        taste: &Taste,
        answers: &[Item],
        width: usize,
        rng: &mut SmallRng,
    ) -> Self {
        let mut scores = signals.baseline.clone();
        LEADING
            .iter()
            .for_each(|&(row, weight)| add_scaled(&mut scores, weight, signals.values.row(row)));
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
        let mut multiples = vec![0.0; certain];
        multiples.resize(
            candidates.len(),
            (left as f32 / (candidates.len() - certain).max(1) as f32).ln(),
        );
        multiples.resize(width, -1e4);

        let (shortness, lengths) = length_inputs(signals);
        let mut inputs = Vec::with_capacity(width * INPUTS);
        for &item in &candidates {
            let values = (0..SIGNALS).map(|signal| signals.values[(signal, item as usize)]);
            inputs
                .extend(values.clone().chain(values.map(|value| value * shortness)).chain(lengths));
        }
        inputs.resize(width * INPUTS, 0.0);
        let [offsets, baseline] = [&signals.offsets, &signals.baseline].map(|all| {
            let own = candidates.iter().map(|&item| all[item as usize]);
            own.chain(std::iter::repeat(0.0)).take(width).collect()
        });
        Self { inputs, offsets, multiples, baseline, answers: answer_count }
    }

    /// The NDCG that these scores of the candidates would give over the whole catalogue.
    pub fn ndcg(&self, scores: &[f32]) -> f64 {
        let mut order: Vec<_> = (0..scores.len()).rev().collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let gain = |ahead: f64| (ahead + 2.0).log2().recip();
        let (mut ahead, mut gained) = (0.0, 0.0);
        for candidate in order {
            gained += if candidate < self.answers { gain(ahead) } else { 0.0 };
            ahead += f64::from(self.multiples[candidate].exp());
        }
        gained / (0..self.answers).map(|ahead| gain(ahead as f64)).sum::<f64>()
    }
}
