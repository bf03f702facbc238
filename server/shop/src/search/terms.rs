//! The words of all names, and which of them a typed word may stand for.

use std::collections::BTreeMap;

use super::words::Word;

/// How good each way of matching a word is.
const EXACT: f32 = 1.0;
const ALIAS: f32 = 0.9;
const PREFIX: f32 = 0.7;
const TYPO: f32 = 0.6;

/// Where a term occurs: a name, and one bit for each of its words that the term stands for.
pub type Posting = (u32, u32);

pub struct Form<'a> {
    /// In the order of their names.
    pub postings: &'a [Posting],
    pub quality: f32,
}

pub struct Term {
    postings: Vec<Posting>,
    /// A prefix that is no longer than this finds the same names better through another term.
    /// That spares "the" the terms of all that it runs into, such as "thething".
    redundant_prefix: usize,
}

impl Default for Term {
    fn default() -> Self {
        Self { postings: Vec::new(), redundant_prefix: usize::MAX }
    }
}

impl Term {
    pub fn add(&mut self, posting: Posting, redundant_prefix: usize) {
        self.postings.push(posting);
        self.redundant_prefix = self.redundant_prefix.min(redundant_prefix);
    }
}

pub struct Terms {
    /// Sorted, so that those with one prefix lie together.
    terms: Vec<(String, Term)>,
    /// Each term's letters and place, by its length. A search for typos reads only these.
    by_length: BTreeMap<usize, Vec<(Letters, u32)>>,
}

/// A bit for each letter that a word has, and another for each that it has twice.
type Letters = u64;

fn letters(text: &str) -> Letters {
    text.bytes().map(|byte| 1 << (byte % 32)).fold(0, |set, bit| set | bit | (set & bit) << 32)
}

impl Terms {
    pub fn new(terms: BTreeMap<String, Term>) -> Self {
        let mut by_length: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (text, place) in terms.keys().zip(0..) {
            by_length.entry(text.len()).or_default().push((letters(text), place));
        }
        Self { terms: terms.into_iter().collect(), by_length }
    }

    pub fn forms(&self, word: &Word) -> Vec<Form<'_>> {
        let (text, mut forms) = (&word.text, Vec::new());
        let useful = |(_, term): &&(String, Term)| text.len() > term.redundant_prefix;
        for (term, Term { postings, .. }) in self.starting_with(text).iter().filter(useful) {
            let typed = text.len() as f32 / term.len() as f32;
            forms.push(Form {
                postings,
                quality: if term == text { EXACT } else { PREFIX + 0.1 * typed },
            });
        }
        if let Some(alias) = word.alias() {
            let same = self.starting_with(&alias).first().filter(|(term, _)| *term == alias);
            forms.extend(same.map(|(_, term)| Form { postings: &term.postings, quality: ALIAS }));
        }
        // A number with one digit changed is another number, not a typo.
        if text.len() >= 3 && text.bytes().any(|byte| byte.is_ascii_lowercase()) {
            self.add_typos(text, &mut forms);
        }
        forms
    }

    fn add_typos<'a>(&'a self, text: &str, forms: &mut Vec<Form<'a>>) {
        let (slips, own) = ((text.len() / 4).clamp(1, 2), letters(text));
        // Three letters are too few to guess from, unless two of them have only changed places.
        let other_letters = if text.len() == 3 { 0 } else { slips as u32 };
        let is_near = |&&(other, _): &&(Letters, u32)| {
            (own & !other).count_ones() <= other_letters
                && (other & !own).count_ones() <= other_letters
        };
        let about_as_long = self.by_length.range(text.len() - slips..=text.len() + slips);
        for &(_, place) in about_as_long.flat_map(|(_, terms)| terms).filter(is_near) {
            let (term, Term { postings, .. }) = &self.terms[place as usize];
            let distance = strsim::osa_distance(text, term);
            if (1..=slips).contains(&distance) {
                forms.push(Form { postings, quality: TYPO - 0.15 * (distance - 1) as f32 });
            }
        }
    }

    /// Whether some name has this as one word, or as several with no space between them.
    pub fn is_word(&self, text: &str) -> bool {
        self.starting_with(text)
            .first()
            .is_some_and(|(own, term)| own == text && term.redundant_prefix == 0)
    }

    fn starting_with(&self, prefix: &str) -> &[(String, Term)] {
        let rest = &self.terms[self.terms.partition_point(|(term, _)| **term < *prefix)..];
        &rest[..rest.partition_point(|(term, _)| term.starts_with(prefix))]
    }
}
