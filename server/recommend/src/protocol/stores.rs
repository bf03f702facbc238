//! The protocols that stand for a real store: a young one, and one whose shoppers come back.

use rand::{
    Rng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};

use super::{Protocol, Task, TaskError};
use crate::{Feedback, Interaction, Item};

const DAY: i64 = 86_400;

impl Task {
    /// The last tenth of all ratings is held out. Its first day is not asked, as that is mostly the
    /// rest of visits that were under way.
    pub(super) fn future(all: &Feedback, items: &[Item]) -> Result<Self, TaskError> {
        let mut times: Vec<_> =
            all.interactions().map(|(_, entry)| entry.time).filter(|&time| time > 0).collect();
        times.sort_unstable();
        let now = *times.get(times.len() * 9 / 10).ok_or(TaskError::NoTimes)?;
        let split = |user| {
            let history = all.history(user).iter().copied();
            let known: Vec<_> =
                history.clone().filter(|entry| (1..=now).contains(&entry.time)).collect();
            let is_asked = |entry: &Interaction| {
                entry.time.saturating_sub(now) > DAY
                    && all.scale().is_like(entry.value)
                    && !known.is_empty()
            };
            let asked: Vec<_> = history.filter(is_asked).collect();
            (known, asked)
        };
        let (training, answers) = (0..all.user_count()).map(split).unzip();
        Ok(Self {
            protocol: Protocol::Future,
            training: all.with(training),
            validation: None,
            answers: all.with(answers),
            candidates: items.to_vec(),
            catalogue: None,
        })
    }

    /// Users keep only likes, as a store hears only of purchases. How many each keeps is geometric.
    pub(super) fn young_store(
        protocol: Protocol,
        all: &Feedback,
        items: &[Item],
        rng: &mut SmallRng,
    ) -> Self {
        let (stocked, users, mean_likes) = match protocol {
            Protocol::Boutique => (300, 400, 2.0),
            _ => (items.len(), 1000, 5.0),
        };
        let mut catalogue: Vec<_> = items.choose_multiple(rng, stocked).copied().collect();
        catalogue.sort_unstable();
        let stocked_like = |(user, entry): (usize, Interaction)| {
            let item = catalogue.binary_search(&entry.item).ok()? as Item;
            all.scale().is_like(entry.value).then_some((user, Interaction { item, ..entry }))
        };
        let mut likes: Vec<_> = all.interactions().filter_map(stocked_like).collect();
        // The more someone likes, the likelier they are to be among the first customers.
        likes.shuffle(rng);
        let (mut numbers, mut histories) = (vec![None; all.user_count()], Vec::<Vec<_>>::new());
        for (user, like) in likes {
            if numbers[user].is_none() && histories.len() < users {
                numbers[user] = Some(histories.len());
                histories.push(Vec::new());
            }
            numbers[user].into_iter().for_each(|number| histories[number].push(like));
        }
        let hide = |history: &mut Vec<_>| {
            let kept = (1..history.len()).find(|_| rng.random_bool(1.0 / mean_likes));
            history.split_off(kept.unwrap_or(history.len()))
        };
        let answers = histories.iter_mut().map(hide).collect();
        let [training, answers] =
            [histories, answers].map(|part| Feedback::new(all.scale(), catalogue.len(), part));
        let candidates = (0..catalogue.len() as Item).collect();
        Self {
            protocol,
            training,
            validation: None,
            answers,
            candidates,
            catalogue: Some(catalogue),
        }
    }
}
