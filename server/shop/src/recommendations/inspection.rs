//! A shopper's recommendations, as an admin looks into them. None of this counts as showing them.

use reelgraph_api::{Export, FilmId, List, Placing, ScoredPick, Seed, ShopperView, Verdict};
use reelgraph_recommend::{Interaction, Taste};

use super::{
    Edition, Standpoint,
    arrangement::{Origin, Pick},
    show,
};
use crate::{Result, Shop, blocking};

const SHOWN: usize = 100;

fn listed(from: &Standpoint, edition: &Edition) -> Vec<Pick> {
    edition.picks(&from.view).into_iter().flatten().filter(|&(film, _)| from.allows(film)).collect()
}

impl Shop {
    pub async fn see_as(&self, username: &str) -> Result<ShopperView> {
        let account = self.require_account(username).await?;
        let from = self.standpoint(&account.id).await?;
        let edition = self.edition(&from, List::ForYou, None).await?;
        let mut picks = listed(&from, &edition);
        picks.truncate(SHOWN);
        let scores = picks
            .iter()
            .map(|pick| if let Origin::Ranked { score } = pick.1 { Some(score) } else { None });
        let shown = show(from.clone(), edition.clone(), picks.clone()).await?;
        let likes = Taste::new(None, from.history.ratings().filter(Interaction::is_like).collect());
        let seed = |entry: &Interaction| Seed {
            film: from.view.catalogue.film_name(entry.item),
            stars: from.history.stars(entry.item),
        };
        Ok(ShopperView {
            account,
            discovery: from.tuning.discovery,
            model: edition.scored.as_ref().map(|(model, _)| model.name.to_owned()),
            live: edition.live && edition.scored.is_some(),
            seeds: likes.ratings().iter().rev().take(SHOWN).map(seed).collect(),
            seed_count: likes.ratings().len(),
            picks: shown
                .into_iter()
                .zip(scores)
                .map(|(pick, score)| ScoredPick { pick, score })
                .collect(),
        })
    }

    pub async fn placing(&self, username: &str, id: &FilmId) -> Result<Placing> {
        let from = self.standpoint(&self.require_account(username).await?.id).await?;
        let (film, edition) =
            (from.view.require_film("id", id)?, self.edition(&from, List::ForYou, None).await?);
        let placing = |verdict, place| Ok(Placing { film: from.view.show(film), verdict, place });
        if let Some(bar) = from.history.bar(&from.view.catalogue, film) {
            return placing(bar, None);
        }
        if let Some(place) = listed(&from, &edition).iter().position(|pick| pick.0 == film) {
            return placing(Verdict::Listed, Some(place + 1));
        }
        let Some((model, taste)) = edition.scored.clone() else {
            return placing(Verdict::Outranked, None);
        };
        match model.in_model(film, &from.view.catalogue) {
            None => placing(Verdict::UnknownToModel, None),
            Some(item) => {
                placing(Verdict::Outranked, blocking(move || model.place_of(&taste, item)).await?)
            }
        }
    }

    /// Adds what is recommended to the rest of a shopper's data.
    pub(crate) async fn with_recommendations(&self, export: Export) -> Result<Export> {
        let from = self.standpoint(&export.account.id).await?;
        let picks = listed(&from, &*self.edition(&from, List::ForYou, None).await?);
        let recommended = picks.iter().take(SHOWN).map(|&(film, _)| from.view.show(film)).collect();
        Ok(Export { recommended, tuning: from.tuning, ..export })
    }
}
