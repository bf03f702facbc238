//! Every film's totals, kept up with what this process writes or hears of.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use reelgraph_api::FilmId;
use reelgraph_store::{Deed, Recount, Store};

use super::{Catalogue, Totals};
use crate::Result;

/// Far longer than lies between a write's commit and its reply.
const REMEMBERED_FOR: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Counts {
    pub totals: Vec<Totals>,
    /// Those of deleted films, for when that is undone.
    deleted: HashMap<FilmId, Totals>,
    /// Changes counted, and how many of them had been when they were loaded.
    counted: usize,
    loaded: usize,
    /// A shared store's recounts come both in replies and from its log.
    included: HashMap<i64, Instant>,
}

impl Counts {
    fn empty(catalogue: &Catalogue) -> Self {
        Self { totals: vec![Totals::default(); catalogue.films.len()], ..Self::default() }
    }

    pub async fn load(store: &Store, catalogue: &Catalogue) -> Result<Self> {
        let mut counts = Self::empty(catalogue);
        let count = |deed: Deed| {
            counts.of(catalogue, &deed.film).replace(None, Some(deed.kind));
            counts.counted += 1;
        };
        let included =
            store.each_counted(count).await?.into_iter().map(|id| (id, Instant::now())).collect();
        Ok(Self { loaded: counts.counted, included, ..counts })
    }

    pub fn renumbered(&self, from: &Catalogue, to: &Catalogue) -> Self {
        let mut new = Self {
            counted: self.counted,
            loaded: self.loaded,
            included: self.included.clone(),
            ..Self::empty(to)
        };
        for (film, totals) in from.film_ids.iter().zip(&self.totals).chain(&self.deleted) {
            *new.of(to, film) = *totals;
        }
        new
    }

    fn of(&mut self, catalogue: &Catalogue, film: &FilmId) -> &mut Totals {
        match catalogue.find_film(film) {
            Some(film) => &mut self.totals[film as usize],
            None => self.deleted.entry(film.clone()).or_default(),
        }
    }

    /// Returns whether any total has changed.
    pub fn count(&mut self, catalogue: &Catalogue, recount: &Recount) -> bool {
        if recount.id.is_some_and(|id| self.included.insert(id, Instant::now()).is_some()) {
            return false;
        }
        for (film, before, after) in &recount.changes {
            self.of(catalogue, film).replace(*before, *after);
        }
        self.counted += recount.changes.len();
        !recount.changes.is_empty()
    }

    /// Older recounts than those that the log still shows will not come again.
    pub fn forget_all_but(&mut self, logged: &[Recount]) {
        let logged: HashSet<_> = logged.iter().filter_map(|recount| recount.id).collect();
        self.included.retain(|id, heard| logged.contains(id) || heard.elapsed() < REMEMBERED_FOR);
    }

    /// Moves on with each thousandth more of changes, which may be enough to change what is popular.
    pub fn epoch(&self) -> usize {
        self.counted / (self.loaded / 1000).max(1)
    }
}
