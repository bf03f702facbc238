//! Calibration (Steck, RecSys 2018): the share of a list that a clear taste is owed.
//!
//! A model leans toward what sells, and knows nothing of films that are newer than itself. Quotas
//! read the graph as it now is.

use std::{cmp::Reverse, collections::HashMap};

use reelgraph_recommend::{Edge, Following, Item, Meaning};

use crate::view::View;

/// Quotas shape this many places, and the ranking alone the rest.
const PLACES: usize = 48;
const MOST_QUOTAS: usize = 4;
/// A share is the likes that have the node, less this, over all likes. So one like is owed little.
const DISCOUNT: f32 = 0.8;
/// A genre or an actor is a taste from this many likes, if that is most of them.
const LIKES_OF_A_KIND: usize = 3;
/// For the makers of the latest like, however long the history.
const LATEST_SHARE: f32 = 0.15;
/// For makers' films that nobody has chosen, which no model ranks high.
const NEW_SHARE: f32 = 0.1;
const NEW_FILMS: usize = 3;

pub struct Quota {
    share: f32,
    /// The best first. Each goes as it is listed.
    pub films: Vec<Item>,
    listed: usize,
    /// The shopper likes several films by one maker, and these are the others.
    pub follows_maker: bool,
}

impl Quota {
    /// Whether the list would fall short of the share at that length.
    pub fn is_owed(&self, length: usize) -> bool {
        length <= PLACES && ((self.share * length as f32 + 0.3) as usize) > self.listed
    }

    pub fn note(&mut self, listed: Item) {
        self.listed += self.films.extract_if(.., |film| *film == listed).count();
    }
}

/// The largest first. `place` is a film's place in the ranking, or `None` if it may not be listed.
pub fn quotas(
    view: &View,
    favourites: &[Item],
    latest: Option<Item>,
    place: &dyn Fn(Item) -> Option<usize>,
) -> Vec<Quota> {
    let (catalogue, graph) = (&view.catalogue, &view.catalogue.graph);
    let meanings: Vec<Meaning> = catalogue.meanings().collect();
    let meaning = |edge: Edge| meanings[graph.stored_relation(edge)];
    let is_maker = |edge: Edge| meaning(edge).following == Following::Maker;
    let holders = |edge: Edge| {
        let back = graph.reversed(edge.relation);
        graph
            .edges(edge.tail)
            .iter()
            .filter(move |other| other.relation == back)
            .map(|other| other.tail)
    };
    let quota = |share, follows_maker, films: &mut dyn Iterator<Item = Item>| {
        let placed = |film| Some((place(film)?, Reverse(view.totals(film).popularity()), film));
        let mut films: Vec<_> = films.filter_map(placed).collect();
        films.sort_unstable();
        films.dedup();
        let films = films.into_iter().map(|(.., film)| film).take(2 * PLACES).collect();
        Quota { share, films, listed: 0, follows_maker }
    };

    let mut likes: HashMap<Edge, usize> = HashMap::new();
    favourites
        .iter()
        .flat_map(|&film| graph.edges(film))
        .for_each(|&edge| *likes.entry(edge).or_default() += 1);
    let mut tastes: Vec<(Edge, usize)> = likes.into_iter().collect();
    tastes.retain(|&(edge, likes)| match meaning(edge).following {
        _ if !catalogue.is_telling(edge.tail) => false,
        Following::Maker => true,
        Following::Kind => likes >= LIKES_OF_A_KIND && 2 * likes > favourites.len(),
        Following::None => false,
    });
    // Of equal tastes a director comes before a writer, and a narrow one before a broad one.
    tastes.sort_unstable_by_key(|&(edge, likes)| {
        let weight = if is_maker(edge) { (10.0 * meaning(edge).salience) as u8 } else { 0 };
        (Reverse((likes, weight)), graph.edges(edge.tail).len(), edge.tail, edge.relation)
    });

    let shared = tastes.iter().take_while(|&&(_, likes)| likes > 1).map(|&(edge, likes)| {
        let share = (likes as f32 - DISCOUNT) / favourites.len() as f32;
        quota(share, is_maker(edge), &mut holders(edge))
    });
    let mut quotas: Vec<_> =
        shared.filter(|quota| !quota.films.is_empty()).take(MOST_QUOTAS).collect();

    let mut makers: Vec<_> = latest.iter().flat_map(|&film| graph.edges(film)).copied().collect();
    makers.retain(|&edge| is_maker(edge) && catalogue.is_telling(edge.tail));
    makers.sort_by(|&a, &b| meaning(b).salience.total_cmp(&meaning(a).salience));
    let share = LATEST_SHARE.max((1.0 - DISCOUNT) / favourites.len() as f32);
    let of_latest = makers.into_iter().map(|edge| quota(share, false, &mut holders(edge)));
    quotas.extend(of_latest.filter(|quota| !quota.films.is_empty()).take(1));

    let made =
        tastes.iter().filter(|(edge, _)| is_maker(*edge)).flat_map(|&(edge, _)| holders(edge));
    let new = made.filter(|&film| view.totals(film).fame() == 0 && place(film).is_some());
    quotas.push(quota(NEW_SHARE, false, &mut new.take(NEW_FILMS)));
    quotas.sort_by(|a, b| b.share.total_cmp(&a.share));
    quotas
}
