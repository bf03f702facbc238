//! Finds a film by its ids, or by its title and year. It never guesses.

use std::collections::HashMap;

use reelgraph_api::FilmRecord;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::catalogue::natural_order;

#[derive(Default)]
pub struct Sought<'a> {
    pub titles: Vec<&'a str>,
    pub year: Option<u16>,
    pub imdb_id: Option<u32>,
    pub tmdb_id: Option<u32>,
}

/// Films are numbered in the order that the matcher got them.
#[derive(Debug, PartialEq)]
pub enum Found {
    ById(usize),
    ByTitle(usize),
    /// Several fit, or one nearly does.
    Perhaps(Vec<usize>),
    Nothing,
}

pub struct Matcher {
    films: Vec<(Option<u16>, Option<u32>)>,
    by_imdb: HashMap<u32, Vec<usize>>,
    by_tmdb: HashMap<u32, Vec<usize>>,
    by_title: HashMap<String, Vec<usize>>,
    by_other_title: HashMap<String, Vec<usize>>,
}

/// The words of a title, without case, accents or punctuation.
pub fn words(title: &str) -> Vec<String> {
    let title = natural_order(title).replace('&', " and ");
    let letters = title.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase);
    let letters: String = letters.collect();
    letters
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// A title of punctuation alone stands as it is.
fn key(title: &str) -> String {
    Some(words(title).concat()).filter(|key| !key.is_empty()).unwrap_or_else(|| title.to_owned())
}

impl Matcher {
    pub fn new<'a>(films: impl IntoIterator<Item = &'a FilmRecord>) -> Self {
        let [by_imdb, by_tmdb] = Default::default();
        let [by_title, by_other_title] = Default::default();
        let mut matcher = Self { films: Vec::new(), by_imdb, by_tmdb, by_title, by_other_title };
        for (number, film) in films.into_iter().enumerate() {
            matcher.films.push((film.year, film.imdb_id));
            for (id, index) in
                [(film.imdb_id, &mut matcher.by_imdb), (film.tmdb_id, &mut matcher.by_tmdb)]
            {
                id.into_iter().for_each(|id| index.entry(id).or_default().push(number));
            }
            matcher.by_title.entry(key(&film.title)).or_default().push(number);
            for title in &film.alternative_titles {
                matcher.by_other_title.entry(key(title)).or_default().push(number);
            }
        }
        matcher
    }

    pub fn find(&self, sought: &Sought) -> Found {
        let ids = [(sought.imdb_id, &self.by_imdb), (sought.tmdb_id, &self.by_tmdb)];
        match ids.into_iter().find_map(|(id, index)| index.get(&id?)).map(Vec::as_slice) {
            Some(&[film]) => return Found::ById(film),
            Some(films) => return Found::Perhaps(films.to_vec()),
            None => {}
        }
        let keys: Vec<_> = sought.titles.iter().map(|title| key(title)).collect();
        let titled = |index: &HashMap<String, Vec<usize>>| {
            let mut films: Vec<usize> =
                keys.iter().filter_map(|key| index.get(key)).flatten().copied().collect();
            // A film with another IMDb id is another film.
            films.retain(|&film| sought.imdb_id.is_none() || self.films[film].1.is_none());
            films.sort_unstable();
            films.dedup();
            films
        };
        let [titled, also_titled] = [&self.by_title, &self.by_other_title].map(titled);
        for films in [&titled, &also_titled] {
            let same_year =
                |&film: &usize| sought.year.is_some() && self.films[film].0 == sought.year;
            match &films.iter().copied().filter(same_year).collect::<Vec<_>>()[..] {
                [] => {}
                &[film] => return Found::ByTitle(film),
                several => return Found::Perhaps(several.to_vec()),
            }
        }
        // Sites differ by a year on whether a festival counts as the release.
        let near = |&film: &usize| {
            sought.year.zip(self.films[film].0).is_none_or(|(a, b)| a.abs_diff(b) <= 1)
        };
        let mut films: Vec<_> = titled.into_iter().chain(also_titled).filter(near).collect();
        films.sort_unstable();
        films.dedup();
        if films.is_empty() { Found::Nothing } else { Found::Perhaps(films) }
    }
}

#[cfg(test)]
mod tests {
    use reelgraph_api::Cents;

    use super::*;

    #[test]
    fn ids_come_first_and_nothing_is_guessed() {
        let film = |title: &str, year, imdb_id| FilmRecord {
            year: Some(year),
            imdb_id,
            ..FilmRecord::new(String::new().into(), title.to_owned(), Cents(0))
        };
        let films = [
            film("Hamlet", 1948, None),
            film("Hamlet", 1990, Some(7)),
            film("Hamlet", 1990, None),
            film("The Café & Bar", 2001, None),
        ];
        let find = |title, year, imdb_id| {
            Matcher::new(&films).find(&Sought { titles: vec![title], year, imdb_id, tmdb_id: None })
        };
        assert_eq!(find("Anything", None, Some(7)), Found::ById(1));
        assert_eq!(find("HAMLET", Some(1948), None), Found::ByTitle(0));
        assert_eq!(find("Cafe and Bar, The", Some(2001), None), Found::ByTitle(3));
        assert_eq!(find("Hamlet", Some(1990), None), Found::Perhaps(vec![1, 2]));
        assert_eq!(find("Hamlet", Some(1990), Some(8)), Found::ByTitle(2));
        assert_eq!(find("Hamlet", Some(1949), None), Found::Perhaps(vec![0]));
        assert_eq!(find("Hamlet", None, None), Found::Perhaps(vec![0, 1, 2]));
        assert_eq!(find("Hamlet", Some(2000), None), Found::Nothing);
    }
}
