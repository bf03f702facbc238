//! What people like when they come back, which follows what is new far more than a first visit does.

use reelgraph_recommend::{Item, Taste};
use serde::{Deserialize, Serialize};

use crate::math::Matrix;

const PERIODS: usize = 32;
/// A visit this many seconds old counts `1/e`.
const FADE: f32 = 30.0 * 86_400.0;
/// A like counts its visit's number of likes to the minus this, so that those who rate hundreds of
/// items at a time do not drown the rest.
const VISIT_DAMPING: f32 = 0.8;
/// What is liked at any time counts as this many recent visits.
const PRIOR_VISITS: f32 = 300.0;

#[derive(Serialize, Deserialize)]
pub struct Returning {
    /// The time of each period's last like. They hold equally many.
    ends: Vec<i64>,
    /// Before the first period and after each, the logarithm of how much more than usual each item
    /// was being liked on later visits.
    lifts: Matrix,
}

impl Returning {
    pub fn of(tastes: &[Taste], like_counts: &[u32]) -> Self {
        let mut likes: Vec<(i64, Item, f32)> = Vec::new();
        for visit in tastes.iter().flat_map(|taste| taste.visits().skip(1)) {
            let liked = visit.iter().filter(|entry| entry.is_like());
            let weight = (liked.clone().count() as f32).powf(-VISIT_DAMPING);
            likes.extend(liked.map(|entry| (entry.time, entry.item, weight)));
        }
        likes.sort_by_key(|&(time, ..)| time);

        let items = like_counts.len();
        let all = like_counts.iter().map(|&likes| likes as f32 + 1.0).sum::<f32>();
        let mut lifts = Matrix::zeros(1, items);
        let (mut ends, mut recent) = (Vec::new(), vec![0.0; items]);
        for period in likes.chunks(likes.len().div_ceil(PERIODS).max(1)) {
            let end = period[period.len() - 1].0;
            let faded = |time: i64| ((time - end) as f32 / FADE).exp();
            let kept = ends.last().copied().map_or(0.0, faded);
            recent.iter_mut().for_each(|count| *count *= kept);
            period
                .iter()
                .for_each(|&(time, item, weight)| recent[item as usize] += weight * faded(time));
            let total = recent.iter().sum::<f32>() + PRIOR_VISITS;
            let lift = |(recent, &likes): (&f32, &u32)| {
                ((recent * all / (likes as f32 + 1.0) + PRIOR_VISITS) / total).ln()
            };
            lifts.values.extend(recent.iter().zip(like_counts).map(lift));
            lifts.height += 1;
            ends.push(end);
        }
        Self { ends, lifts }
    }

    /// From the periods that had ended by then, so that validation cannot see ahead.
    pub fn lifts(&self, taste: &Taste) -> &[f32] {
        self.lifts.row(self.ends.partition_point(|&end| end < taste.asked_at))
    }
}

#[cfg(test)]
mod tests {
    use reelgraph_recommend::Interaction;

    use super::*;

    #[test]
    fn only_later_visits_lift_an_item_and_only_once_they_have_happened() {
        let like = |item, day: i64| Interaction { item, value: 5.0, time: day * 86_400 };
        let tastes = vec![Taste::new(None, vec![like(0, 1), like(1, 10), like(2, 200)]); 320];
        let returning = Returning::of(&tastes, &[320; 3]);
        let leader = |day: i64| {
            let mut taste = Taste::of_likes(&[]);
            taste.asked_at = day * 86_400;
            returning.lifts(&taste).iter().position(|&lift| lift > 0.1)
        };
        assert_eq!([5, 20, 300].map(leader), [None, Some(1), Some(2)]);
    }
}
