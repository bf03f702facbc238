//! Turns feedback into training examples, drawing new negative ones for each epoch.

use rand::{
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};
use reelgraph_recommend::{Feedback, Item, Scale};

/// Small data sets get smaller batches, so that an epoch still takes this many steps.
const LEAST_STEPS: usize = 32;

pub struct Sampler {
    pub feedback: Feedback,
    /// Only these are drawn as negatives: that nobody has rated an item is nothing against it.
    rated: Vec<Item>,
}

/// A user, an item and a target, as columns.
#[derive(Default)]
pub struct Pairs {
    pub users: Vec<i32>,
    pub items: Vec<i32>,
    pub targets: Vec<f32>,
}

pub type Example = (usize, Item, f32);

impl FromIterator<Example> for Pairs {
    fn from_iter<Examples: IntoIterator<Item = Example>>(examples: Examples) -> Self {
        let (users, items, targets) = examples
            .into_iter()
            .map(|(user, item, target)| (user as i32, item as i32, target))
            .collect();
        Self { users, items, targets }
    }
}

/// Shuffles, and cuts into even batches of at most `size`.
pub fn in_batches<T>(
    mut examples: Vec<T>,
    size: usize,
    rng: &mut SmallRng,
    mut deal: impl FnMut(&[T], &mut SmallRng),
) {
    examples.shuffle(rng);
    let steps = examples.len().div_ceil(size).max(LEAST_STEPS).min(examples.len());
    (0..steps).for_each(|step| {
        deal(&examples[step * examples.len() / steps..(step + 1) * examples.len() / steps], rng)
    });
}

impl Sampler {
    pub fn new(feedback: &Feedback) -> Self {
        let mut rated = vec![false; feedback.item_count()];
        feedback.interactions().for_each(|(_, entry)| rated[entry.item as usize] = true);
        Self {
            feedback: feedback.clone(),
            rated: (0..rated.len() as Item).filter(|&item| rated[item as usize]).collect(),
        }
    }

    pub fn users(&self) -> std::ops::Range<usize> {
        0..self.feedback.user_count()
    }

    /// A random item that the user has not rated. It gives up on one who has rated nearly all.
    pub fn unseen(&self, user: usize, rng: &mut SmallRng) -> Option<Item> {
        std::iter::repeat_with(|| self.rated.choose(rng).copied())
            .take(16)
            .flatten()
            .find(|&item| !self.feedback.has_seen(user, item))
    }

    /// Each rating with its stars.
    pub fn ratings(&self) -> Vec<Example> {
        self.feedback.interactions().map(|(user, entry)| (user, entry.item, entry.value)).collect()
    }

    /// A user's likes, with 1, and negative examples, with -1. Labelled data brings its own, unless
    /// `fresh`; otherwise there is one unseen item for each like.
    pub fn labelled(&self, user: usize, fresh: bool, rng: &mut SmallRng) -> Vec<Example> {
        let likes = self.feedback.likes(user);
        let negatives: Vec<_> = match self.feedback.scale() {
            Scale::Labels if !fresh => {
                let history = self.feedback.history(user).iter();
                history
                    .filter(|entry| !Scale::Labels.is_like(entry.value))
                    .map(|entry| entry.item)
                    .collect()
            }
            _ => likes.iter().filter_map(|_| self.unseen(user, rng)).collect(),
        };
        let signed = |items: Vec<Item>, sign| items.into_iter().map(move |item| (user, item, sign));
        signed(likes, 1.0).chain(signed(negatives, -1.0)).collect()
    }

    /// Each like, with an unseen item that it should outscore.
    pub fn preferences(&self, rng: &mut SmallRng) -> Vec<(usize, Item, Item)> {
        let likes = self
            .users()
            .flat_map(|user| self.feedback.likes(user).into_iter().map(move |item| (user, item)));
        likes.filter_map(|(user, item)| Some((user, item, self.unseen(user, rng)?))).collect()
    }
}
