//! What goes out to training, and the lists that come back.

use std::collections::HashMap;

use bytes::{Buf, BufMut, Bytes};
use reelgraph_api::{AccountId, FilmId, NodeId, TrainingData};
use reelgraph_recommend::{Feedback, Graph, Interaction, Ranked, Scale, Taste};
use reelgraph_store::Store;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    catalogue::Catalogue,
    jobs::tmdb_findings,
    recommendations::{History, fingerprint},
    unique,
};

/// All that a model may see. It names no shopper.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub graph: Graph,
    pub relations: Vec<String>,
    pub feedback: Feedback,
    /// For each film. Empty where it has none.
    pub summaries: Vec<String>,
    /// The same, but empty unless a model reads them.
    pub posters: Vec<Bytes>,
}

/// What a snapshot's numbers stand for. It is stored with the weights.
#[derive(Serialize, Deserialize)]
pub struct Legend {
    pub films: Vec<FilmId>,
    /// They are numbered after the films.
    pub nodes: Vec<NodeId>,
    pub relations: Vec<String>,
}

pub struct Taken {
    pub snapshot: Snapshot,
    pub legend: Legend,
    pub shoppers: Vec<AccountId>,
    pub data: TrainingData,
}

impl Snapshot {
    /// Shoppers who like nothing are left out: they get popular films, labelled so.
    pub(super) async fn take(store: Store, with_posters: bool) -> Result<Taken> {
        let catalogue = Catalogue::load(&store).await?;
        let mut histories: HashMap<AccountId, History> = HashMap::new();
        store
            .each_deed(|account, deed| histories.entry(account).or_default().add(deed, &catalogue))
            .await?;
        let mut histories: Vec<(_, Vec<_>)> = histories
            .into_iter()
            .map(|(shopper, history)| (shopper, history.ratings().collect()))
            .collect();
        histories.retain(|(_, ratings)| ratings.iter().any(Interaction::is_like));
        histories.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (shoppers, histories): (Vec<_>, Vec<_>) = histories.into_iter().unzip();

        let legend = Legend {
            films: catalogue.film_ids.to_vec(),
            nodes: catalogue.all_nodes().map(|node| catalogue.node(node).id.clone()).collect(),
            relations: catalogue.relations.iter().map(|relation| relation.name.clone()).collect(),
        };
        let mut snapshot = Self {
            feedback: Feedback::new(Scale::Stars, catalogue.films.len(), histories),
            graph: catalogue.graph,
            relations: legend.relations.clone(),
            summaries: Vec::new(),
            posters: Vec::new(),
        };
        let from_tmdb = tmdb_findings(&store).await?;
        for mut film in catalogue.films {
            // TMDB's terms forbid training on what it gives.
            for finding in from_tmdb.get(&film.id).into_iter().flat_map(|answer| answer.findings())
            {
                film.summary.take_if(|summary| finding.summary.as_ref() == Some(summary));
                film.poster.take_if(|poster| finding.poster.as_ref() == Some(poster));
            }
            let poster = match &film.poster.filter(|_| with_posters) {
                Some(digest) => store.image(digest).await?.map(|image| image.bytes),
                None => None,
            };
            snapshot.summaries.push(film.summary.unwrap_or_default());
            snapshot.posters.push(poster.unwrap_or_default());
        }
        let data = TrainingData {
            hash: unique::digest(
                postcard::to_stdvec(&(&snapshot, &legend)).map_err(Error::fault)?,
                16,
            ),
            shoppers: shoppers.len(),
            films: legend.films.len(),
            ratings: snapshot.feedback.interactions().count(),
            edges: snapshot.graph.facts().count(),
        };
        Ok(Taken { snapshot, legend, shoppers, data })
    }
}

/// A shopper's best films in a run's own numbers, and the taste that they were picked for.
pub struct StoredList {
    pub fingerprint: u64,
    pub ranking: Vec<Ranked>,
}

impl StoredList {
    pub const LENGTH: usize = 200;

    /// The fingerprint, and then each film and score, all little-endian.
    pub fn write(taste: &Taste, ranking: &[Ranked]) -> Bytes {
        let mut bytes = fingerprint(taste).to_le_bytes().to_vec();
        for pick in ranking {
            bytes.put_u32_le(pick.item);
            bytes.put_f32_le(pick.score);
        }
        bytes.into()
    }

    pub(crate) fn read(mut bytes: Bytes) -> Option<Self> {
        let fingerprint = bytes.try_get_u64_le().ok()?;
        let pick = || {
            Some(Ranked { item: bytes.try_get_u32_le().ok()?, score: bytes.try_get_f32_le().ok()? })
        };
        Some(Self { fingerprint, ranking: std::iter::from_fn(pick).collect() })
    }
}
