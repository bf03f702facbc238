//! One user's history, as a model is given it.

use crate::{Interaction, Item};

/// A longer pause than this, in seconds, ends a visit.
const VISIT_GAP: i64 = 6 * 3600;

/// Which of a user's choices a list is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum When {
    /// The rest of the visit that is under way.
    Now,
    #[default]
    Later,
}

impl When {
    /// For someone who has been away for that many seconds.
    pub fn after(seconds: i64) -> Self {
        if seconds > VISIT_GAP { Self::Later } else { Self::Now }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Taste {
    /// The user's number in the training feedback, for models that learn a vector for each user.
    pub user: Option<usize>,
    /// When the list is wanted, in Unix seconds. Unless set, that is on a later visit than any known.
    pub asked_at: i64,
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
        Self { user, asked_at: i64::MAX, ratings }
    }

    pub fn asked(self, when: When) -> Self {
        let asked_at = if when == When::Now { self.last_active() } else { i64::MAX };
        Self { asked_at, ..self }
    }

    pub fn when(&self) -> When {
        When::after(self.asked_at.saturating_sub(self.last_active()))
    }

    pub fn last_active(&self) -> i64 {
        self.ratings.last().map_or(0, |entry| entry.time)
    }

    /// The ratings that have a time, the oldest first.
    pub fn timed(&self) -> &[Interaction] {
        &self.ratings[self.ratings.partition_point(|entry| entry.time <= 0)..]
    }

    pub fn visits(&self) -> impl Iterator<Item = &[Interaction]> {
        self.timed().chunk_by(|a, b| When::after(b.time - a.time) == When::Now)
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
