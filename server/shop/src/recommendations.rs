//! A shopper's "For you" list: what training stored for them, then popular films.

use std::{cmp::Reverse, collections::HashSet};

use reelgraph_api::{AccountId, Connection, Page, PageQuery, Reason, Recommendation, Sort, Source};
use reelgraph_recommend::{Connections, Item, LIKE_STARS};

use crate::{Result, Shop, catalogue::Catalogue, paging::page_of};

/// Connections are looked for among this many of a shopper's best-liked films.
const NAMED_SEEDS: usize = 100;

impl Shop {
    pub async fn recommendations(
        &self,
        shopper: &AccountId,
        page: &PageQuery,
    ) -> Result<Page<Recommendation>> {
        let store = self.store();
        let (mut ratings, orders) =
            (store.ratings_of(shopper).await?, store.orders(shopper).await?);
        let list = store.list(shopper).await?;
        let view = self.view();
        let catalogue = &view.catalogue;

        let rated_or_owned = ratings
            .iter()
            .map(|rating| &rating.film)
            .chain(orders.iter().map(|order| &order.film_id));
        let mut excluded = vec![false; catalogue.films.len()];
        rated_or_owned
            .filter_map(|id| catalogue.find_film(id))
            .for_each(|film| excluded[film as usize] = true);

        let stored: Vec<Item> = list.iter().filter_map(|id| catalogue.find_film(id)).collect();
        let listed: HashSet<Item> = stored.iter().copied().collect();
        let popular = view.order(Sort::Popular);
        let picks: Vec<(Item, Source)> = (stored.iter().map(|&film| (film, Source::Model)))
            .chain(
                popular
                    .iter()
                    .filter(|film| !listed.contains(film))
                    .map(|&film| (film, Source::Popular)),
            )
            .collect();

        ratings.retain(|rating| f64::from(rating.stars) >= LIKE_STARS.into());
        ratings.sort_by_key(|rating| Reverse((rating.stars, rating.at)));
        let liked: Vec<Item> = ratings
            .iter()
            .filter_map(|rating| catalogue.find_film(&rating.film))
            .take(NAMED_SEEDS)
            .collect();
        let (connections, weights) =
            (Connections::of(&catalogue.graph, &liked), telling_relations(catalogue));

        let show = |&(film, source): &(Item, Source)| {
            let found = connections
                .strongest(catalogue.films.len(), &weights, film)
                .filter(|_| source == Source::Model);
            let connection = found.map(|found| Connection {
                liked_title: catalogue.film(found.seed).title.clone(),
                relation: catalogue.relations[found.relation].name.clone(),
                node: catalogue.show_node(found.node),
            });
            let text = describe(source, connection.as_ref());
            Recommendation { film: view.show(film), reason: Reason { text, source, connection } }
        };
        page_of(&picks, page, |&(film, _)| !excluded[film as usize], show)
    }
}

/// That two films share a language, or a heading in an encyclopaedia, is not worth saying.
fn telling_relations(catalogue: &Catalogue) -> Vec<f32> {
    let dull = ["has_category", "has_language", "has_country"];
    std::iter::zip(&catalogue.relations, catalogue.kinship_weights())
        .map(|(relation, weight)| if dull.contains(&relation.name.as_str()) { 0.0 } else { weight })
        .collect()
}

fn describe(source: Source, connection: Option<&Connection>) -> String {
    let Some(Connection { liked_title, relation, node }) = connection else {
        return match source {
            Source::Model => "Picked for your taste".to_owned(),
            Source::Popular => "Popular in this store".to_owned(),
        };
    };
    let name = &node.name;
    let link = match relation.as_str() {
        "director" => format!("also directed by {name}"),
        "writer" => format!("also written by {name}"),
        "actor" => format!("which also stars {name}"),
        "composer" => format!("also scored by {name}"),
        "has_studio" => format!("also from {name}"),
        _ if node.kind == crate::catalogue::PERSON => format!("which {name} also worked on"),
        _ => format!("also filed under {name}"),
    };
    format!("You liked {liked_title}, {link}")
}
