//! One shopper's whole list, as it stood at one moment.
//!
//! Rating a film reorders the list. So a cursor names the edition that it belongs to, and later
//! pages only filter that edition: they neither repeat nor skip.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use parking_lot::Mutex;
use reelgraph_api::{AccountId, FilmId, List, Reason, Tuning};
use reelgraph_recommend::{Item, Ranked, Taste, When, best_unseen};
use tokio::sync::OnceCell;

use super::{
    arrangement::{LIST_LENGTH, Pick, arrange},
    history::{History, fingerprint},
};
use crate::{
    Error, Result, Shop, blocking, now,
    recent::Recent,
    training::{Serving, StoredList},
    view::View,
};

/// Everything that one request knows of a shopper.
pub struct Standpoint {
    pub shopper: AccountId,
    pub view: Arc<View>,
    pub history: Arc<History>,
    pub tuning: Tuning,
    basis: Basis,
}

/// The change log's last entry and the history's digest, which together decide a reason.
type Basis = (u64, u64);

#[derive(Clone)]
pub struct Dossier {
    history: Arc<History>,
    tuning: Tuning,
    basis: Basis,
}

/// Each is dropped when its shopper writes.
pub type Histories = Recent<AccountId, OnceCell<Dossier>, 1000>;

/// Enough for the home page and the first page of the list.
const REASONS_KEPT: usize = 64;

pub struct Edition {
    pub number: u64,
    /// Names the films of `picks`. The catalogue may since have numbered them otherwise.
    films: Arc<[FilmId]>,
    picks: Vec<Pick>,
    /// The model behind it, and the taste that it was given. With none, the built-in rule is.
    pub scored: Option<(Arc<Serving>, Taste)>,
    pub live: bool,
    basis: Basis,
    reasons: Mutex<HashMap<Item, Reason>>,
}

impl Standpoint {
    pub fn allows(&self, film: Item) -> bool {
        self.history.bar(&self.view.catalogue, film).is_none()
    }

    /// In the catalogue's own numbers.
    pub fn taste(&self) -> Taste {
        Taste::new(None, self.history.ratings().collect())
    }
}

impl Edition {
    pub fn known_reasons(&self, from: &Standpoint, picks: &[Pick]) -> Option<Vec<Reason>> {
        let known = (from.basis == self.basis).then(|| self.reasons.lock())?;
        picks.iter().map(|(film, _)| known.get(film).cloned()).collect()
    }

    pub fn keep_reasons(&self, from: &Standpoint, picks: &[Pick], reasons: &[Reason]) {
        let mut known = self.reasons.lock();
        let room =
            if from.basis == self.basis { REASONS_KEPT.saturating_sub(known.len()) } else { 0 };
        let new: Vec<_> = picks
            .iter()
            .zip(reasons)
            .filter(|((film, _), _)| !known.contains_key(film))
            .take(room)
            .collect();
        known.extend(new.into_iter().map(|(&(film, _), reason)| (film, reason.clone())));
    }

    /// Every pick in its place, or `None` where its film has since been deleted.
    pub fn picks(&self, view: &View) -> Vec<Option<Pick>> {
        if Arc::ptr_eq(&self.films, &view.catalogue.film_ids) {
            return self.picks.iter().copied().map(Some).collect();
        }
        let renumbered = |&(film, origin): &Pick| {
            Some((view.catalogue.find_film(&self.films[film as usize])?, origin))
        };
        self.picks.iter().map(renumbered).collect()
    }
}

impl Shop {
    pub(crate) async fn standpoint(&self, shopper: &AccountId) -> Result<Arc<Standpoint>> {
        let view = self.view();
        let read = async || {
            let (deeds, tuning) = self.store().deeds_of(shopper).await?;
            let history = Arc::new(History::of(deeds, &view.catalogue));
            Ok::<_, Error>(Dossier { basis: (view.last_change, history.digest()), history, tuning })
        };
        // Only an embedded store's every write passes through this process. The cell is taken before
        // the read, so a write meanwhile discards it.
        let cell = if self.store().is_shared() {
            Arc::default()
        } else {
            self.0.histories.get_or_default(shopper)
        };
        let mut dossier = cell.get_or_try_init(&read).await?.clone();
        if dossier.basis.0 != view.last_change {
            self.0.histories.forget(shopper);
            dossier = read().await?;
        }
        let Dossier { history, tuning, basis } = dossier;
        Ok(Arc::new(Standpoint { shopper: shopper.clone(), view, history, tuning, basis }))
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
        let when = When::after(now() - from.history.last_active());
        (runs, when, from.basis, from.tuning.discovery, from.view.epoch()).hash(&mut hasher);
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
            basis: from.basis,
            reasons: Mutex::default(),
        };
        let mut ranking = Vec::new();
        for model in models {
            let taste = model.taste(&from.history, &from.view.catalogue).asked(when);
            if taste.likes().is_empty() {
                continue;
            }
            // Stored lists are for a later visit.
            let stored = match when == When::Now && model.is_live() {
                true => None,
                false => {
                    self.store().list(model.run, &from.shopper).await?.and_then(StoredList::read)
                }
            };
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
        let (shopper, is_scored) = (from.clone(), edition.scored.is_some());
        let arranged = blocking(move || {
            if list == List::ForYou && !is_scored {
                ranking = rank_by_rule(&shopper)?;
            }
            Ok::<_, Error>(arrange(&shopper, list, &ranking))
        });
        edition.picks = arranged.await??;
        Ok(self.0.editions.put((from.shopper.clone(), list, number), Arc::new(edition)))
    }
}

/// Empty for a shopper who likes nothing.
fn rank_by_rule(from: &Standpoint) -> Result<Vec<Ranked>> {
    let taste = from.taste();
    if taste.likes().is_empty() {
        return Ok(Vec::new());
    }
    let on_sale = from.view.order(reelgraph_api::Sort::Title);
    let lists =
        best_unseen(&*from.view.baseline(), &[taste], &|_| Vec::new(), &on_sale, LIST_LENGTH);
    Ok(lists.map_err(Error::fault)?.remove(0))
}
