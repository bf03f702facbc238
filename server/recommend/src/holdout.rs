//! Which users validate, and on which part of their histories.

use std::ops::Range;

use rand::{
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{Feedback, Interaction, Taste};

/// More users would slow every epoch, and take more from training, for little more precision.
pub(crate) const VALIDATING_USERS: usize = 1500;
/// A validating user gives up one interaction in this many.
const ONE_IN: usize = 10;
const LONGEST_NEWCOMER_HISTORY: usize = 10;
/// How many of a newcomer's next ratings are held out, and of those of someone who returns.
const NEWCOMER_ANSWERS: usize = 20;
const RETURN_ANSWERS: usize = 50;
/// Someone who is back sooner than this, in seconds, is mostly finishing what they began.
const AWAY: i64 = 12 * 3600;

/// Which part of a history is held out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetAside {
    /// What came next: in the same visit for some users, and in later ones for others.
    #[default]
    Latest,
    Random,
}

#[derive(Clone, Copy)]
enum Cut {
    Random,
    Latest,
    /// After this many ratings.
    Newcomer(usize),
    Return,
}

pub(crate) struct HeldOut {
    pub user: usize,
    /// What the answers are predicted from, and when.
    pub taste: Taste,
    pub answers: Vec<Interaction>,
}

/// Takes up to half of the users.
pub(crate) fn hold_out(feedback: &Feedback, looks_ahead: bool, rng: &mut SmallRng) -> Vec<HeldOut> {
    let length = |user: usize| feedback.history(user).len();
    let mut users: Vec<_> = (0..feedback.user_count()).filter(|&user| length(user) >= 2).collect();
    users.shuffle(rng);
    // A short history has but one answer, so it validates only where there are too few long ones.
    users.sort_by_key(|&user| length(user) <= LONGEST_NEWCOMER_HISTORY + 1);
    let most = feedback.user_count() / 2;
    if !looks_ahead {
        let users = users.into_iter().take(most.min(VALIDATING_USERS));
        return users.map(|user| Cut::Random.apply(feedback, user, rng)).collect();
    }

    let most = most.min(2 * VALIDATING_USERS);
    let has_returned =
        |user: &mut usize| !returns(&in_order(feedback.history(*user).to_vec())).is_empty();
    let returning: Vec<_> = users.extract_if(.., has_returned).take(most / 5).collect();
    // Most users come but once. A random part stands for what they would have liked on coming back.
    let cuts = (0..).flat_map(|round| {
        [
            Cut::Newcomer(1 + round % LONGEST_NEWCOMER_HISTORY),
            Cut::Latest,
            Cut::Random,
            Cut::Latest,
            Cut::Random,
        ]
    });
    let cuts =
        returning.into_iter().map(|user| (user, Cut::Return)).chain(users.into_iter().zip(cuts));
    cuts.take(most).map(|(user, cut)| cut.apply(feedback, user, rng)).collect()
}

fn in_order(mut history: Vec<Interaction>) -> Vec<Interaction> {
    history.sort_by_key(|entry| entry.time);
    history
}

/// Where in a history its user comes back.
fn returns(history: &[Interaction]) -> Vec<usize> {
    let is_return =
        |&at: &usize| history[at - 1].time > 0 && history[at].time - history[at - 1].time > AWAY;
    (1..history.len()).filter(is_return).collect()
}

impl Cut {
    fn apply(self, feedback: &Feedback, user: usize, rng: &mut SmallRng) -> HeldOut {
        let mut history = feedback.history(user).to_vec();
        history.shuffle(rng);
        let is_random = matches!(self, Self::Random);
        let history = if is_random { history } else { in_order(history) };
        let hidden = self.hidden(&history, rng);
        let mut taste = feedback.taste_of(user, &history[..hidden.start]);
        taste.asked_at = match is_random {
            true => taste.last_active().saturating_add(AWAY),
            false => history[hidden.start].time,
        };
        HeldOut { user, taste, answers: history[hidden].to_vec() }
    }

    fn hidden(self, history: &[Interaction], rng: &mut SmallRng) -> Range<usize> {
        let (start, most) = match self {
            Self::Random | Self::Latest => (None, 0),
            Self::Newcomer(known) => {
                (Some(history.partition_point(|entry| entry.time == 0) + known), NEWCOMER_ANSWERS)
            }
            Self::Return => (returns(history).choose(rng).copied(), RETURN_ANSWERS),
        };
        match start.filter(|&start| start < history.len()) {
            Some(start) => start..history.len().min(start + most),
            None => history.len() - history.len().div_ceil(ONE_IN)..history.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Item, Scale, Split, When};

    /// Each rates items 0, 1, 2 and so on in turn. Every other one is away for a week before item 30.
    fn feedback(users: i64, length: Item) -> Feedback {
        let history = |user: i64| {
            let time = |item| 1 + i64::from(item) + i64::from(item >= 30) * (user % 2) * 7 * 86_400;
            (0..length).map(|item| Interaction { item, value: 5.0, time: time(item) }).collect()
        };
        Feedback::new(Scale::Stars, 90, (0..users).map(history).collect())
    }

    #[test]
    fn users_validate_within_a_visit_and_across_visits_on_what_training_lacks() {
        let split = Split::set_aside(&feedback(40, 40), SetAside::Latest, 1);
        let mut shapes = Vec::new();
        for (taste, likes) in split.lessons() {
            let (known, user) = (taste.likes(), taste.user.unwrap());
            assert!(
                likes
                    .iter()
                    .all(|&item| !split.training().has_seen(user, item) && !known.contains(&item))
            );
            let follows = known.last() < likes.first();
            assert!(follows || taste.when() == When::Later);
            shapes.push((taste.when(), follows, known.len(), likes.len()));
        }
        let count = |shape| shapes.iter().filter(|&&other| other == shape).count();
        assert_eq!((shapes.len(), count((When::Later, true, 30, 10))), (20, 4));
        assert_eq!((count((When::Now, true, 36, 4)), count((When::Later, false, 36, 4))), (6, 6));
        assert!((1..=4).all(|known| count((When::Now, true, known, 20)) == 1));
        assert_eq!(split.into_whole().unwrap().interactions().count(), 1600);
    }

    #[test]
    fn two_purchases_are_enough_to_validate_on() {
        let lessons =
            |length| Split::set_aside(&feedback(40, length), SetAside::Latest, 1).lessons().len();
        assert_eq!((lessons(1), lessons(2)), (0, 20));
    }
}
