//! One shopper's whole list, as it stood at one moment.
//!
//! Rating a film reorders the list. So a cursor names the edition that it belongs to, and later
//! pages only filter that edition: they neither repeat nor skip.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use reelgraph_api::{AccountId, FilmId, List, Tuning};
use reelgraph_recommend::{Item, Ranked, Taste};

use super::{
    arrangement::{self, FAVOURITES, Origin, Pick},
    history::{History, fingerprint},
};
use crate::{
    Result, Shop, blocking,
    training::{Serving, StoredList},
    view::View,
};

/// Everything that one request knows of a shopper.
pub struct Standpoint {
    pub shopper: AccountId,
    pub view: Arc<View>,
    pub history: History,
    pub tuning: Tuning,
}

pub struct Edition {
    pub number: u64,
    /// Names the films of `picks`. The catalogue may since have numbered them otherwise.
    films: Arc<[FilmId]>,
    picks: Vec<Pick>,
    /// The model behind it, and the taste that it was given.
    pub scored: Option<(Arc<Serving>, Taste)>,
    pub live: bool,
}

impl Standpoint {
    pub fn allows(&self, film: Item) -> bool {
        self.history.bar(&self.view.catalogue, film).is_none()
    }
}

impl Edition {
    /// Every pick in its place, or `None` where its film has since been deleted.
    pub fn picks(&self, view: &View) -> Vec<Option<Pick>> {
        if Arc::ptr_eq(&self.films, &view.catalogue.film_ids) {
            return self.picks.iter().copied().map(Some).collect();
        }
        let renumbered = |&(film, origin): &Pick| {
            // The genre's number is out of date too.
            let origin = if matches!(origin, Origin::Genre(_)) { Origin::Popular } else { origin };
            Some((view.catalogue.find_film(&self.films[film as usize])?, origin))
        };
        self.picks.iter().map(renumbered).collect()
    }
}

impl Shop {
    pub(crate) async fn standpoint(&self, shopper: &AccountId) -> Result<Arc<Standpoint>> {
        let ((deeds, tuning), view) = (self.store().deeds_of(shopper).await?, self.view());
        let history = History::of(deeds, &view.catalogue);
        Ok(Arc::new(Standpoint { shopper: shopper.clone(), view, history, tuning }))
    }

    /// The edition of that number if it is still kept, and otherwise the current one.
    pub(crate) async fn edition(
        &self,
        from: &Arc<Standpoint>,
        list: List,
        number: Option<u64>,
    ) -> Result<Arc<Edition>> {
        let kept = |number| self.0.editions.get(&(from.shopper.clone(), list, number));
        if let Some(edition) = number.and_then(kept) {
            return Ok(edition);
        }
        let models = self.serving().for_list(list);
        let mut hasher = DefaultHasher::new();
        let runs: Vec<_> = models.iter().map(|model| model.run).collect();
        let taste = fingerprint(&Taste::new(None, from.history.ratings().collect()));
        (runs, taste, from.tuning.discovery, from.view.last_change, from.view.epoch())
            .hash(&mut hasher);
        let number = hasher.finish();
        if let Some(edition) = kept(number) {
            return Ok(edition);
        }

        let mut edition = Edition {
            number,
            films: from.view.catalogue.film_ids.clone(),
            picks: Vec::new(),
            scored: None,
            live: false,
        };
        let mut ranking = Vec::new();
        for model in models {
            let taste = model.taste(&from.history, &from.view.catalogue);
            if taste.likes().is_empty() {
                continue;
            }
            let stored =
                self.store().list(model.run, &from.shopper).await?.and_then(StoredList::read);
            // A model that cannot score live leaves a changed history to the next one.
            edition.live =
                stored.as_ref().is_none_or(|stored| stored.fingerprint != fingerprint(&taste));
            ranking = match stored.filter(|_| !edition.live) {
                Some(stored) => stored.ranking,
                None if model.is_live() => {
                    let (model, taste) = (model.clone(), taste.clone());
                    blocking(move || model.rank(&taste)).await??
                }
                None => continue,
            };
            let renumbered = |pick: &Ranked| {
                Some(Ranked { item: model.in_catalogue(pick.item, &from.view.catalogue)?, ..*pick })
            };
            ranking = ranking.iter().filter_map(renumbered).collect();
            edition.scored = Some((model, taste));
            break;
        }
        edition.picks = arrange(from, list, &ranking);
        Ok(self.0.editions.put((from.shopper.clone(), list, number), Arc::new(edition)))
    }
}

fn arrange(from: &Standpoint, list: List, ranking: &[Ranked]) -> Vec<Pick> {
    let view = &from.view;
    // What is only dismissed stays in the edition, so that undoing that puts it back in its place.
    let allowed = |film| {
        matches!(
            from.history.bar(&view.catalogue, film),
            None | Some(reelgraph_api::Verdict::Dismissed)
        )
    };
    let mut picks = arrangement::tuned(view, ranking, from.tuning.discovery);
    picks.retain(|&(film, _)| allowed(film));
    if list == List::Ripples {
        return arrangement::spread_franchises(view, picks);
    }
    let mut favourites = from.history.favourites();
    favourites.truncate(FAVOURITES);
    arrangement::fill(view, &mut picks, &favourites, &allowed);
    let mut picks = arrangement::spread_franchises(view, picks);
    arrangement::add_new_films(view, &mut picks, &favourites, &|film| from.allows(film));
    picks
}
