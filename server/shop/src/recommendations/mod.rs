//! A shopper's recommendations, and their say in them.

mod arrangement;
mod edition;
mod franchise;
mod history;
mod inspection;
mod quotas;
mod reasons;
mod similar;
mod wording;

use std::sync::Arc;

use reelgraph_api::{
    AccountId, Code, Film, FilmId, List, Page, PageQuery, Recommendation, Sort, Tuning, Why,
};
use reelgraph_recommend::Item;

use self::arrangement::{Origin, Pick};
pub use self::{
    edition::{Edition, Histories, Standpoint},
    franchise::Kin,
    history::{History, fingerprint},
};
use crate::{Error, Result, Shop, blocking, paging::page_of};

/// A new shopper picks from this many of the most popular films.
const STARTERS: usize = 480;

impl Shop {
    pub async fn recommendations(
        &self,
        shopper: &AccountId,
        list: List,
        page: &PageQuery,
    ) -> Result<Page<Recommendation>> {
        self.page_of_picks(&self.standpoint(shopper).await?, list, page, &|_| true).await
    }

    /// `wanted` leaves out more than the shopper's own filter does.
    pub(crate) async fn page_of_picks(
        &self,
        from: &Arc<Standpoint>,
        list: List,
        page: &PageQuery,
        wanted: &(dyn Fn(Item) -> bool + Sync),
    ) -> Result<Page<Recommendation>> {
        let cursor =
            page.cursor.as_deref().map(|cursor| cursor.split_once('.').unwrap_or((cursor, "")));
        let edition = self
            .edition(
                from,
                list,
                cursor.and_then(|(_, number)| u64::from_str_radix(number, 16).ok()),
            )
            .await?;
        let place =
            PageQuery { cursor: cursor.map(|(place, _)| place.to_owned()), limit: page.limit };
        let keep =
            |pick: &Option<Pick>| pick.is_some_and(|(film, _)| from.allows(film) && wanted(film));
        let Page { items, next, previous, before, total } =
            page_of(&edition.picks(&from.view), &place, keep, Option::clone)?;
        let picks: Vec<_> = items.into_iter().flatten().collect();
        let in_edition =
            |cursor: Option<String>| cursor.map(|place| format!("{place}.{:x}", edition.number));
        let (next, previous) = (in_edition(next), in_edition(previous));

        let shown = picks
            .iter()
            .map(|&(film, origin)| (&from.view.catalogue.film(film).id, credit(&edition, origin)));
        self.0.tallies.note_shown(&from.shopper, shown);
        Ok(Page { items: show(from.clone(), edition, picks).await?, next, previous, before, total })
    }

    pub async fn why(&self, shopper: &AccountId, list: List, id: &FilmId) -> Result<Why> {
        let from = self.standpoint(shopper).await?;
        let (film, edition) =
            (from.view.require_film("id", id)?, self.edition(&from, list, None).await?);
        let pick = (edition
            .picks(&from.view)
            .into_iter()
            .flatten()
            .find(|pick| pick.0 == film && from.allows(film)))
        .ok_or_else(|| Error::in_field(Code::NotFound, "id", "is that of no film in this list"))?;
        blocking(move || {
            let explained = reasons::explain(&from, &edition, &[pick]).remove(0);
            Why { film: from.view.show(film), reason: explained.reason, threads: explained.threads }
        })
        .await
    }

    /// Well-known films for a new shopper to pick from, with each genre taking its turn.
    pub async fn starters(&self, shopper: &AccountId, page: &PageQuery) -> Result<Page<Film>> {
        let from = self.standpoint(shopper).await?;
        let mut turns = std::collections::HashMap::new();
        let mut films: Vec<_> =
            from.view.order(Sort::Popular).iter().copied().take(STARTERS).zip(1..).collect();
        for (film, cost) in &mut films {
            let turn = turns.entry(from.view.catalogue.genres(*film).next()).or_insert(0);
            *turn += 1;
            *cost += 12 * *turn;
        }
        films.sort_by_key(|&(_, cost)| cost);
        let films = arrangement::spread(
            &from.view,
            films.iter().map(|&(film, _)| (film, Origin::Filler)).collect(),
            Vec::new(),
        );
        page_of(&films, page, |&(film, _)| from.allows(film), |&(film, _)| from.view.show(film))
    }

    pub async fn tuning(&self, shopper: &AccountId) -> Result<Tuning> {
        Ok(self.standpoint(shopper).await?.tuning)
    }

    pub async fn tune(&self, shopper: &AccountId, tuning: Tuning) -> Result<()> {
        if !(-2..=2).contains(&tuning.discovery) {
            return Err(Error::in_field(Code::Invalid, "discovery", "must be from -2 to 2"));
        }
        let account = shopper.clone();
        self.change_deeds(shopper.clone(), |store| async move {
            store.set_tuning(&account, tuning).await
        })
        .await
    }
}

async fn show(
    from: Arc<Standpoint>,
    edition: Arc<Edition>,
    picks: Vec<Pick>,
) -> Result<Vec<Recommendation>> {
    let reasons = match edition.known_reasons(&from, &picks) {
        Some(known) => known,
        None => {
            let (from, picks) = (from.clone(), picks.clone());
            blocking(move || {
                let explained = reasons::explain(&from, &edition, &picks);
                let reasons: Vec<_> =
                    explained.into_iter().map(|explained| explained.reason).collect();
                edition.keep_reasons(&from, &picks, &reasons);
                reasons
            })
            .await?
        }
    };
    let shown =
        |(&(film, _), reason): (&Pick, _)| Recommendation { film: from.view.show(film), reason };
    Ok(picks.iter().zip(reasons).map(shown).collect())
}

/// Whom the dashboard counts a pick for.
fn credit(edition: &Edition, origin: Origin) -> &'static str {
    match (origin, &edition.scored) {
        (Origin::Ranked { .. }, Some((model, _))) => model.name,
        (Origin::Ranked { .. }, None) => "baseline",
        (Origin::Quota, _) => "quota",
        (Origin::Filler, _) => "popular",
    }
}
