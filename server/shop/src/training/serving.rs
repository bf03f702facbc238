//! Published models, in memory. Each numbers films as the catalogue did when it was trained.

use std::{collections::HashMap, sync::Arc};

use reelgraph_api::{FilmId, Lineup, List};
use reelgraph_recommend::{
    Cause, Interaction, Item, Node, Ranked, Scorer, Taste, Triple, best_unseen,
};
use reelgraph_store::Store;

use super::{Models, StoredList, snapshot::Legend};
use crate::{Error, Result, blocking, catalogue::Catalogue, recommendations::History};

pub struct Serving {
    pub run: u64,
    pub name: &'static str,
    legend: Legend,
    items: HashMap<FilmId, Item>,
    /// `None` for a model that has only its stored lists.
    scorer: Option<Arc<dyn Scorer>>,
}

/// The models of a lineup.
#[derive(Default)]
pub struct Ensemble {
    pub lineup: Lineup,
    models: Vec<Arc<Serving>>,
}

impl Ensemble {
    /// Reads only the models that `self` does not hold.
    pub async fn changed_to(
        &self,
        lineup: Lineup,
        store: &Store,
        models: &Arc<dyn Models>,
    ) -> Result<Self> {
        let mut ensemble = Self { lineup, models: Vec::new() };
        for run in store
            .runs()
            .await?
            .iter()
            .filter(|run| lineup.runs().any(|number| number == run.number))
        {
            let loaded = match self.find(Some(run.number)) {
                Some(held) => Ok(held),
                None => {
                    Serving::load(store, models.clone(), run.number, &run.model).await.map(Arc::new)
                }
            };
            match loaded {
                Ok(model) => ensemble.models.push(model),
                // The store must open all the same, or nobody could train it again.
                Err(error) => {
                    tracing::error!("run {} cannot serve, so train again: {error}", run.number)
                }
            }
        }
        Ok(ensemble)
    }

    fn find(&self, run: Option<u64>) -> Option<Arc<Serving>> {
        self.models.iter().find(|model| Some(model.run) == run).cloned()
    }

    /// In the order in which they are tried.
    pub fn for_list(&self, list: List) -> Vec<Arc<Serving>> {
        let runs = match list {
            List::ForYou => [self.lineup.for_you, self.lineup.fallback],
            List::Ripples => [self.lineup.ripples, None],
        };
        runs.into_iter().filter_map(|run| self.find(run)).collect()
    }

    pub fn for_similar(&self) -> Option<Arc<Serving>> {
        self.find(self.lineup.similar)
    }

    pub fn is_whole(&self) -> bool {
        self.lineup.runs().all(|run| self.find(Some(run)).is_some())
    }
}

impl Serving {
    /// What is stored is the legend in postcard's format, and after it the model's own weights.
    async fn load(store: &Store, models: Arc<dyn Models>, run: u64, model: &str) -> Result<Self> {
        let kind = models
            .kind(model)
            .ok_or_else(|| Error::fault(format!("there is no model named {model}")))?;
        let stored = store.weights(run).await?;
        blocking(move || {
            let (legend, weights): (Legend, _) =
                postcard::take_from_bytes(&stored).map_err(|_| {
                    Error::fault(format!("the weights of {} are cut short or damaged", kind.name))
                })?;
            let scorer = kind
                .live
                .then(|| models.restore(kind.name, weights))
                .transpose()
                .map_err(Error::Fault)?;
            let items = legend.films.iter().cloned().zip(0..).collect();
            Ok(Self { run, name: kind.name, legend, items, scorer })
        })
        .await?
    }

    pub fn is_live(&self) -> bool {
        self.scorer.is_some()
    }

    pub fn in_model(&self, film: Item, catalogue: &Catalogue) -> Option<Item> {
        self.items.get(&catalogue.film(film).id).copied()
    }

    pub fn in_catalogue(&self, item: Item, catalogue: &Catalogue) -> Option<Item> {
        catalogue.find_film(self.legend.films.get(item as usize)?)
    }

    /// The relation and node of an edge from a film.
    pub fn edge_in_catalogue(&self, edge: &Triple, catalogue: &Catalogue) -> Option<(usize, Node)> {
        let node =
            self.legend.nodes.get((edge.tail as usize).checked_sub(self.legend.films.len())?)?;
        Some((
            catalogue.find_relation(self.legend.relations.get(edge.relation as usize)?)?,
            catalogue.find_node(node)?,
        ))
    }

    pub fn taste(&self, history: &History, catalogue: &Catalogue) -> Taste {
        let known = |entry: Interaction| {
            Some(Interaction { item: self.in_model(entry.item, catalogue)?, ..entry })
        };
        Taste::new(None, history.ratings().filter_map(known).collect())
    }

    /// What training would have stored for this taste.
    pub fn rank(&self, taste: &Taste) -> Result<Vec<Ranked>> {
        let Some(scorer) = &self.scorer else { return Ok(Vec::new()) };
        let films: Vec<_> = (0..self.legend.films.len() as Item).collect();
        let lists = best_unseen(
            &**scorer,
            std::slice::from_ref(taste),
            &|_| Vec::new(),
            &films,
            StoredList::LENGTH,
        );
        Ok(lists.map_err(Error::fault)?.remove(0))
    }

    /// From 1, among the films that are not in the taste.
    pub fn place_of(&self, taste: &Taste, item: Item) -> Option<usize> {
        let mut scores = self.scorer.as_ref()?.screen(std::slice::from_ref(taste)).ok()?.remove(0);
        let own = scores[item as usize];
        taste.ratings().iter().for_each(|entry| scores[entry.item as usize] = f32::MIN);
        Some(1 + scores.iter().filter(|&&score| score > own).count())
    }

    /// The films that the same shoppers choose, in the catalogue's numbers.
    pub fn liked_with(&self, film: Item, catalogue: &Catalogue) -> Vec<Ranked> {
        let found = self
            .scorer
            .iter()
            .zip(self.in_model(film, catalogue))
            .flat_map(|(scorer, item)| scorer.liked_with(item));
        found
            .filter_map(|pick| {
                Some(Ranked { item: self.in_catalogue(pick.item, catalogue)?, ..pick })
            })
            .collect()
    }

    pub fn explain(&self, taste: &Taste, items: &[Item]) -> Vec<Vec<Cause>> {
        self.scorer.as_ref().map(|scorer| scorer.explain(taste, items)).unwrap_or_default()
    }
}
