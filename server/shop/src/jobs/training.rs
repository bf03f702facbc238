//! The store's side of training: a snapshot goes out, and lists come back.

use std::collections::HashMap;

use reelgraph_api::{AccountId, FilmId};
use reelgraph_recommend::{Feedback, Graph, Interaction, Item, LIKE_STARS, Scale};
use reelgraph_store::Store;
use serde::{Deserialize, Serialize};

use super::OnProgress;
use crate::{Result, catalogue::Catalogue, unique};

/// A list is a hundred ids, so fewer of them than of other records go to a transaction.
const LISTS_PER_WRITE: usize = 200;

/// All that a model may see. It names nobody and nothing.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub graph: Graph,
    pub feedback: Feedback,
}

/// Whom and what a snapshot's numbers stand for.
pub struct Roster {
    shoppers: Vec<AccountId>,
    films: Vec<FilmId>,
}

impl Snapshot {
    /// A film that is wishlisted or bought counts as liked, unless its rating says otherwise.
    /// Shoppers who like nothing are left out: they get popular films, labelled so.
    pub async fn take(store: &Store) -> Result<(Self, Roster)> {
        let catalogue = Catalogue::load(store).await?;
        let mut histories: HashMap<AccountId, Vec<Interaction>> = HashMap::new();
        let mut add = |account, film: FilmId, value, time| {
            if let Some(item) = catalogue.find_film(&film) {
                histories.entry(account).or_default().push(Interaction { item, value, time });
            }
        };
        // These come first and have no time, so any rating of the same film replaces them.
        store.each_wish_and_purchase(|account, film| add(account, film, LIKE_STARS, 0)).await?;
        store
            .each_rating(|rating| {
                add(rating.account, rating.film, f64::from(rating.stars) as f32, rating.at)
            })
            .await?;

        let mut histories: Vec<_> = histories.into_iter().collect();
        histories.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (shoppers, histories): (Vec<_>, Vec<_>) = histories.into_iter().unzip();
        let everyone = Feedback::new(Scale::Stars, catalogue.films.len(), histories);
        let (shoppers, histories) = (shoppers.into_iter().enumerate())
            .filter(|&(user, _)| !everyone.likes(user).is_empty())
            .map(|(user, shopper)| (shopper, everyone.history(user).to_vec()))
            .unzip();
        let feedback = Feedback::new(Scale::Stars, catalogue.films.len(), histories);
        let films = catalogue.films.into_iter().map(|film| film.id).collect();
        Ok((Self { graph: catalogue.graph, feedback }, Roster { shoppers, films }))
    }
}

impl Roster {
    /// Stores a list for each shopper, then switches to them all at once.
    pub async fn publish(
        &self,
        store: &Store,
        lists: &[Vec<Item>],
        progress: OnProgress<'_>,
    ) -> Result<()> {
        let run = unique::random(12);
        let named =
            |list: &Vec<Item>| list.iter().map(|&item| self.films[item as usize].clone()).collect();
        let mut done = 0;
        for (shoppers, lists) in
            self.shoppers.chunks(LISTS_PER_WRITE).zip(lists.chunks(LISTS_PER_WRITE))
        {
            store
                .add_lists(&run, shoppers.iter().cloned().zip(lists.iter().map(named)).collect())
                .await?;
            done += lists.len();
            progress("Storing lists", done, self.shoppers.len());
        }
        Ok(store.publish_run(&run).await?)
    }
}
