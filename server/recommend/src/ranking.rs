//! Each user's best items, from any model.

use rayon::prelude::*;

use crate::{Feedback, Item, Request, ScoreError, Scorer, Taste, When};

/// The most screening scores held at once, so that memory does not grow with users × items.
const SCREENED_AT_ONCE: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub item: Item,
    pub score: f32,
}

/// For each taste, the `length` best of `candidates`, best first. Left out are the items that
/// `barred` lists for the taste at that place, and those of the taste itself.
pub fn best_unseen(
    scorer: &dyn Scorer,
    tastes: &[Taste],
    barred: &(dyn Fn(usize) -> Vec<Item> + Sync),
    candidates: &[Item],
    length: usize,
) -> Result<Vec<Vec<Ranked>>, ScoreError> {
    let shortlist_length = scorer.shortlist_length().max(length);
    let at_once = (SCREENED_AT_ONCE / candidates.len().max(1)).clamp(1, 512);
    let mut lists = Vec::with_capacity(tastes.len());
    for tastes in tastes.chunks(at_once) {
        let first = lists.len();
        let shortlist = |(place, mut scores): (usize, Vec<f32>)| {
            let own = tastes[place].ratings().iter().map(|entry| entry.item);
            own.chain(barred(first + place)).for_each(|item| scores[item as usize] = f32::NAN);
            let screened =
                candidates.iter().map(|&item| Ranked { item, score: scores[item as usize] });
            best(screened.filter(|pick| !pick.score.is_nan()), shortlist_length)
        };
        let shortlists: Vec<_> =
            scorer.screen(tastes)?.into_par_iter().enumerate().map(shortlist).collect();
        if scorer.shortlist_length() == 0 {
            lists.extend(shortlists);
            continue;
        }
        let requests: Vec<_> = std::iter::zip(tastes, shortlists)
            .map(|(taste, picks)| Request {
                taste: taste.clone(),
                items: picks.iter().map(|pick| pick.item).collect(),
            })
            .collect();
        for (request, scores) in requests.iter().zip(scorer.score(&requests)?) {
            let scored = request.items.iter().zip(scores);
            lists.push(best(scored.map(|(&item, score)| Ranked { item, score }), length));
        }
    }
    Ok(lists)
}

/// A list for each user of `feedback`. `progress` hears how many are done.
pub fn every_list(
    scorer: &dyn Scorer,
    feedback: &Feedback,
    candidates: &[Item],
    length: usize,
    when: When,
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<Vec<Ranked>>, ScoreError> {
    let mut lists = Vec::with_capacity(feedback.user_count());
    while lists.len() < feedback.user_count() {
        let first = lists.len();
        let tastes: Vec<_> = (first..feedback.user_count())
            .take(512)
            .map(|user| feedback.taste(user).asked(when))
            .collect();
        // A taste leaves out the negative examples of labelled data.
        let barred =
            |place| feedback.history(first + place).iter().map(|entry| entry.item).collect();
        lists.extend(best_unseen(scorer, &tastes, &barred, candidates, length)?);
        progress(lists.len());
    }
    Ok(lists)
}

/// The `length` highest scores in order. Ties go to the lower item, so that lists are repeatable.
pub fn best(picks: impl Iterator<Item = Ranked>, length: usize) -> Vec<Ranked> {
    let order = |a: &Ranked, b: &Ranked| b.score.total_cmp(&a.score).then(a.item.cmp(&b.item));
    // Most picks fall under the worst that is kept, and cost one comparison.
    let (mut kept, mut bar) = (Vec::new(), f32::NEG_INFINITY);
    for pick in picks {
        if pick.score >= bar {
            kept.push(pick);
            if kept.len() > length.saturating_mul(3) {
                bar = kept.select_nth_unstable_by(length, order).1.score;
                kept.truncate(length);
            }
        }
    }
    kept.sort_unstable_by(order);
    kept.truncate(length);
    kept.shrink_to_fit();
    kept
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::SmallRng};

    use super::*;

    #[test]
    fn the_best_are_the_head_of_a_full_sort() {
        for seed in 0..200 {
            let mut rng = SmallRng::seed_from_u64(seed);
            let mut picks: Vec<_> = (0..rng.random_range(0..300))
                .rev()
                .map(|item| Ranked { item, score: rng.random_range(0..20) as f32 })
                .collect();
            let length = rng.random_range(0..30);
            let found = best(picks.iter().copied(), length);
            picks.sort_by_key(|pick| (-pick.score as i32, pick.item));
            picks.truncate(length);
            assert_eq!(found, picks);
        }
    }
}
