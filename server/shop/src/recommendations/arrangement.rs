//! Turns a model's ranking into a list fit to show: tuned, varied, with room for new films, and full.

use std::collections::{HashMap, HashSet, VecDeque};

use reelgraph_api::Sort;
use reelgraph_recommend::{Connections, Item, Node, Ranked};

use crate::{
    catalogue::{Catalogue, GENRE, PERSON},
    search::significant_words,
    view::View,
};

pub const LIST_LENGTH: usize = 480;
/// No run of `STRETCH` films holds more than `PER_STRETCH` of one franchise, while others remain.
const STRETCH: usize = 12;
const PER_STRETCH: usize = 2;
/// The places that go to films which nobody has rated.
const NEW_FILM_PLACES: [usize; 3] = [5, 17, 29];
/// Makers and genres are looked for among this many of a shopper's favourites.
pub const FAVOURITES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Model { score: f32 },
    New,
    Genre(Node),
    Popular,
}

pub type Pick = (Item, Origin);

/// Each step of `discovery` trades places in the ranking for obscurity. It goes by place and not
/// by score, so that it does the same under every model.
pub fn tuned(view: &View, ranking: &[Ranked], discovery: i8) -> Vec<Pick> {
    let cost = |(place, pick): (usize, &Ranked)| {
        let fame = (view.totals(pick.item).count() as f32).ln_1p();
        (
            (place as f32 + 5.0).ln() + 0.9 * f32::from(discovery) * fame,
            (pick.item, Origin::Model { score: pick.score }),
        )
    };
    let mut costs: Vec<_> = ranking.iter().enumerate().map(cost).collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    costs.into_iter().map(|(_, pick)| pick).collect()
}

/// Adds popular films of the favourites' genres, and then any.
pub fn fill(
    view: &View,
    picks: &mut Vec<Pick>,
    favourites: &[Item],
    allowed: &dyn Fn(Item) -> bool,
) {
    let catalogue = &view.catalogue;
    let genres_of = |film| {
        catalogue.links(film).filter(|(relation, _)| relation.kind == GENRE).map(|(_, genre)| genre)
    };
    let mut liked: HashMap<Node, usize> = HashMap::new();
    favourites
        .iter()
        .flat_map(|&film| genres_of(film))
        .for_each(|genre| *liked.entry(genre).or_default() += 1);
    let mut liked: Vec<_> = liked.into_iter().collect();
    liked.sort_unstable_by_key(|&(genre, count)| {
        (std::cmp::Reverse(count), catalogue.graph.edges(genre).len(), genre)
    });
    liked.truncate(3);

    let mut taken: HashSet<Item> = picks.iter().map(|pick| pick.0).collect();
    let popular = view.order(Sort::Popular);
    let by_genre = popular
        .iter()
        .take(if liked.is_empty() { 0 } else { 8 * LIST_LENGTH })
        .filter_map(|&film| {
            let (genre, _) =
                liked.iter().find(|&&(genre, _)| genres_of(film).any(|its| its == genre))?;
            Some((film, Origin::Genre(*genre)))
        });
    let fillers = by_genre.chain(popular.iter().map(|&film| (film, Origin::Popular)));
    let room = LIST_LENGTH.saturating_sub(picks.len());
    picks.extend(fillers.filter(|&(film, _)| allowed(film) && taken.insert(film)).take(room));
}

/// No model ranks a film high until someone has rated it, so a few get places of their own: those
/// whose directors or writers made most of the favourites.
pub fn add_new_films(
    view: &View,
    picks: &mut Vec<Pick>,
    favourites: &[Item],
    allowed: &dyn Fn(Item) -> bool,
) {
    let catalogue = &view.catalogue;
    let weights = catalogue.maker_weights();
    let makers = favourites.iter().flat_map(|&film| catalogue.graph.edges(film));
    let makers = makers.filter(|&&edge| weights[catalogue.graph.stored_relation(edge)] > 0.0);
    let mut fondness: HashMap<Item, f32> = HashMap::new();
    for &maker in makers {
        let back = catalogue.graph.reversed(maker.relation);
        for made in catalogue.graph.edges(maker.tail).iter().filter(|edge| edge.relation == back) {
            if view.totals(made.tail).count() == 0 && allowed(made.tail) {
                *fondness.entry(made.tail).or_default() +=
                    weights[catalogue.graph.stored_relation(maker)];
            }
        }
    }
    let mut found: Vec<_> = fondness.into_iter().collect();
    let year = |film| catalogue.film(film).year.unwrap_or(u16::MAX);
    found
        .sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then((year(b.0), a.0).cmp(&(year(a.0), b.0))));
    let connections = Connections::of(&catalogue.graph, favourites);
    found.retain(|&(film, _)| !connections.to(catalogue.films.len(), &weights, film).is_empty());
    for (&(film, _), place) in found.iter().zip(NEW_FILM_PLACES) {
        if !picks
            .iter()
            .take(place)
            .any(|pick| pick.0 == film && matches!(pick.1, Origin::Model { .. }))
        {
            picks.retain(|pick| pick.0 != film);
            picks.insert(place.min(picks.len()), (film, Origin::New));
        }
    }
}

/// Moves a film down the list while too many of its franchise stand just before it.
pub fn spread_franchises(view: &View, picks: Vec<Pick>) -> Vec<Pick> {
    let mut waiting: VecDeque<_> = picks.into();
    let mut spread: Vec<Pick> = Vec::with_capacity(waiting.len());
    let fits = |spread: &[Pick], film: Item| {
        let recent = spread.iter().rev().take(STRETCH - 1);
        recent.filter(|pick| view.kin(pick.0).is_related(view.kin(film))).count() < PER_STRETCH
    };
    while let Some(pick) = waiting.remove(
        waiting.iter().take(4 * STRETCH).position(|pick| fits(&spread, pick.0)).unwrap_or(0),
    ) {
        spread.push(pick);
    }
    spread
}

/// What tells a film's franchise. Few catalogues name it, so titles and crews stand in.
pub struct Kin {
    first_word: Option<String>,
    /// Both sorted.
    series: Vec<Node>,
    people: Vec<Node>,
}

impl Kin {
    pub fn of(catalogue: &Catalogue, film: Item) -> Self {
        let nodes = |kinds: &[&str]| {
            let links =
                catalogue.links(film).filter(|(relation, _)| kinds.contains(&&*relation.kind));
            let mut nodes: Vec<_> = links.map(|(_, node)| node).collect();
            nodes.sort_unstable();
            nodes.dedup();
            nodes
        };
        Self {
            first_word: significant_words(&catalogue.film(film).title).next(),
            series: nodes(&["series", "franchise", "collection"]),
            people: nodes(&[PERSON]),
        }
    }

    fn is_related(&self, other: &Self) -> bool {
        let shared = |own: &[Node], others: &[Node]| {
            own.iter().filter(|node| others.binary_search(node).is_ok()).count()
        };
        let same_start = self.first_word.is_some() && self.first_word == other.first_word;
        shared(&self.series, &other.series) > 0
            || shared(&self.people, &other.people) >= if same_start { 2 } else { 5 }
    }
}
