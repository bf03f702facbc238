//! What users have said about items.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::Item;

/// The lowest rating that counts as a like.
pub const LIKE_STARS: f32 = 4.0;

/// What an [`Interaction`]'s value means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    Stars,
    /// 1 for a like and 0 for a negative example.
    Labels,
}

impl Scale {
    pub fn is_like(self, value: f32) -> bool {
        match self {
            Self::Stars => value >= LIKE_STARS,
            Self::Labels => value > 0.5,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interaction {
    pub item: Item,
    pub value: f32,
    /// Unix seconds, or 0 when unknown.
    pub time: i64,
}

/// One history for each user, sorted by item, with no item twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feedback {
    scale: Scale,
    items: usize,
    histories: Vec<Vec<Interaction>>,
}

impl Feedback {
    /// Where a history repeats an item, the latest interaction stands, and of equals the last.
    pub fn new(scale: Scale, items: usize, mut histories: Vec<Vec<Interaction>>) -> Self {
        for history in &mut histories {
            history.reverse();
            history.sort_by_key(|entry| (entry.item, std::cmp::Reverse(entry.time)));
            history.dedup_by_key(|entry| entry.item);
        }
        Self { scale, items, histories }
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn item_count(&self) -> usize {
        self.items
    }

    pub fn user_count(&self) -> usize {
        self.histories.len()
    }

    /// Empty for a user who is not known.
    pub fn history(&self, user: usize) -> &[Interaction] {
        self.histories.get(user).map_or(&[], Vec::as_slice)
    }

    pub fn has_seen(&self, user: usize, item: Item) -> bool {
        self.history(user).binary_search_by_key(&item, |entry| entry.item).is_ok()
    }

    pub fn likes(&self, user: usize) -> Vec<Item> {
        let liked = self.history(user).iter().filter(|entry| self.scale.is_like(entry.value));
        liked.map(|entry| entry.item).collect()
    }

    pub fn like_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.items];
        for item in (0..self.user_count()).flat_map(|user| self.likes(user)) {
            counts[item as usize] += 1;
        }
        counts
    }

    /// A random item outside the user's history. It gives up on one who has seen nearly all.
    pub fn sample_unseen(&self, user: usize, rng: &mut impl Rng) -> Option<Item> {
        std::iter::repeat_with(|| rng.random_range(0..self.items as Item))
            .take(16)
            .find(|&item| !self.has_seen(user, item))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_of_repeated_ratings_stands() {
        let rated = |item, value, time| Interaction { item, value, time };
        let history = vec![rated(2, 5.0, 9), rated(2, 1.0, 3), rated(0, 5.0, 0), rated(0, 2.0, 0)];
        let feedback = Feedback::new(Scale::Stars, 3, vec![history]);
        assert_eq!(feedback.history(0), [rated(0, 2.0, 0), rated(2, 5.0, 9)]);
        assert_eq!(feedback.like_counts(), [0, 0, 1]);
    }
}
