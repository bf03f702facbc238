//! What an import does to a shopper's films, and what they would be without it.

use std::collections::{BTreeMap, HashMap, HashSet};

use reelgraph_api::{FilmId, Mark, PastImport};
use reelgraph_store::{Deed, DeedKind, Entry, FilmState, ImportRecord, Said, Step};

/// A shopper's records as they are now.
#[derive(Default)]
pub struct Records {
    states: HashMap<FilmId, FilmState>,
    owned: HashSet<FilmId>,
    ignored: HashSet<FilmId>,
}

impl Records {
    pub fn of(deeds: Vec<Deed>) -> Self {
        let mut records = Self::default();
        for Deed { film, kind, at } in deeds {
            let state = records.states.entry(film.clone()).or_default();
            match kind {
                DeedKind::Rated(stars) => state.rating = Some((stars, at)),
                DeedKind::Marked(Mark::Wish) => state.wish = Some(at),
                DeedKind::Marked(Mark::Dismissed) => state.dismissal = Some(at),
                DeedKind::Marked(Mark::Ignored) => _ = records.ignored.insert(film),
                DeedKind::Bought => _ = records.owned.insert(film),
            }
        }
        records
    }

    fn state(&self, film: &FilmId) -> FilmState {
        self.states.get(film).copied().unwrap_or_default()
    }

    /// Of two ratings the later stands, and so does the later of a wish and "Not interested".
    fn applied(&self, film: &FilmId, said: Said, before: FilmState) -> FilmState {
        let (mut after, is_owned) = (before, self.owned.contains(film));
        let is_news = |&(stars, at): &(_, _)| {
            before.rating.is_none_or(|(old, old_at)| old != stars && old_at <= at)
        };
        after.rating = said.rated.filter(is_news).or(before.rating);
        if before.wish.is_none() && !is_owned {
            after.wish = said.wished;
            after.dismissal.take_if(|&mut at| Some(at) < said.wished);
        }
        if after == FilmState::default() && !is_owned && !self.ignored.contains(film) {
            after.dismissal = said.watched;
        }
        after
    }

    pub fn entries(&self, said: &BTreeMap<FilmId, Said>) -> Vec<Entry> {
        let entry = |(film, &said): (&FilmId, &Said)| {
            let before = self.state(film);
            Entry { film: film.clone(), said, before, after: self.applied(film, said, before) }
        };
        said.iter().map(entry).collect()
    }

    /// Plays the `later` imports again from where `undone` began, and rewrites their entries so.
    pub fn without(&self, undone: &[Entry], later: &mut [ImportRecord]) -> Vec<Step> {
        // For each film, what the imports so far did leave, and what they now would.
        let mut films: HashMap<_, _> =
            undone.iter().map(|entry| (&entry.film, (entry.after, entry.before))).collect();
        for entry in later.iter_mut().flat_map(|import| &mut import.entries) {
            let Some((left, replayed)) = films.get_mut(&entry.film) else { continue };
            entry.before = with_own_changes(*replayed, *left, entry.before);
            *replayed = self.applied(&entry.film, entry.said, entry.before);
            *left = std::mem::replace(&mut entry.after, *replayed);
        }
        let step = |(film, (left, replayed)): (&FilmId, _)| {
            (film.clone(), self.state(film), with_own_changes(replayed, left, self.state(film)))
        };
        films.into_iter().map(step).collect()
    }
}

/// Where what was `found` is not what an import `left`, the shopper changed it, and that stands.
fn with_own_changes(replayed: FilmState, left: FilmState, found: FilmState) -> FilmState {
    fn pick<T: PartialEq>(replayed: T, left: T, found: T) -> T {
        if found == left { replayed } else { found }
    }
    FilmState {
        rating: pick(replayed.rating, left.rating, found.rating),
        wish: pick(replayed.wish, left.wish, found.wish),
        dismissal: pick(replayed.dismissal, left.dismissal, found.dismissal),
    }
}

pub fn steps(entries: &[Entry]) -> Vec<Step> {
    let changed = entries.iter().filter(|entry| entry.before != entry.after);
    changed.map(|entry| (entry.film.clone(), entry.before, entry.after)).collect()
}

/// Where a film had other stars than the file's: how often the file's won, and how often they lost.
pub fn clashes(entries: &[Entry]) -> (usize, usize) {
    let clashes = |entry: &&Entry| {
        entry.said.rated.zip(entry.before.rating).is_some_and(|(new, old)| new.0 != old.0)
    };
    let won = |entry: &&Entry| entry.after.rating != entry.before.rating;
    let (won, lost): (Vec<_>, Vec<_>) = entries.iter().filter(clashes).partition(won);
    (won.len(), lost.len())
}

pub fn summary(steps: &[Step]) -> PastImport {
    let count = |is: fn(&FilmState, &FilmState) -> bool| {
        steps.iter().filter(|(_, before, after)| is(before, after)).count()
    };
    PastImport {
        rated: count(|before, after| before.rating != after.rating),
        wishlisted: count(|before, after| before.wish != after.wish),
        hidden: count(|before, after| before.dismissal.is_none() && after.dismissal.is_some()),
        ..PastImport::default()
    }
}
