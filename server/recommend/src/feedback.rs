//! What users have said about items.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::{Item, Taste};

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

impl Interaction {
    /// For a value in stars, as those of a [`Taste`] are.
    pub fn is_like(&self) -> bool {
        self.value >= LIKE_STARS
    }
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

    /// Labelled data gives five stars for each like, and its negative examples are no ratings.
    pub fn taste(&self, user: usize) -> Taste {
        self.taste_of(user, self.history(user))
    }

    pub(crate) fn taste_of(&self, user: usize, history: &[Interaction]) -> Taste {
        let history = history.iter().copied();
        let ratings = match self.scale {
            Scale::Stars => history.collect(),
            Scale::Labels => (history.filter(|entry| self.scale.is_like(entry.value)))
                .map(|entry| Interaction { value: 5.0, ..entry })
                .collect(),
        };
        Taste::new((user < self.user_count()).then_some(user), ratings)
    }

    pub fn tastes(&self) -> Vec<Taste> {
        (0..self.user_count()).map(|user| self.taste(user)).collect()
    }

    pub fn interactions(&self) -> impl Iterator<Item = (usize, Interaction)> {
        let numbered = self.histories.iter().enumerate();
        numbered.flat_map(|(user, history)| history.iter().map(move |&entry| (user, entry)))
    }

    /// Whether most of the feedback says when it was given.
    pub fn is_timed(&self) -> bool {
        let (timed, all) = (self.interactions()).fold((0, 0), |(timed, all), (_, entry)| {
            (timed + usize::from(entry.time > 0), all + 1)
        });
        2 * timed > all
    }

    /// Whether it has ratings in stars, and not all the same.
    pub fn is_graded(&self) -> bool {
        let mut values = self.interactions().map(|(_, entry)| entry.value);
        self.scale == Scale::Stars
            && values.next().is_some_and(|first| values.any(|value| value != first))
    }

    /// Other histories of the same items, on the same scale.
    pub(crate) fn with(&self, histories: Vec<Vec<Interaction>>) -> Self {
        Self::new(self.scale, self.items, histories)
    }

    pub fn like_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.items];
        for item in (0..self.user_count()).flat_map(|user| self.likes(user)) {
            counts[item as usize] += 1;
        }
        counts
    }

    /// A random item outside the user's history. It gives up on one who has seen nearly all.
    pub(crate) fn sample_unseen(&self, user: usize, rng: &mut impl Rng) -> Option<Item> {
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
