//! The interface of a trained model.

use crate::{Item, Ranked, Taste, Triple};

/// The most rows of `screen` that `score` holds at once.
const SCREENED_AT_ONCE: usize = 256;
const CAUSES: usize = 5;

/// Items to score for one user.
#[derive(Clone, Debug)]
pub struct Request {
    pub taste: Taste,
    pub items: Vec<Item>,
}

#[derive(Debug, thiserror::Error)]
#[error("the model gave a score that is not a number; train it with a lower learning_rate")]
pub struct ScoreError;

impl ScoreError {
    pub fn unless_finite(rows: Vec<Vec<f32>>) -> Result<Vec<Vec<f32>>, Self> {
        let finite = |row: &Vec<f32>| row.iter().fold(true, |all, score| all & score.is_finite());
        if rows.iter().all(finite) { Ok(rows) } else { Err(Self) }
    }
}

/// A liked item that raised another's score.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub seed: Item,
    /// Its part of all that the user's likes added, from 0 to 1.
    pub share: f32,
    pub basis: Basis,
}

impl Cause {
    /// The largest of these contributions, each a liked item and what it added.
    pub fn largest(contributions: impl Iterator<Item = (Item, f32, Basis)>) -> Vec<Self> {
        let mut helped: Vec<_> = contributions.filter(|&(_, added, _)| added > 0.0).collect();
        let total: f32 = helped.iter().map(|&(_, added, _)| added).sum();
        helped.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let cause =
            |(seed, added, basis): (Item, f32, Basis)| Self { seed, share: added / total, basis };
        helped.into_iter().take(CAUSES).map(cause).collect()
    }
}

/// How the model knows that a seed bears on an item.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// Some users like both.
    Users,
    /// From what the two items share in the graph.
    Graph,
    /// From its weights, with no such fact behind them.
    Weights,
    /// It attended to this path from the seed.
    Attention(Vec<Triple>),
}

/// Higher scores are better. An item's score depends on the taste alone, never on what else is
/// asked, and a taste may be empty.
pub trait Scorer: Send + Sync {
    /// For each taste, a score of every item. Where `shortlist_length` is not 0 this is a cheap
    /// score, good enough to pick the shortlist.
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError>;

    /// A score for each item of each request.
    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let mut scores = Vec::with_capacity(requests.len());
        for requests in requests.chunks(SCREENED_AT_ONCE) {
            let tastes: Vec<_> = requests.iter().map(|request| request.taste.clone()).collect();
            scores.extend(requests.iter().zip(self.screen(&tastes)?).map(|(request, all)| {
                request.items.iter().map(|&item| all[item as usize]).collect::<Vec<_>>()
            }));
        }
        Ok(scores)
    }

    /// How many of the best screened items deserve a full score.
    fn shortlist_length(&self) -> usize {
        0
    }

    /// For each item, the likes that added most to its score, the largest first.
    fn explain(&self, _taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        vec![Vec::new(); items.len()]
    }

    /// The items that most go with this one in users' likes, each with a similarity from 0 to 1.
    fn liked_with(&self, _item: Item) -> Vec<Ranked> {
        Vec::new()
    }

    /// The weights, if the model can score someone it was not trained on.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}
