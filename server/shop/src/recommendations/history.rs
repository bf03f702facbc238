//! What one shopper has done, and the one filter that every list goes through.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use reelgraph_api::{Interest, Mark, Stars, Timestamp, Verdict};
use reelgraph_recommend::{Interaction, Item, LIKE_STARS, Taste};
use reelgraph_store::{Deed, DeedKind};

use crate::{catalogue::Catalogue, unique};

/// What a shopper has done with one film.
#[derive(Clone, Copy, Default)]
pub struct Dealings {
    pub stars: Option<Stars>,
    bought: bool,
    wished: Option<Timestamp>,
    dismissed: Option<Timestamp>,
    ignored: bool,
    /// Of the rating, or else of the wish or purchase.
    at: Timestamp,
}

impl Dealings {
    fn is_dismissed(&self) -> bool {
        self.dismissed.is_some() && self.dismissed >= self.wished
    }
}

/// Films are numbered as in the catalogue that it was read with.
#[derive(Default)]
pub struct History(HashMap<Item, Dealings>);

impl History {
    pub fn of(deeds: Vec<Deed>, catalogue: &Catalogue) -> Self {
        let mut history = Self::default();
        deeds.into_iter().for_each(|deed| history.add(deed, catalogue));
        history
    }

    pub fn add(&mut self, deed: Deed, catalogue: &Catalogue) {
        let Some(film) = catalogue.find_film(&deed.film) else { return };
        let dealings = self.0.entry(film).or_default();
        match deed.kind {
            DeedKind::Rated(stars) => (dealings.stars, dealings.at) = (Some(stars), deed.at),
            DeedKind::Bought => dealings.bought = true,
            DeedKind::Marked(Mark::Wish) => dealings.wished = Some(deed.at),
            DeedKind::Marked(Mark::Dismissed) => dealings.dismissed = Some(deed.at),
            DeedKind::Marked(Mark::Ignored) => dealings.ignored = true,
        }
        if dealings.stars.is_none()
            && matches!(deed.kind, DeedKind::Bought | DeedKind::Marked(Mark::Wish))
        {
            dealings.at = dealings.at.max(deed.at);
        }
    }

    /// Why the film may not be recommended, if it may not.
    pub fn bar(&self, catalogue: &Catalogue, film: Item) -> Option<Verdict> {
        if catalogue.film(film).withdrawn {
            return Some(Verdict::Withdrawn);
        }
        let dealings = self.0.get(&film)?;
        let bars = [
            (dealings.bought, Verdict::Owned),
            (dealings.stars.is_some(), Verdict::Rated),
            (dealings.is_dismissed(), Verdict::Dismissed),
            (dealings.wished.is_some(), Verdict::Wishlisted),
        ];
        bars.into_iter().find(|&(holds, _)| holds).map(|(_, verdict)| verdict)
    }

    pub fn stars(&self, film: Item) -> Option<Stars> {
        self.0.get(&film)?.stars
    }

    /// How the shopper showed that they like one of their favourites.
    pub fn interest(&self, film: Item) -> Interest {
        match self.0.get(&film) {
            Some(Dealings { stars: None, bought: true, .. }) => Interest::Bought,
            Some(Dealings { stars: None, .. }) => Interest::Wishlisted,
            _ => Interest::Liked,
        }
    }

    /// Of the last rating, wish or purchase.
    pub fn last_active(&self) -> Timestamp {
        self.0.values().map(|dealings| dealings.at).max().unwrap_or(0)
    }

    /// Changes with anything that a list or its reasons depend on.
    pub fn digest(&self) -> u64 {
        let (taste, mut hasher) =
            (Taste::new(None, self.ratings().collect()), DefaultHasher::new());
        fingerprint(&taste).hash(&mut hasher);
        taste.ratings().iter().for_each(|entry| self.interest(entry.item).hash(&mut hasher));
        hasher.finish()
    }

    /// What models go by. A film that is wishlisted or bought counts as liked, unless its rating
    /// says otherwise, or it is only wishlisted and the shopper has since dismissed it.
    pub fn ratings(&self) -> impl Iterator<Item = Interaction> {
        self.0.iter().filter(|(_, dealings)| !dealings.ignored).filter_map(|(&item, dealings)| {
            let wanted = dealings.bought || dealings.wished.is_some() && !dealings.is_dismissed();
            let value = dealings
                .stars
                .map(|stars| f64::from(stars) as f32)
                .or(wanted.then_some(LIKE_STARS))?;
            Some(Interaction { item, value, time: dealings.at })
        })
    }

    pub fn latest_like(&self) -> Option<Item> {
        self.ratings()
            .filter(Interaction::is_like)
            .max_by_key(|entry| (entry.time, entry.item))
            .map(|entry| entry.item)
    }

    /// The best liked first, and of those the latest.
    pub fn favourites(&self) -> Vec<Item> {
        let mut likes: Vec<_> = self.ratings().filter(Interaction::is_like).collect();
        likes.sort_unstable_by(|a, b| {
            b.value.total_cmp(&a.value).then((b.time, a.item).cmp(&(a.time, b.item)))
        });
        likes.iter().map(|entry| entry.item).collect()
    }
}

/// Equal for equal tastes, in every release.
pub fn fingerprint(taste: &Taste) -> u64 {
    let fields = taste
        .ratings()
        .iter()
        .flat_map(|entry| [entry.item, entry.value.to_bits(), entry.time as u32]);
    unique::number(fields.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}
