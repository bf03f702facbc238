//! Ways to split a data set into what a model may see and what it is asked.

mod stores;

use std::collections::HashSet;

use rand::{
    Rng, SeedableRng,
    rngs::SmallRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{
    Calibration, Feedback, Interaction, Item, Request, Scale, ScoreError, Scorer, SetAside, Split,
    When, every_list, mean_and_deviation,
    metrics::{self, ListQuality},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Likes and as many unrated items, split 6:2:2.
    Ctr,
    /// Ratings split 8:2.
    Rating,
    /// A random tenth of each history is held out.
    Random,
    /// The latest tenth of each history is held out.
    Next,
    /// A fifth of the users keep their first five ratings, and the next 20 are asked.
    Newcomer,
    /// A fifth of the items lose every rating, and only those are ranked.
    Cold,
    /// Training ends at one moment for everyone, and what they like on later days is asked.
    Future,
    /// A young store: 1,000 users keep about five likes each, and their others are asked.
    Sparse,
    /// A small one too: 300 items, and 400 users who keep about two likes each.
    Boutique,
}

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error("it needs timestamps, and this data set has none")]
    NoTimes,
    #[error("it needs ratings in stars, and this data set has none that differ")]
    NoStars,
    #[error("this data set is too small to leave anything to ask")]
    NothingToAsk,
}

/// The answers are private, and only measurements come out of them.
pub struct Task {
    protocol: Protocol,
    training: Feedback,
    validation: Option<Feedback>,
    answers: Feedback,
    candidates: Vec<Item>,
    /// Where the catalogue is cut down, the number that each of its items had before.
    catalogue: Option<Vec<Item>>,
}

impl Protocol {
    pub const ALL: [Self; 9] = [
        Self::Ctr,
        Self::Rating,
        Self::Random,
        Self::Next,
        Self::Newcomer,
        Self::Cold,
        Self::Future,
        Self::Sparse,
        Self::Boutique,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ctr => "ctr",
            Self::Rating => "rating",
            Self::Random => "random",
            Self::Next => "next",
            Self::Newcomer => "newcomer",
            Self::Cold => "cold",
            Self::Future => "future",
            Self::Sparse => "sparse",
            Self::Boutique => "boutique",
        }
    }

    pub fn ranks(self) -> bool {
        !matches!(self, Self::Ctr | Self::Rating)
    }
}

impl Task {
    pub fn new(
        protocol: Protocol,
        all: &Feedback,
        items: &[Item],
        seed: u64,
    ) -> Result<Self, TaskError> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let task = match protocol {
            Protocol::Ctr => Self::click_through(all, items, &mut rng),
            Protocol::Future => Self::future(all, items)?,
            Protocol::Sparse | Protocol::Boutique => {
                Self::young_store(protocol, all, items, &mut rng)
            }
            _ => Self::holding_out(protocol, all, items, &mut rng)?,
        };
        if task.answers.interactions().next().is_none() {
            return Err(TaskError::NothingToAsk);
        }
        Ok(task)
    }

    /// A like and its unrated partner land in the same part. Were they split apart, counting a
    /// user's other labels would give away the asked ones.
    fn click_through(all: &Feedback, items: &[Item], rng: &mut SmallRng) -> Self {
        let mut parts = [(); 3].map(|()| vec![Vec::new(); all.user_count()]);
        for user in 0..all.user_count() {
            let likes = all.likes(user);
            let unrated: Vec<_> = items.iter().filter(|&&item| !all.has_seen(user, item)).collect();
            let mut partners = unrated.choose_multiple(rng, likes.len());
            for item in likes {
                let part = &mut parts[[0, 0, 0, 1, 2][rng.random_range(0..5)]][user];
                part.push(Interaction { item, value: 1.0, time: 0 });
                part.extend(partners.next().map(|&&item| Interaction {
                    item,
                    value: 0.0,
                    time: 0,
                }));
            }
            if parts[0][user].is_empty() {
                parts.iter_mut().for_each(|part| part[user].clear());
            }
        }
        let [training, validation, answers] =
            parts.map(|part| Feedback::new(Scale::Labels, all.item_count(), part));
        let validation = Some(validation);
        Self {
            protocol: Protocol::Ctr,
            training,
            validation,
            answers,
            candidates: items.to_vec(),
            catalogue: None,
        }
    }

    fn holding_out(
        protocol: Protocol,
        all: &Feedback,
        items: &[Item],
        rng: &mut SmallRng,
    ) -> Result<Self, TaskError> {
        let in_order = matches!(protocol, Protocol::Next | Protocol::Newcomer);
        let usable = |entry: &Interaction| !in_order || entry.time > 0;
        let mut asked = vec![!in_order; all.item_count()];
        all.interactions().for_each(|(_, entry)| asked[entry.item as usize] |= usable(&entry));
        let mut candidates: Vec<_> =
            items.iter().copied().filter(|&item| asked[item as usize]).collect();
        match protocol {
            Protocol::Rating if !all.is_graded() => {
                return Err(TaskError::NoStars);
            }
            Protocol::Next | Protocol::Newcomer if candidates.is_empty() => {
                return Err(TaskError::NoTimes);
            }
            Protocol::Cold => {
                candidates =
                    candidates.choose_multiple(rng, candidates.len() / 5).copied().collect();
                candidates.sort_unstable();
            }
            _ => {}
        }
        let mut newcomers: Vec<_> = (0..all.user_count()).map(|user| user % 5 == 4).collect();
        newcomers.shuffle(rng);

        let (mut training, mut answers) = (Vec::new(), Vec::new());
        for (user, newcomer) in newcomers.into_iter().enumerate() {
            let mut history: Vec<_> = all.history(user).iter().copied().filter(usable).collect();
            history.shuffle(rng);
            if in_order {
                history.sort_by_key(|entry| entry.time);
            }
            let mut hidden: Vec<_> = match protocol {
                Protocol::Rating => history.extract_if(.., |_| rng.random_bool(0.2)).collect(),
                Protocol::Cold => history
                    .extract_if(.., |entry| candidates.binary_search(&entry.item).is_ok())
                    .collect(),
                Protocol::Newcomer if newcomer => {
                    history.drain(history.len().min(5)..).take(20).collect()
                }
                Protocol::Newcomer => Vec::new(),
                _ => history.split_off(history.len() * 9 / 10),
            };
            if protocol.ranks() {
                hidden.retain(|entry| all.scale().is_like(entry.value) && !history.is_empty());
            }
            training.push(history);
            answers.push(hidden);
        }
        let (training, answers) = (all.with(training), all.with(answers));
        Ok(Self { protocol, training, validation: None, answers, candidates, catalogue: None })
    }

    /// The items of a catalogue that is cut down, by their numbers in the whole one.
    pub fn catalogue(&self) -> Option<&[Item]> {
        self.catalogue.as_deref()
    }

    /// All that a model may see.
    pub fn split(&self, seed: u64) -> Split {
        let part = match self.protocol {
            Protocol::Random | Protocol::Rating => SetAside::Random,
            _ => SetAside::Latest,
        };
        match &self.validation {
            Some(validation) => Split::new(self.training.clone(), validation, seed),
            None => Split::set_aside(&self.training, part, seed),
        }
    }

    /// Each measure's name and value, the protocol's main one first. Lists are judged at `depths`.
    pub fn judge(
        &self,
        scorer: &dyn Scorer,
        calibration: &Calibration,
        depths: &[usize],
    ) -> Result<Vec<(String, f64)>, ScoreError> {
        if self.protocol.ranks() {
            return self.judge_lists(scorer, depths);
        }
        let request = |user| Request {
            taste: self.training.taste(user),
            items: self.answers.history(user).iter().map(|entry| entry.item).collect(),
        };
        let requests: Vec<_> = (0..self.answers.user_count()).map(request).collect();
        let scores = scorer.score(&requests)?.concat();
        let pairs = || {
            std::iter::zip(&scores, self.answers.interactions())
                .map(|(&s, (_, entry))| (s, entry.value))
        };
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            pairs().map(|(score, value)| of(calibration.apply(score), value.into())).sum::<f64>()
                / scores.len() as f64
        };
        let measures = match self.protocol {
            Protocol::Rating => vec![
                ("RMSE", mean(&|stars, value| (stars - value).powi(2)).sqrt()),
                ("MAE", mean(&|stars, value| (stars - value).abs())),
            ],
            _ => {
                let auc =
                    metrics::auc(pairs().map(|(score, label)| (score, label > 0.5)).collect());
                let wrong = mean(&|chance, label| (chance.round() - label).abs());
                let found = mean(&|chance, label| chance.round() * label);
                vec![
                    ("AUC", auc.unwrap_or(0.5)),
                    ("accuracy", 1.0 - wrong),
                    ("F1", 2.0 * found / (2.0 * found + wrong)),
                ]
            }
        };
        Ok(measures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    fn judge_lists(
        &self,
        scorer: &dyn Scorer,
        depths: &[usize],
    ) -> Result<Vec<(String, f64)>, ScoreError> {
        let deepest = depths.iter().copied().max().unwrap_or(0);
        let within_visit = matches!(self.protocol, Protocol::Next | Protocol::Newcomer);
        let when = if within_visit { When::Now } else { When::Later };
        let lists =
            every_list(scorer, &self.training, &self.candidates, deepest, when, &mut |_| {})?;
        type Measure = fn(&ListQuality) -> f64;
        let named: [(&str, Measure); 6] = [
            ("NDCG", |quality| quality.ndcg),
            ("Precision", |quality| quality.precision),
            ("Recall", |quality| quality.recall),
            ("F1", |quality| quality.f1),
            ("MAP", |quality| quality.average_precision),
            ("MRR", |quality| quality.reciprocal_rank),
        ];
        let mut measures = Vec::new();
        for &depth in depths {
            let wanted = (0..).map(|user| self.answers.likes(user));
            let qualities: Vec<_> =
                (lists.iter().zip(wanted).filter(|(_, wanted)| !wanted.is_empty()))
                    .map(|(list, wanted)| ListQuality::of(list, &wanted, depth))
                    .collect();
            measures.extend(named.map(|(name, measure)| {
                let values: Vec<_> = qualities.iter().map(measure).collect();
                (format!("{name}@{depth}"), mean_and_deviation(&values).0)
            }));
            let shown: HashSet<_> = lists
                .iter()
                .flat_map(|list| list.iter().take(depth))
                .map(|pick| pick.item)
                .collect();
            measures.push((
                format!("Coverage@{depth}"),
                shown.len() as f64 / self.candidates.len() as f64,
            ));
        }
        Ok(measures)
    }
}

#[cfg(test)]
mod tests;
