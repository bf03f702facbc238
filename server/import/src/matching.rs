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
    /// By `loose_key`: of whole titles, and of what stands either side of a colon.
    by_loose_title: [HashMap<String, Vec<usize>>; 2],
    by_year: HashMap<Option<u16>, Vec<(String, usize)>>,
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

/// The same for titles that differ only by articles, by how numbers are written, or as British and
/// American spellings do.
fn loose_key(title: &str) -> String {
    let small_words = ["the", "a", "an", "and", "part"];
    let words = words(title).into_iter().filter(|word| !small_words.contains(&&**word));
    let spelled = |word: String| match numeral(&word) {
        Some(number) => number.to_string(),
        None => word.replace("our", "or").replace("re", "er").replace('z', "s").replace("ll", "l"),
    };
    Some(words.map(spelled).collect::<String>())
        .filter(|key| !key.is_empty())
        .unwrap_or_else(|| key(title))
}

fn loose_parts(title: &str) -> impl Iterator<Item = String> {
    let cuts = [": ", " - ", " – "].into_iter().flat_map(|mark| title.match_indices(mark));
    cuts.take(4).flat_map(|(at, mark)| [&title[..at], &title[at + mark.len()..]]).map(loose_key)
}

/// The value of a number that is spelled out or Roman, in lower case.
pub fn numeral(word: &str) -> Option<usize> {
    const ROMAN: &str = "i ii iii iv v vi vii viii ix x xi xii xiii";
    const SPELLED: &str = "one two three four five six seven eight nine ten eleven twelve thirteen \
        fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "ten twenty thirty forty fifty sixty seventy eighty ninety";
    let value = |(numerals, step): (&str, usize)| {
        Some(step * (1 + numerals.split(' ').position(|own| own == word)?))
    };
    [(ROMAN, 1), (SPELLED, 1), (TENS, 10)].into_iter().find_map(value)
}

impl Matcher {
    pub fn new<'a>(films: impl IntoIterator<Item = &'a FilmRecord>) -> Self {
        let [by_imdb, by_tmdb] = Default::default();
        let [by_title, by_other_title] = Default::default();
        let mut matcher = Self {
            films: Vec::new(),
            by_imdb,
            by_tmdb,
            by_title,
            by_other_title,
            by_loose_title: Default::default(),
            by_year: HashMap::new(),
        };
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
            matcher.by_year.entry(film.year).or_default().push((key(&film.title), number));
            let [wholes, parts] = &mut matcher.by_loose_title;
            for title in film.alternative_titles.iter().chain([&film.title]) {
                wholes.entry(loose_key(title)).or_default().push(number);
                loose_parts(title).for_each(|part| parts.entry(part).or_default().push(number));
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

    /// Films of about that year whose titles differ by an article, a numeral, a subtitle or a spelling.
    pub fn alike(&self, sought: &Sought) -> Vec<usize> {
        let ([wholes, parts], mut films) = (&self.by_loose_title, Vec::new());
        for title in &sought.titles {
            let whole = loose_key(title);
            let found = [wholes.get(&whole), parts.get(&whole)].into_iter();
            films.extend(
                found.chain(loose_parts(title).map(|part| wholes.get(&part))).flatten().flatten(),
            );
        }
        films.retain(|&film: &usize| {
            let (year, imdb_id) = self.films[film];
            year.zip(sought.year).is_some_and(|(a, b)| a.abs_diff(b) <= 1)
                && imdb_id.and(sought.imdb_id).is_none()
        });
        films.sort_unstable();
        films.dedup();
        films
    }

    /// A film with this title and another year, or with this year and a title that is one slip away.
    pub fn near_twin(&self, title: &str, year: Option<u16>) -> Option<usize> {
        let own = key(title);
        let is_slip = |other: &str| {
            own.len() > 3
                && other.len().abs_diff(own.len()) <= 1
                && strsim::osa_distance(other, &own) == 1
        };
        let slip = || {
            self.by_year.get(&year)?.iter().find(|(other, _)| is_slip(other)).map(|found| found.1)
        };
        self.by_title.get(&own).map(|films| films[0]).or_else(slip)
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

    #[test]
    fn titles_that_are_written_another_way_are_offered() {
        let stocked = [
            "The Harbour Light",
            "Forty Keepers",
            "Tides: Part II - The Ebb",
            "Low Water",
            "Nets: Vol. 1",
        ];
        let films = stocked.map(|title| FilmRecord {
            year: Some(1980),
            ..FilmRecord::new(String::new().into(), title.to_owned(), Cents(0))
        });
        let alike = |title, year| {
            Matcher::new(&films).alike(&Sought {
                titles: vec![title],
                year: Some(year),
                ..Sought::default()
            })
        };
        for (title, film) in [
            ("Harbor Light", 0),
            ("40 Keepers", 1),
            ("The Ebb", 2),
            ("Tides", 2),
            ("Tides 2", 2),
            ("Low Water: A Story", 3),
        ] {
            assert_eq!(alike(title, 1981), [film], "{title}");
        }
        assert!(alike("Harbor Light", 1990).is_empty() && alike("Nets: Vol. 2", 1980).is_empty());
    }
}
