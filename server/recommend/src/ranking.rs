//! Each user's best items, from any model.

use rayon::prelude::*;

use crate::{Feedback, Item, Request, ScoreError, Scorer};

/// The most screening scores held at once, so that memory does not grow with users × items.
const SCREENED_AT_ONCE: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub item: Item,
    pub score: f32,
}

/// For each user, the `length` best of `candidates` that are not in their history, best first.
/// `progress` hears how many users are done.
pub fn best_unseen(
    scorer: &dyn Scorer,
    feedback: &Feedback,
    candidates: &[Item],
    length: usize,
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<Vec<Ranked>>, ScoreError> {
    let users: Vec<usize> = (0..feedback.user_count()).collect();
    let shortlist_length = scorer.shortlist_length().max(length);
    let mut lists = Vec::with_capacity(users.len());
    for users in users.chunks((SCREENED_AT_ONCE / feedback.item_count().max(1)).max(1)) {
        let seeds: Vec<_> = users.iter().map(|&user| feedback.likes(user)).collect();
        let requests: Vec<Request> = (users, scorer.screen(&seeds)?, seeds)
            .into_par_iter()
            .map(|(&user, scores, seeds)| {
                let unseen = candidates.iter().filter(|&&item| !feedback.has_seen(user, item));
                let screened = unseen.map(|&item| Ranked { item, score: scores[item as usize] });
                let items = best(screened, shortlist_length).iter().map(|pick| pick.item).collect();
                Request { seeds, items }
            })
            .collect();
        for (request, scores) in requests.iter().zip(scorer.score(&requests)?) {
            let scored = request.items.iter().zip(scores);
            lists.push(best(scored.map(|(&item, score)| Ranked { item, score }), length));
        }
        progress(lists.len());
    }
    Ok(lists)
}

/// The `length` highest scores in order. Ties go to the lower item, so that lists are repeatable.
pub(crate) fn best(picks: impl Iterator<Item = Ranked>, length: usize) -> Vec<Ranked> {
    let order = |a: &Ranked, b: &Ranked| b.score.total_cmp(&a.score).then(a.item.cmp(&b.item));
    let mut picks: Vec<_> = picks.collect();
    if length < picks.len() {
        picks.select_nth_unstable_by(length, order);
        picks.truncate(length);
        picks.shrink_to_fit();
    }
    picks.sort_unstable_by(order);
    picks
}
