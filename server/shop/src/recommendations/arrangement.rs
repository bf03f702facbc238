//! Reranking: turns a ranking into a list that is tuned, full, varied, and true to a clear taste.

use std::collections::{HashMap, HashSet};

use reelgraph_api::{List, Sort, Verdict};
use reelgraph_recommend::{Connections, Item, Ranked};

use super::{
    Standpoint,
    quotas::{Quota, quotas},
};
use crate::view::View;

pub const LIST_LENGTH: usize = 480;
/// No run of `STRETCH` films holds more than `PER_STRETCH` of one franchise, while others remain.
const STRETCH: usize = 12;
const PER_STRETCH: usize = 2;
/// How far down a list a film is sought that may come next.
const LOOKAHEAD: usize = 4 * STRETCH;
/// Makers and genres are looked for among this many of a shopper's favourites.
pub const FAVOURITES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// By a model, or by the built-in rule.
    Ranked {
        score: f32,
    },
    /// It shares a maker or a genre with the shopper's favourites, and was moved up for that.
    Quota,
    Filler,
}

pub type Pick = (Item, Origin);

pub fn arrange(from: &Standpoint, list: List, ranking: &[Ranked]) -> Vec<Pick> {
    let (view, catalogue) = (&*from.view, &from.view.catalogue);
    // What is only dismissed stays in the edition, so that undoing that puts it back in its place.
    let allowed =
        |film| matches!(from.history.bar(catalogue, film), None | Some(Verdict::Dismissed));
    let mut favourites = from.history.favourites();
    favourites.truncate(FAVOURITES);
    let mut picks = tuned(view, ranking, from.tuning.discovery);
    picks.retain(|&(film, _)| allowed(film));
    if list == List::Ripples {
        let (connections, weights) =
            (Connections::of(&catalogue.graph, &favourites), catalogue.telling_weights());
        picks
            .retain(|&(film, _)| !connections.to(catalogue.films.len(), &weights, film).is_empty());
        return spread(view, picks, Vec::new());
    }

    let taken: HashSet<Item> = picks.iter().map(|pick| pick.0).collect();
    let popular = view.order(Sort::Popular);
    let fillers = popular.iter().filter(|&&film| allowed(film) && !taken.contains(&film));
    picks.extend(
        fillers.take(LIST_LENGTH.saturating_sub(taken.len())).map(|&film| (film, Origin::Filler)),
    );
    let places: HashMap<Item, usize> = picks.iter().map(|pick| pick.0).zip(0..).collect();
    let place = |film| allowed(film).then(|| places.get(&film).copied().unwrap_or(usize::MAX));
    let quotas = quotas(view, &favourites, from.history.latest_like(), &place);
    spread(view, picks, quotas)
}

/// Each step of `discovery` trades places in the ranking for obscurity. It goes by place and not
/// by score, so that it does the same under every model.
fn tuned(view: &View, ranking: &[Ranked], discovery: i8) -> Vec<Pick> {
    let cost = |(place, pick): (usize, &Ranked)| {
        let fame = (view.totals(pick.item).fame() as f32).ln_1p();
        (
            (place as f32 + 5.0).ln() + 0.9 * f32::from(discovery) * fame,
            (pick.item, Origin::Ranked { score: pick.score }),
        )
    };
    let mut costs: Vec<_> = ranking.iter().enumerate().map(cost).collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    costs.into_iter().map(|(_, pick)| pick).collect()
}

/// Fills each place from the first quota that is owed one, or else with the next of `picks`. A film
/// waits while too many of its franchise stand just before it.
pub fn spread(view: &View, mut waiting: Vec<Pick>, mut quotas: Vec<Quota>) -> Vec<Pick> {
    let followed: HashSet<Item> = quotas
        .iter()
        .filter(|quota| quota.follows_maker)
        .flat_map(|quota| quota.films.clone())
        .collect();
    let mut list: Vec<Pick> = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        let fits = |film: &Item| {
            let is_kin = |pick: &&Pick| {
                view.kin(pick.0).is_related(view.kin(*film), !followed.contains(film))
            };
            list.iter().rev().take(STRETCH - 1).filter(is_kin).count() < PER_STRETCH
        };
        let next = waiting.iter().take(LOOKAHEAD).position(|pick| fits(&pick.0)).unwrap_or(0);
        let owed = quotas.iter().filter(|quota| quota.is_owed(list.len() + 1));
        let pick = match owed.flat_map(|quota| &quota.films).copied().find(fits) {
            Some(film) if film != waiting[next].0 => {
                waiting.retain(|pick| pick.0 != film);
                (film, Origin::Quota)
            }
            _ => waiting.remove(next),
        };
        quotas.iter_mut().for_each(|quota| quota.note(pick.0));
        list.push(pick);
    }
    list
}
