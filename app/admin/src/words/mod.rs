//! The admin's pages are written in English, which is also the key to each translation. A test
//! sees that none is missing.

mod chinese;

use reelgraph_app::language::{Language, language};

pub type Translator = fn(&'static str) -> &'static str;

pub fn translator() -> Translator {
    match language() {
        Language::English => |english| english,
        Language::Chinese => |english| {
            chinese::WORDS.iter().find(|(key, _)| *key == english).map_or(english, |pair| pair.1)
        },
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, path::Path};

    use super::*;

    fn texts_in(path: &Path, found: &mut BTreeSet<String>) {
        if path.is_dir() {
            return path
                .read_dir()
                .unwrap()
                .for_each(|entry| texts_in(&entry.unwrap().path(), found));
        }
        let source = std::fs::read_to_string(path).unwrap();
        for (at, _) in source.match_indices("t(").filter(|&(at, _)| {
            !source[..at].ends_with(|c: char| c.is_alphanumeric() || "_\"".contains(c))
        }) {
            let literal = source[at + 2..]
                .trim_start()
                .strip_prefix('"')
                .and_then(|rest| rest.split('"').next());
            found.extend(literal.map(str::to_owned));
        }
    }

    #[test]
    fn every_text_has_a_translation_with_as_many_values() {
        let mut used = BTreeSet::new();
        texts_in(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")), &mut used);
        let translated: BTreeSet<_> =
            chinese::WORDS.iter().map(|(english, _)| (*english).to_owned()).collect();
        assert_eq!(Vec::from_iter(used.symmetric_difference(&translated)), [""; 0]);
        for (english, chinese) in chinese::WORDS {
            assert_eq!(english.matches("{}").count(), chinese.matches("{}").count(), "{english}");
        }
    }
}
