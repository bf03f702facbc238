//! Summaries as numbered words.

use std::{cmp::Reverse, collections::HashMap};

use rayon::prelude::*;

pub struct Words {
    pub vocabulary: usize,
    /// For each item, its words in order.
    pub texts: Vec<Vec<u32>>,
    /// For each word, how many items have it. The commonest is numbered first.
    pub holders: Vec<usize>,
}

/// Han and kana, which are written without spaces.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

/// Where nothing parts the words, each pair of characters stands for one.
fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| run.len() > 1) {
        if run.contains(is_unspaced) {
            let starts: Vec<_> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
            words.extend(starts.array_windows().map(|&[start, _, end]| &run[start..end]));
        } else {
            words.push(run);
        }
    }
    words
}

impl Words {
    /// Keeps the `most` commonest words that at least two items have, and at most two thirds.
    pub fn of(summaries: &[impl AsRef<str> + Sync], items: usize, most: usize) -> Self {
        let lower = |item| summaries.get(item).map_or("", AsRef::as_ref).to_lowercase();
        let lowered: Vec<_> = (0..items).into_par_iter().map(lower).collect();
        let texts: Vec<_> = lowered.par_iter().map(|text| split(text)).collect();
        // How many items have each word, and the last that did.
        let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
        for (item, text) in texts.iter().enumerate() {
            for word in text {
                let (count, last) = counts.entry(word).or_insert((1, item));
                *count += usize::from(std::mem::replace(last, item) != item);
            }
        }
        let written = texts.iter().filter(|text| !text.is_empty()).count();
        let mut kept: Vec<_> = (counts.into_iter().map(|(word, (count, _))| (word, count)))
            .filter(|&(_, count)| count >= 2 && 3 * count <= 2 * written)
            .collect();
        kept.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        kept.truncate(most);
        let numbers: HashMap<&str, u32> = kept.iter().map(|&(word, _)| word).zip(0..).collect();
        Self {
            vocabulary: kept.len(),
            texts: texts
                .par_iter()
                .map(|text| text.iter().filter_map(|word| numbers.get(word).copied()).collect())
                .collect(),
            holders: kept.iter().map(|&(_, count)| count).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_synopses_share_words_too() {
        let words =
            Words::of(&["一名武士来到小镇", "七名农民雇用武士", "A singer, a SINGER"], 3, 9);
        assert_eq!((words.texts, words.holders), (vec![vec![0], vec![0], vec![]], vec![2]));
    }
}
