//! Finds names by their words, forgiving typos, unfinished words and word order.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::words::{Word, words};

/// How good each way of matching a word is.
const EXACT: f32 = 1.0;
const ALIAS: f32 = 0.9;
const PREFIX: f32 = 0.7;
const TYPO: f32 = 0.6;
/// What a year counts for when it matches the film's, rather than a word of its title.
const YEAR: f32 = 0.8;
/// Only this many words of a name or query count, so that sets of them fit in a `u32`.
const MOST_WORDS: usize = 32;

struct Name {
    target: u32,
    year: Option<u16>,
    /// One bit for each word that is not an article.
    significant: u32,
}

/// Where a term occurs: a name, and one bit for each of its words that the term stands for.
type Posting = (u32, u32);

struct Term {
    text: String,
    letters: u32,
    postings: Vec<Posting>,
}

pub struct NameIndex {
    names: Vec<Name>,
    /// Sorted, so that those with one prefix lie together.
    terms: Vec<Term>,
}

/// How well a query's words have matched one name.
#[derive(Default)]
struct Match {
    quality: f32,
    query_words: u32,
    name_words: u32,
}

fn letters(text: &str) -> u32 {
    text.bytes().fold(0, |set, byte| set | 1 << (byte % 32))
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
        let mut terms: BTreeMap<String, Vec<Posting>> = BTreeMap::new();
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
                // People leave the space out of Star Wars.
                let pair = (at > 0 && !word.joined && word.text.is_ascii())
                    .then(|| (format!("{}{}", words[at - 1].text, word.text), 0b11 << (at - 1)));
                let forms = [Some(word.text.clone()), word.alias()].into_iter().flatten();
                for (text, bits) in forms.map(|text| (text, 1 << at)).chain(run).chain(pair) {
                    terms.entry(text).or_default().push((name, bits));
                }
            }
            names.push(Name { target, year, significant: significant(&words) });
        }
        let terms = terms.into_iter().map(|(text, postings)| Term {
            letters: letters(&text),
            text,
            postings,
        });
        Self { names, terms: terms.collect() }
    }

    /// Each target that matches, with a score that reaches 2 for its whole name typed exactly.
    pub fn find(&self, query: &str) -> FxHashMap<u32, f32> {
        let query = first_words(query);
        let required = significant(&query);
        let mut matches: FxHashMap<u32, Match> = FxHashMap::default();
        for (word, at) in query.iter().zip(0..) {
            for (name, (quality, bits)) in self.match_word(word) {
                let found = matches.entry(name).or_default();
                // An article adds a little, so "The Thing" beats "Thing" only when it was typed.
                found.quality += quality * if required & 1 << at == 0 { 0.05 } else { 1.0 };
                found.query_words |= 1 << at;
                found.name_words |= bits;
            }
        }
        // Only when no name has every word may one of three or more be missing.
        let complete = self.score(&query, &matches, 0);
        if complete.is_empty() && required.count_ones() > 2 {
            self.score(&query, &matches, 1)
        } else {
            complete
        }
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
        let mut scores = FxHashMap::default();
        for (&name, found) in matches {
            let name = &self.names[name as usize];
            let year = years
                .iter()
                .find(|&&(year, bit)| Some(year) == name.year && found.query_words & bit == 0);
            let (year_quality, year_bit) = year.map_or((0.0, 0), |&(_, bit)| (YEAR, bit));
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

    /// For each name that has the word in some form: how good the best form is, and where.
    fn match_word(&self, word: &Word) -> FxHashMap<u32, (f32, u32)> {
        let mut best: FxHashMap<u32, (f32, u32)> = FxHashMap::default();
        let mut add = |term: &Term, quality: f32| {
            for &(name, bits) in &term.postings {
                let entry = best.entry(name).or_insert((quality, bits));
                if quality > entry.0 {
                    *entry = (quality, bits);
                } else if quality == entry.0 {
                    entry.1 |= bits;
                }
            }
        };
        let text = &word.text;
        for term in self.starting_with(text) {
            let typed = text.len() as f32 / term.text.len() as f32;
            add(term, if term.text == *text { EXACT } else { PREFIX + 0.1 * typed });
        }
        if let Some(alias) = word.alias() {
            self.starting_with(&alias)
                .take(1)
                .filter(|term| term.text == alias)
                .for_each(|term| add(term, ALIAS));
        }
        // A number with one digit changed is another number, not a typo.
        if text.len() >= 3 && text.bytes().any(|byte| byte.is_ascii_lowercase()) {
            let (slips, letters) = ((text.len() / 4).clamp(1, 2), letters(text));
            // Three letters are too few to guess from, unless two of them have only changed places.
            let other_letters = if text.len() == 3 { 0 } else { 2 * slips };
            let near = |term: &&Term| {
                term.text.len().abs_diff(text.len()) <= slips
                    && (term.letters ^ letters).count_ones() as usize <= other_letters
            };
            for term in self.terms.iter().filter(near) {
                let distance = strsim::osa_distance(text, &term.text);
                if (1..=slips).contains(&distance) {
                    add(term, TYPO - 0.15 * (distance - 1) as f32);
                }
            }
        }
        best
    }

    fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &Term> {
        let first = self.terms.partition_point(|term| *term.text < *prefix);
        self.terms[first..].iter().take_while(move |term| term.text.starts_with(prefix))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [(&str, u16); 18] = [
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
        ] {
            let mut found: Vec<_> = index.find(query).into_iter().collect();
            found.sort_by(|a, b| b.1.total_cmp(&a.1));
            assert_eq!(found.first().map(|best| best.0), Some(meant), "{query}: {found:?}");
            assert!(found.get(1).is_none_or(|second| second.1 < found[0].1), "{query}: {found:?}");
        }
        for query in ["", "?!", "zzzzzz", "2002"] {
            assert!(index.find(query).is_empty(), "{query}");
        }
    }
}
