//! One user's history, as a model is given it.

use crate::{Interaction, Item};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taste {
    /// The user's number in the training feedback, for models that learn a vector for each user.
    pub user: Option<usize>,
    ratings: Vec<Interaction>,
}

impl Taste {
    /// `ratings` are in stars, with no item twice.
    pub fn new(user: Option<usize>, mut ratings: Vec<Interaction>) -> Self {
        // Ratings of one second come in an order that differs from user to user. By item number,
        // they would teach a model sequences that nobody followed.
        let tie = |entry: &Interaction| {
            (u64::from(entry.item) ^ (entry.time as u64) << 24).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        ratings.sort_unstable_by_key(|entry| (entry.time, tie(entry).rotate_left(17)));
        Self { user, ratings }
    }

    /// Someone new who likes these items.
    pub fn of_likes(items: &[Item]) -> Self {
        Self::new(
            None,
            items.iter().map(|&item| Interaction { item, value: 5.0, time: 0 }).collect(),
        )
    }

    /// The oldest first. Those with no time count as oldest.
    pub fn ratings(&self) -> &[Interaction] {
        &self.ratings
    }

    /// In the order of their numbers.
    pub fn likes(&self) -> Vec<Item> {
        let liked = self.ratings.iter().filter(|entry| entry.is_like());
        let mut likes: Vec<_> = liked.map(|entry| entry.item).collect();
        likes.sort_unstable();
        likes
    }
}
