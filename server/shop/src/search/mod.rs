//! Search over titles and people.

mod index;
mod terms;
mod words;

use std::sync::OnceLock;

use reelgraph_api::{Code, PageQuery, SearchResults};
use reelgraph_recommend::{Item, Node};

pub use self::words::{Word, significant_words};
use self::{index::NameIndex, words::words};
use crate::{
    Error, Result, Shop,
    catalogue::{Catalogue, PERSON},
    paging::counted_page_of,
    view::View,
};

const LONGEST_QUERY: usize = 200;
/// A search that ranks this many names is remembered. Few do, and everyone types them: they are
/// the first letters of the rest.
const BROAD: usize = 500;
const MOST_PEOPLE: usize = 8;
/// Beside Tom Hanks, Hans Zimmer is no answer to "hanks".
const NEAR_BEST: f32 = 0.7;
/// A person who matches this well was asked for by their whole name, so their films are too.
const WHOLE_NAME: f32 = 1.5;

pub struct Index {
    titles: NameIndex,
    people: NameIndex,
    /// Nodes of every other kind, which only admins search.
    topics: OnceLock<NameIndex>,
}

fn names(catalogue: &Catalogue, wanted: impl Fn(&str) -> bool) -> NameIndex {
    let nodes = catalogue.all_nodes().filter(|&node| wanted(catalogue.kind(node)));
    NameIndex::new(nodes.map(|node| (node, catalogue.name(node), None)))
}

pub fn checked(query: &str) -> Result<&str> {
    (query.chars().count() <= LONGEST_QUERY)
        .then_some(query)
        .ok_or_else(|| Error::in_field(Code::Invalid, "q", "must be at most 200 characters"))
}

impl Index {
    pub fn of(catalogue: &Catalogue) -> Self {
        let titles = catalogue.films.iter().zip(0..).flat_map(|(film, item)| {
            std::iter::once(&film.title)
                .chain(&film.alternative_titles)
                .map(move |title| (item, title.as_str(), film.year))
        });
        Self {
            titles: NameIndex::new(titles),
            people: names(catalogue, |kind| kind == PERSON),
            topics: OnceLock::new(),
        }
    }

    /// By title alone, withdrawn ones too.
    pub fn films(&self, view: &View, query: &str) -> Vec<Item> {
        best_first(self.titles.find(query), |film| film_fame(view, film))
            .into_iter()
            .map(|(film, _)| film)
            .collect()
    }

    /// Films and nodes of every kind.
    pub fn anything(
        &self,
        catalogue: &Catalogue,
        query: &str,
    ) -> impl Iterator<Item = Item> + use<> {
        let topics = self.topics.get_or_init(|| names(catalogue, |kind| kind != PERSON));
        let matches =
            [&self.titles, &self.people, topics].into_iter().flat_map(|index| index.find(query));
        best_first(matches, |node| node_fame(catalogue, node)).into_iter().map(|(node, _)| node)
    }
}

/// Fame settles close matches, and is too slight to overturn a clearly better one.
fn film_fame(view: &View, film: Item) -> f32 {
    0.03 * (view.totals(film).fame() as f32).ln_1p()
}

fn node_fame(catalogue: &Catalogue, node: Item) -> f32 {
    0.08 * (catalogue.graph.edges(node).len() as f32).ln_1p()
}

/// What a shopper's search finds, the best first.
pub struct Matches {
    /// Withdrawn ones keep their places, which cursors name.
    films: Vec<Item>,
    on_sale: usize,
    people: Vec<Node>,
}

impl Shop {
    pub fn search(&self, query: &str, page: &PageQuery) -> Result<SearchResults> {
        let view = self.view();
        let key = (words(checked(query)?), view.epoch());
        let matches = view.broad_searches.get(&key).unwrap_or_else(|| {
            let (matches, ranked) = Matches::of(&view, query);
            if ranked < BROAD {
                matches.into()
            } else {
                view.broad_searches.put(key, matches.into())
            }
        });
        let people = matches.people.iter().filter(|_| page.cursor.is_none());
        Ok(SearchResults {
            films: counted_page_of(
                &matches.films,
                matches.on_sale,
                page,
                |&film| !view.catalogue.film(film).withdrawn,
                |&film| view.show(film),
            )?,
            people: people.map(|&person| view.catalogue.show_node(person)).collect(),
        })
    }
}

impl Matches {
    /// Also says how many names were ranked.
    fn of(view: &View, query: &str) -> (Self, usize) {
        let catalogue = &view.catalogue;
        let (people, mut films) = (view.search.people.find(query), view.search.titles.find(query));
        if people.is_empty() && films.is_empty() {
            films = view.search.titles.find_nearest(query);
        }
        let ranked = people.len() + films.len();
        let mut people = best_first(people, |person| node_fame(catalogue, person));
        people.retain(|&(person, _)| !catalogue.graph.edges(person).is_empty());
        let best = people.first().map_or(0.0, |&(_, score)| score);
        people.retain(|&(_, score)| score >= NEAR_BEST * best);
        people.truncate(MOST_PEOPLE);
        if let Some(&(person, score)) = people.first().filter(|&&(_, score)| score >= WHOLE_NAME) {
            for film in catalogue.films_of(person) {
                films.entry(film).or_insert(0.7 * score);
            }
        }
        let on_sale = films.keys().filter(|&&film| !catalogue.film(film).withdrawn).count();
        let films = best_first(films, |film| film_fame(view, film));
        let [films, people] =
            [films, people].map(|found| found.iter().map(|found| found.0).collect());
        (Self { films, on_sale, people }, ranked)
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
