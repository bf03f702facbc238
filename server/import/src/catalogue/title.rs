//! Takes a MovieLens title apart: `Postino, Il (The Postman) (1994)`.

use std::collections::HashSet;

use reelgraph_api::FilmRecord;

use crate::{cells, matching};

/// Articles that library order moves to the end, in the languages that the data has.
const ARTICLES: &str = "the a an le la les l' un une il lo i gli una uno el los las der die das ein \
    eine de het een den det en ett o os as um uma az ha al to ta";

#[derive(Debug, PartialEq)]
pub struct Title {
    pub main: String,
    pub alternatives: Vec<String>,
    pub year: Option<u16>,
}

impl Title {
    /// Whether its titles and the film's have no word in common but an article.
    pub fn is_stranger_to(&self, old: &FilmRecord) -> bool {
        let words = |title: &String, others: &[String]| -> HashSet<String> {
            let words = others.iter().chain([title]).flat_map(|title| matching::words(title));
            words.filter(|word| !["the", "a", "an"].contains(&&**word)).collect()
        };
        self.main != old.title
            && words(&self.main, &self.alternatives)
                .is_disjoint(&words(&old.title, &old.alternative_titles))
    }

    pub fn parse(text: &str) -> Self {
        // MovieLens 1M has a title with `&#8230;` in it.
        let text = cells::name(&html_escape::decode_html_entities(text))
            .unwrap_or_else(|_| text.to_owned());
        let mut rest = text.trim();
        let mut title = Self { main: String::new(), alternatives: Vec::new(), year: None };
        if let Some((before, year)) =
            last_bracket(rest).and_then(|(before, inner)| Some((before, year(inner)?)))
        {
            (rest, title.year) = (before, Some(year));
        } else {
            // MovieLens always ends a title with its year, so here brackets are part of the title.
            let is_filed = [", The", ", A", ", An"].iter().any(|article| rest.ends_with(article));
            title.main = if is_filed { natural_order(rest) } else { rest.to_owned() };
            return title;
        }
        let stands_apart = |text: &str, before: &str| text[before.len()..].starts_with(' ');
        while let Some((before, inner)) =
            last_bracket(rest).filter(|split| stands_apart(rest, split.0))
        {
            let inner = inner.trim_start_matches("a.k.a.").trim_start_matches("aka ").trim();
            title.alternatives.insert(0, natural_order(inner));
            rest = before;
        }
        title.main = natural_order(rest);
        title.alternatives.retain(|other| !other.is_empty() && *other != title.main);
        title
    }
}

/// The text before a closing pair of brackets and the text within, unless that is all there is.
fn last_bracket(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_suffix(')')?;
    let mut depth = 1;
    let open = inside.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    })?;
    Some((inside[..open].trim_end(), &inside[open + 1..])).filter(|(before, _)| !before.is_empty())
}

/// `1994`, or the start of a run such as `2006–2007`.
fn year(text: &str) -> Option<u16> {
    let first = text.split(['-', '–']).next()?.trim();
    first.parse().ok().filter(|year| (1870..2200).contains(year))
}

pub fn natural_order(title: &str) -> String {
    let is_article = |word: &str| {
        word.starts_with(char::is_uppercase)
            && ARTICLES.split_whitespace().any(|a| a.eq_ignore_ascii_case(word))
    };
    // The article may also end the part before a subtitle: "Crow, The: Wicked Prayer".
    let ends = [Some(title.len()), title.find(':')];
    for (head, subtitle) in ends.into_iter().flatten().map(|end| title.split_at(end)) {
        if let Some((rest, article)) = head
            .rsplit_once(", ")
            .filter(|(rest, last)| is_article(last) && !rest.starts_with(&format!("{last},")))
        {
            let space = if article.ends_with('\'') { "" } else { " " };
            return format!("{article}{space}{rest}{subtitle}");
        }
    }
    title.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_come_apart() {
        for (text, main, alternatives, year) in [
            ("Matrix, The (1999)", "The Matrix", &[][..], Some(1999)),
            ("Postino, Il (The Postman) (1994)", "Il Postino", &["The Postman"], Some(1994)),
            (
                "Adventure, The (Avventura, L')(1960) ",
                "The Adventure",
                &["L'Avventura"],
                Some(1960),
            ),
            ("Seven (a.k.a. Se7en) (1995)", "Seven", &["Se7en"], Some(1995)),
            ("Crow, The: Wicked Prayer (2005)", "The Crow: Wicked Prayer", &[], Some(2005)),
            ("Paris, Texas (1984)", "Paris, Texas", &[], Some(1984)),
            ("(500) Days of Summer (2009)", "(500) Days of Summer", &[], Some(2009)),
            ("Nineteen Eighty-Four (1984) (1984)", "Nineteen Eighty-Four", &["1984"], Some(1984)),
            ("Outer (Inner (nested)) (2006–2007)", "Outer", &["Inner (nested)"], Some(2006)),
            ("(2046)", "(2046)", &[], None),
            ("Associate, The (L'Associe)(1982)", "The Associate", &["L'Associe"], Some(1982)),
            ("And So&#8230; & On (1991)", "And So… & On", &[], Some(1991)),
            ("Up (and Down)", "Up (and Down)", &[], None),
            ("Hero(ine) (2017)", "Hero(ine)", &[], Some(2017)),
            ("Lighthouse, The", "The Lighthouse", &[], None),
            ("Die, Monster, Die (1965)", "Die, Monster, Die", &[], Some(1965)),
            ("Moonlight", "Moonlight", &[], None),
        ] {
            let title = Title::parse(text);
            assert_eq!((&*title.main, title.year), (main, year));
            assert_eq!(title.alternatives, alternatives);
        }
    }
}
