//! Cuts titles, names and queries into words that compare equal however they were typed.

use reelgraph_import::matching::numeral;
use reelgraph_recommend::is_unspaced as is_han_or_kana;
use unicode_normalization::UnicodeNormalization;

const ARTICLES: &str = "the a an le la les l el il der die das los las";
const SHORT_FORMS: [(&str, &str); 4] =
    [("doctor", "dr"), ("mister", "mr"), ("saint", "st"), ("versus", "vs")];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// In lower case, with no accents.
    pub text: String,
    /// Only punctuation stands between this word and the one before, as in Spider-Man or E.T.
    pub joined: bool,
}

impl Word {
    pub fn is_article(&self) -> bool {
        ARTICLES.split(' ').any(|article| article == self.text)
    }

    /// A second form that other spellings share: an abbreviation, the digits of a numeral, or the sound of a Chinese
    /// character, which its traditional and simplified forms have in common.
    pub fn alias(&self) -> Option<String> {
        let first = self.text.chars().next()?;
        if is_han_or_kana(first) {
            return deunicode::deunicode_char(first)
                .map(|sound| format!("#{}", sound.trim().to_lowercase()));
        }
        let short = SHORT_FORMS.iter().find(|(long, _)| *long == self.text);
        short
            .map(|(_, short)| (*short).to_owned())
            .or_else(|| Some(numeral(&self.text)?.to_string()))
    }
}

pub fn significant_words(text: &str) -> impl Iterator<Item = String> + use<> {
    words(text).into_iter().filter(|word| !word.is_article()).map(|word| word.text)
}

/// Thai, Lao, Burmese and Khmer are written without spaces too.
fn is_unspaced(c: char) -> bool {
    is_han_or_kana(c)
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Half-width kana and full-width letters become the usual ones, and ё the е that is typed for it.
fn folded(text: &str) -> String {
    let has_width_forms = text.contains(|c| matches!(c, '\u{ff00}'..='\u{ffef}'));
    let text: String = if has_width_forms { text.nfkc().collect() } else { text.nfc().collect() };
    text.replace(['ё', 'Ё'], "е").replace('&', " and ")
}

pub fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut in_word, mut joined) = (false, false);
    for c in folded(text).chars() {
        let is_accent = ('\u{300}'..='\u{36f}').contains(&c);
        if is_accent {
            continue;
        }
        if !c.is_alphanumeric() {
            (in_word, joined) = (false, (in_word || joined) && !c.is_whitespace());
            continue;
        }
        // The 3 of Alien³ is a word of its own too.
        let stands_alone = is_unspaced(c) || matches!(c, '²' | '³' | '¼'..='¾');
        if stands_alone || !in_word {
            words
                .push(Word { text: String::new(), joined: (joined || in_word) && !is_unspaced(c) });
        }
        let word = &mut words.last_mut().expect("a word has been started").text;
        match deunicode::deunicode_char(c).filter(|_| !is_unspaced(c)) {
            Some(ascii) => word.extend(
                ascii.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()),
            ),
            None => word.push(c),
        }
        (in_word, joined) = (!stands_alone, false);
    }
    words.retain(|word| !word.text.is_empty());
    words
}
