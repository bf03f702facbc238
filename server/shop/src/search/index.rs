//! Finds names by their words, forgiving typos, unfinished words and word order.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    terms::{Form, Term, Terms},
    words::{Word, words},
};

/// What a year counts for when it matches the film's, rather than a word of its title.
const YEAR: f32 = 0.8;
/// The same, for the year before or after.
const NEAR_YEAR: f32 = 0.4;
const RESPACED: f32 = 0.9;
/// Only this many words of a name or query count, so that sets of them fit in a `u32`.
const MOST_WORDS: usize = 32;

struct Name {
    target: u32,
    year: Option<u16>,
    /// One bit for each word that is not an article.
    significant: u32,
}

pub struct NameIndex {
    names: Vec<Name>,
    terms: Terms,
}

/// How well a query's words have matched one name.
#[derive(Default)]
struct Match {
    quality: f32,
    query_words: u32,
    name_words: u32,
    /// For the word that is being looked up: how good its best form is, and where.
    best_form: (f32, u32),
}

impl Match {
    fn note_form(&mut self, quality: f32, bits: u32) {
        if quality > self.best_form.0 {
            self.best_form = (quality, bits);
        } else if quality == self.best_form.0 {
            self.best_form.1 |= bits;
        }
    }
}

/// A bit for each word that is not an article, or for all when there are only articles.
fn significant(words: &[Word]) -> u32 {
    let only_articles = words.iter().all(Word::is_article);
    (words.iter().zip(0..))
        .filter(|(word, _)| only_articles || !word.is_article())
        .fold(0, |set, (_, at)| set | 1 << at)
}

fn first_words(text: &str) -> Vec<Word> {
    words(text).into_iter().take(MOST_WORDS).collect()
}

impl NameIndex {
    /// Each entry is what to find, one of its names, and its year.
    pub fn new<'a>(entries: impl Iterator<Item = (u32, &'a str, Option<u16>)>) -> Self {
        let mut names = Vec::new();
        let mut terms: BTreeMap<String, Term> = BTreeMap::new();
        for ((target, text, year), name) in entries.zip(0..) {
            let words = first_words(text);
            let (mut run, mut run_bits) = (String::new(), 0);
            for (word, at) in words.iter().zip(0..) {
                if !word.joined {
                    (run, run_bits) = (String::new(), 0);
                }
                run.push_str(&word.text);
                run_bits |= 1 << at;
                let run = word.joined.then(|| (run.clone(), run_bits));
                let forms = [Some(word.text.clone()), word.alias()].into_iter().flatten();
                for (text, bits) in forms.map(|text| (text, 1 << at)).chain(run) {
                    terms.entry(text).or_default().add((name, bits), 0);
                }
                // People leave the space out of Star Wars.
                if at > 0 && !word.joined && word.text.is_ascii() {
                    let before = &words[at - 1].text;
                    let pair = terms.entry(format!("{before}{}", word.text)).or_default();
                    pair.add((name, 0b11 << (at - 1)), before.len());
                }
            }
            names.push(Name { target, year, significant: significant(&words) });
        }
        Self { names, terms: Terms::new(terms) }
    }

    /// Each target that matches, with a score that reaches 2 for its whole name typed exactly.
    pub fn find(&self, query: &str) -> FxHashMap<u32, f32> {
        let query = first_words(query);
        let mut found = self.search(&query, 0);
        // People put a space into Batman.
        for at in 1..query.len() {
            let text = format!("{}{}", query[at - 1].text, query[at].text);
            if self.terms.is_word(&text) {
                let joined =
                    [&query[..at - 1], &[Word { text, joined: false }], &query[at + 1..]].concat();
                for (target, score) in self.search(&joined, 0) {
                    let best = found.entry(target).or_default();
                    *best = best.max(RESPACED * score);
                }
            }
        }
        // Only when no name has every word may one of three or more be missing.
        if found.is_empty() && significant(&query).count_ones() > 2 {
            self.search(&query, 1)
        } else {
            found
        }
    }

    /// For a query that finds nothing: the names that lack one word, or that a slip in its last letters hides.
    pub fn find_nearest(&self, query: &str) -> FxHashMap<u32, f32> {
        let mut query = first_words(query);
        let mut found = self.search(&query, 1);
        for _ in 0..2 {
            match query.last_mut() {
                Some(last) if found.is_empty() && last.text.chars().count() > 4 => {
                    _ = last.text.pop()
                }
                _ => break,
            }
            found = self.search(&query, 1);
        }
        found
    }

    fn search(&self, query: &[Word], may_miss: u32) -> FxHashMap<u32, f32> {
        let forms: Vec<_> = query.iter().map(|word| self.terms.forms(word)).collect();
        self.score(query, &matches(query, &forms, may_miss), may_miss)
    }

    fn score(
        &self,
        query: &[Word],
        matches: &FxHashMap<u32, Match>,
        may_miss: u32,
    ) -> FxHashMap<u32, f32> {
        let required = significant(query);
        let years: Vec<(u16, u32)> = (query.iter().zip(0..))
            .filter_map(|(word, at)| Some((word.text.parse().ok()?, 1 << at)))
            .collect();
        let mut scores = FxHashMap::with_capacity_and_hasher(matches.len(), Default::default());
        for (&name, found) in matches {
            let name = &self.names[name as usize];
            let fit = |&(year, bit): &(u16, u32)| {
                let quality =
                    [YEAR, NEAR_YEAR].get(usize::from(year.abs_diff(name.year?))).copied()?;
                (found.query_words & bit == 0).then_some((quality, bit))
            };
            let (year_quality, year_bit) = years.iter().find_map(fit).unwrap_or((0.0, 0));
            let missing = required & !(found.query_words | year_bit);
            if missing.count_ones() > may_miss || found.query_words & required == 0 {
                continue;
            }
            let quality = (found.quality + year_quality) / required.count_ones() as f32;
            let covered = (found.name_words & name.significant).count_ones() as f32
                / name.significant.count_ones() as f32;
            let starts_alike = found.name_words & 1 << name.significant.trailing_zeros() != 0;
            let score = quality * (1.3 + 0.5 * covered + if starts_alike { 0.2 } else { 0.0 });
            let best = scores.entry(name.target).or_insert(score);
            *best = best.max(score);
        }
        scores
    }
}

/// The names that could lack no more than `may_miss` words. Each has one of the rarest, so that a
/// common word costs little.
fn matches(query: &[Word], forms: &[Vec<Form>], may_miss: u32) -> FxHashMap<u32, Match> {
    let required = significant(query);
    let mut rarest: Vec<_> = (0..query.len()).filter(|at| required & 1 << at != 0).collect();
    // A number may be met by a name's year, which has no postings.
    let is_number = |at: usize| query[at].text.parse::<u16>().is_ok();
    rarest.sort_by_cached_key(|&at| {
        (is_number(at), forms[at].iter().map(|form| form.postings.len()).sum::<usize>())
    });
    if rarest.get(may_miss as usize).is_some_and(|&at| !is_number(at)) {
        rarest.truncate(may_miss as usize + 1);
    }
    let postings = rarest.iter().flat_map(|&at| &forms[at]).flat_map(|form| form.postings);
    let mut matches: FxHashMap<_, _> =
        postings.map(|&(name, _)| (name, Match::default())).collect();

    for (forms, at) in forms.iter().zip(0..) {
        for &Form { postings, quality } in forms {
            if postings.len() > 8 * matches.len() {
                for (&name, found) in &mut matches {
                    let rest = &postings[postings.partition_point(|posting| posting.0 < name)..];
                    let own = rest.iter().take_while(|posting| posting.0 == name);
                    own.for_each(|&(_, bits)| found.note_form(quality, bits));
                }
            } else {
                for &(name, bits) in postings {
                    matches.entry(name).and_modify(|found| found.note_form(quality, bits));
                }
            }
        }
        for found in matches.values_mut().filter(|found| found.best_form.1 != 0) {
            let (quality, bits) = std::mem::take(&mut found.best_form);
            // An article adds a little, so "The Thing" beats "Thing" only when it was typed.
            found.quality += quality * if required & 1 << at == 0 { 0.05 } else { 1.0 };
            found.query_words |= 1 << at;
            found.name_words |= bits;
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [(&str, u16); 24] = [
        ("The Matrix", 1999),
        ("The Matrix Reloaded", 2003),
        ("Hamlet", 1948),
        ("Hamlet", 1996),
        ("2001: A Space Odyssey", 1968),
        ("Amélie", 2001),
        ("Alien", 1979),
        ("Alien³", 1992),
        ("Aliens", 1986),
        ("Spider-Man", 2002),
        ("The Godfather Part II", 1974),
        ("The Godfather", 1972),
        ("Twelve Monkeys", 1995),
        ("臥虎藏龍", 2000),
        ("Schindler's List", 1993),
        ("L'Avventura", 1960),
        ("E.T. the Extra-Terrestrial", 1982),
        ("Romeo & Juliet", 1968),
        ("Superman", 1978),
        ("Dr. Strangelove", 1964),
        ("Зелёный слоник", 1999),
        ("ガメラ", 1965),
        ("아가씨", 2016),
        ("พี่มากพระโขนง", 2013),
    ];

    #[test]
    fn the_meant_name_scores_highest() {
        let index =
            NameIndex::new(NAMES.iter().zip(0..).map(|(&(name, year), at)| (at, name, Some(year))));
        for (query, meant) in [
            ("matirx", 0),
            ("teh matrix", 0),
            ("twelvemonkeys", 12),
            ("Matrix, The", 0),
            ("reloaded matr", 1),
            ("hamlet 1996", 3),
            ("1948 HAMLET", 2),
            ("2001", 4),
            ("amelie", 5),
            ("Ame\u{301}lie", 5),
            ("alien", 6),
            ("alien 3", 7),
            ("alien3", 7),
            ("spiderman", 9),
            ("spider man", 9),
            ("godfather 2", 10),
            ("godfather", 11),
            ("12 monkeys", 12),
            ("藏龍", 13),
            ("卧虎藏龙", 13),
            ("schindlers list", 14),
            ("Avventura, L'", 15),
            ("et", 16),
            ("romeo and juliet", 17),
            ("space odyssey kubrick", 4),
            ("super man", 18),
            ("doctor strangelove", 19),
            ("зеленый", 20),
            ("ｶﾞﾒﾗ", 21),
            ("아가 씨", 22),
            ("พระโขนง", 23),
            ("matrix 1998", 0),
        ] {
            let mut found: Vec<_> = index.find(query).into_iter().collect();
            found.sort_by(|a, b| b.1.total_cmp(&a.1));
            assert_eq!(found.first().map(|best| best.0), Some(meant), "{query}: {found:?}");
            assert!(found.get(1).is_none_or(|second| second.1 < found[0].1), "{query}: {found:?}");
        }
        for query in ["", "?!", "zzzzzz", "2002"] {
            assert!(index.find(query).is_empty(), "{query}");
        }
        for (query, meant) in [("the matrix movie", 0), ("twelv mnk", 12), ("godfah", 11)] {
            assert!(index.find_nearest(query).contains_key(&meant), "{query}");
        }
    }
}
