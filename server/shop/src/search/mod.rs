//! Search over titles and people.

mod index;
mod words;

use reelgraph_api::{Code, PageQuery, SearchResults};
use reelgraph_recommend::Item;

use self::index::NameIndex;
pub use self::words::significant_words;
use crate::{
    Error, Result, Shop,
    catalogue::{Catalogue, PERSON},
    paging::page_of,
};

const LONGEST_QUERY: usize = 200;
const MOST_PEOPLE: usize = 8;
/// Beside Tom Hanks, Hans Zimmer is no answer to "hanks".
const NEAR_BEST: f32 = 0.7;
/// A person who matches this well was asked for by their whole name, so their films are too.
const WHOLE_NAME: f32 = 1.5;

pub struct Index {
    titles: NameIndex,
    people: NameIndex,
}

impl Index {
    pub fn of(catalogue: &Catalogue) -> Self {
        let titles = catalogue.films.iter().zip(0..).flat_map(|(film, item)| {
            std::iter::once(&film.title)
                .chain(&film.alternative_titles)
                .map(move |title| (item, title.as_str(), film.year))
        });
        let people = catalogue
            .nodes_of_kind(PERSON)
            .map(|person| (person, catalogue.node(person).name.as_str(), None));
        Self { titles: NameIndex::new(titles), people: NameIndex::new(people) }
    }
}

impl Shop {
    pub fn search(&self, query: &str, page: &PageQuery) -> Result<SearchResults> {
        if query.chars().count() > LONGEST_QUERY {
            return Err(Error::in_field(Code::Invalid, "q", "must be at most 200 characters"));
        }
        let view = self.view();
        let catalogue = &view.catalogue;
        let people = view.search.people.find(query);
        let mut films = view.search.titles.find(query);
        // Fame settles close matches, and is too slight to overturn a clearly better one.
        let mut people = best_first(people, |person| {
            0.08 * (catalogue.graph.edges(person).len() as f32).ln_1p()
        });
        let best = people.first().map_or(0.0, |&(_, score)| score);
        people.retain(|&(_, score)| score >= NEAR_BEST * best);
        people.truncate(MOST_PEOPLE);
        if let Some(&(person, score)) = people.first().filter(|&&(_, score)| score >= WHOLE_NAME) {
            for film in catalogue.films_of(person) {
                films.entry(film).or_insert(0.7 * score);
            }
        }
        let films = best_first(films, |film| 0.03 * (view.totals(film).count() as f32).ln_1p());
        let people = people.iter().filter(|_| page.cursor.is_none());
        Ok(SearchResults {
            films: page_of(&films, page, |_| true, |&(film, _)| view.show(film))?,
            people: people.map(|&(person, _)| catalogue.show_node(person)).collect(),
        })
    }
}

/// Orders matches by their score plus `fame`, and keeps the plain score.
fn best_first(
    matches: impl IntoIterator<Item = (Item, f32)>,
    fame: impl Fn(Item) -> f32,
) -> Vec<(Item, f32)> {
    let mut ranked: Vec<_> =
        matches.into_iter().map(|(node, score)| (score + fame(node), node, score)).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().map(|(_, node, score)| (node, score)).collect()
}
