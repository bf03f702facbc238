//! Summaries as numbered words.

use std::{cmp::Reverse, collections::HashMap};

pub struct Words {
    pub vocabulary: usize,
    /// For each item, its words in order.
    pub texts: Vec<Vec<u32>>,
    /// For each word, how many items have it.
    pub holders: Vec<usize>,
}

impl Words {
    /// Keeps the `most` commonest words that at least two items have, and at most two thirds.
    pub fn of(summaries: &[String], items: usize, most: usize) -> Self {
        let lowered: Vec<_> = (0..items)
            .map(|item| summaries.get(item).map(|text| text.to_lowercase()).unwrap_or_default())
            .collect();
        let texts: Vec<Vec<&str>> = lowered
            .iter()
            .map(|text| {
                text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).collect()
            })
            .collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for text in &texts {
            text.iter()
                .collect::<std::collections::HashSet<_>>()
                .into_iter()
                .for_each(|word| *counts.entry(word).or_default() += 1);
        }
        let written = texts.iter().filter(|text| !text.is_empty()).count();
        let mut kept: Vec<_> = counts
            .into_iter()
            .filter(|&(_, count)| count >= 2 && 3 * count <= 2 * written)
            .collect();
        kept.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        kept.truncate(most);
        let numbers: HashMap<&str, u32> = kept.iter().map(|&(word, _)| word).zip(0..).collect();
        Self {
            vocabulary: kept.len(),
            texts: texts
                .iter()
                .map(|text| text.iter().filter_map(|word| numbers.get(word).copied()).collect())
                .collect(),
            holders: kept.iter().map(|&(_, count)| count).collect(),
        }
    }
}
