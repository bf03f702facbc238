//! Why each film is in a list.

use reelgraph_api::{Connection, FilmName, Reason, Source, Thread};
use reelgraph_recommend::{
    self as recommend, Basis, Cause, Connections, Item, Node, Scorer, Triple,
};

use super::{
    arrangement::{FAVOURITES, Origin, Pick},
    edition::{Edition, Standpoint},
    wording::describe,
};
use crate::{catalogue::Catalogue, training::Serving};

/// A connection weaker than this, such as a large genre, is not worth putting first.
const TELLING: f32 = 1.5;
/// A liked film is named for its connection only if it added this share of what the first did.
const NEAR_FIRST: f32 = 0.4;
const THREADS: usize = 6;

pub struct Explained {
    pub reason: Reason,
    pub threads: Vec<Thread>,
}

struct Explainer<'a> {
    from: &'a Standpoint,
    catalogue: &'a Catalogue,
    /// `None` for the built-in rule, which numbers films as the catalogue does.
    model: Option<&'a Serving>,
    favourites: Vec<Item>,
    connections: Connections<'a>,
    weights: Vec<f32>,
}

/// A thread, and how telling its connection to the film is.
type Weighed = (Thread, f32);

pub fn explain(from: &Standpoint, edition: &Edition, picks: &[Pick]) -> Vec<Explained> {
    let (catalogue, favourites) = (&from.view.catalogue, from.history.favourites());
    let explainer = Explainer {
        from,
        catalogue,
        model: edition.scored.as_ref().map(|(model, _)| &**model),
        connections: Connections::of(
            &catalogue.graph,
            &favourites[..favourites.len().min(FAVOURITES)],
        ),
        favourites,
        weights: catalogue.telling_weights(),
    };
    let as_ranked = |&(film, origin): &Pick| {
        let item = explainer.model.map_or(Some(film), |model| model.in_model(film, catalogue));
        item.filter(|_| matches!(origin, Origin::Ranked { .. }))
    };
    let items: Vec<_> = picks.iter().filter_map(as_ranked).collect();
    let causes = match &edition.scored {
        _ if items.is_empty() => Vec::new(),
        Some((model, taste)) => model.explain(taste, &items),
        None => from.view.baseline().explain(&from.taste(), &items),
    };
    let mut causes = causes.into_iter();
    let explain = |pick @ &(film, origin): &Pick| match origin {
        Origin::Ranked { .. } => explainer
            .by_causes(film, as_ranked(pick).and_then(|_| causes.next()).unwrap_or_default()),
        Origin::Quota => explainer.by_quota(film),
        Origin::Filler => explainer.by_itself(film),
    };
    picks.iter().map(explain).collect()
}

impl<'a> Explainer<'a> {
    fn by_causes(&self, film: Item, causes: Vec<Cause>) -> Explained {
        // An older edition may name a film that the shopper has since turned against.
        let still_liked = |cause: &Cause| {
            let seed = self
                .model
                .map_or(Some(cause.seed), |model| model.in_catalogue(cause.seed, self.catalogue));
            seed.filter(|seed| self.favourites.contains(seed))
        };
        let mut source = None;
        let mut threads: Vec<Weighed> = Vec::new();
        for (cause, seed) in causes.iter().filter_map(|cause| Some((cause, still_liked(cause)?))) {
            let (basis, thread) = match &cause.basis {
                Basis::Attention(path) => (Source::Ripple, self.attended(film, seed, path)),
                Basis::Graph => (Source::Graph, Some(self.seed_thread(seed, film))),
                Basis::Users => (Source::Shoppers, Some(self.seed_thread(seed, film))),
                Basis::Weights => (Source::Model, Some(self.seed_thread(seed, film))),
            };
            if let Some((thread, strength)) = thread {
                source.get_or_insert(basis);
                threads.push((Thread { share: Some(cause.share), ..thread }, strength));
            }
        }
        let source = match source {
            Some(Source::Ripple) => return self.by_ripples(film, threads),
            Some(source) => source,
            None if self.model.is_some() => {
                return self.by_connection(Source::Model, film, &self.weights);
            }
            None => return self.by_itself(film),
        };
        let first = threads[0].0.clone();
        let weighty = |thread: &Thread| thread.share >= first.share.map(|share| NEAR_FIRST * share);
        let telling =
            threads.iter().filter(|(thread, strength)| *strength >= TELLING && weighty(thread));
        let named = match telling.min_by(|a, b| b.1.total_cmp(&a.1)) {
            Some((thread, _)) => thread.clone(),
            None if source == Source::Shoppers => Thread { connection: None, ..first },
            None => first,
        };
        self.explained(source, Some(named), threads)
    }

    /// Attention may rest on paths that never reach the film, and pass over one that does. So the
    /// card names the most telling of those that do.
    fn by_ripples(&self, film: Item, mut threads: Vec<Weighed>) -> Explained {
        let named = self.shared(&self.connections, film, &self.weights).next();
        if let Some(named) = named.clone() {
            let is_named = |(thread, _): &Weighed| {
                (&thread.liked, &thread.connection) == (&named.0.liked, &named.0.connection)
            };
            if !threads.iter().any(is_named) {
                threads.truncate(THREADS - 1);
                threads.insert(0, named);
            }
        }
        self.explained(Source::Ripple, named.map(|(thread, _)| thread), threads)
    }

    fn by_quota(&self, film: Item) -> Explained {
        let makers = self.catalogue.maker_weights();
        // The latest like need not be among the best liked.
        let seeds = self
            .from
            .history
            .latest_like()
            .into_iter()
            .chain(self.favourites.iter().copied().take(FAVOURITES));
        let connections = Connections::of(&self.catalogue.graph, &Vec::from_iter(seeds));
        let mut threads: Vec<_> = self.shared(&connections, film, &makers).collect();
        let is_new = !threads.is_empty() && self.from.view.totals(film).fame() == 0;
        if threads.is_empty() {
            threads.extend(self.shared(&connections, film, &self.weights));
        }
        let source = if is_new { Source::New } else { Source::Graph };
        self.explained(source, threads.first().map(|(thread, _)| thread.clone()), threads)
    }

    fn by_itself(&self, film: Item) -> Explained {
        let is_chosen = self.from.view.totals(film).popularity() > 0;
        self.explained(
            if is_chosen { Source::Popular } else { Source::Catalogue },
            None,
            Vec::new(),
        )
    }

    fn seed_thread(&self, seed: Item, film: Item) -> Weighed {
        let shared = self
            .shared(&Connections::of(&self.catalogue.graph, &[seed]), film, &self.weights)
            .next();
        shared.unwrap_or((
            Thread { liked: self.name(seed), share: None, connection: None, onward: None },
            0.0,
        ))
    }

    /// A path that RippleNet attended to, if its first edge is still in the graph.
    fn attended(&self, film: Item, seed: Item, path: &[Triple]) -> Option<Weighed> {
        let (catalogue, model) = (self.catalogue, self.model?);
        let (relation, node) = model.edge_in_catalogue(&path[0], catalogue)?;
        let has_edge = |film| {
            catalogue
                .graph
                .edges(film)
                .contains(&recommend::Edge { relation: relation as u32, tail: node })
        };
        let linked = |&other: &Item| {
            other != seed
                && catalogue.links(other).any(|(_, its)| its == node)
                && !catalogue.film(other).withdrawn
        };
        let onward =
            path.get(1).and_then(|step| model.in_catalogue(step.tail, catalogue)).filter(linked);
        let thread = self.thread(seed, relation, node, has_edge(film));
        has_edge(seed)
            .then(|| (Thread { onward: onward.map(|film| self.name(film)), ..thread }, 0.0))
    }

    fn by_connection(&self, source: Source, film: Item, weights: &[f32]) -> Explained {
        let threads: Vec<_> = self.shared(&self.connections, film, weights).collect();
        self.explained(source, threads.first().map(|(thread, _)| thread.clone()), threads)
    }

    /// The most telling first.
    fn shared(
        &self,
        seeds: &Connections,
        film: Item,
        weights: &[f32],
    ) -> impl Iterator<Item = Weighed> + use<'_, 'a> {
        let found = seeds.to(self.catalogue.films.len(), weights, film).into_iter().take(THREADS);
        found.map(|found| {
            (self.thread(found.seed, found.relation, found.node, true), found.strength)
        })
    }

    fn thread(&self, seed: Item, relation: usize, node: Node, shared: bool) -> Thread {
        let (relation, node) =
            (self.catalogue.relations[relation].name.clone(), self.catalogue.show_node(node));
        Thread {
            liked: self.name(seed),
            share: None,
            connection: Some(Connection { relation, node, shared }),
            onward: None,
        }
    }

    fn name(&self, film: Item) -> FilmName {
        self.catalogue.film_name(film)
    }

    fn explained(&self, source: Source, named: Option<Thread>, threads: Vec<Weighed>) -> Explained {
        let (liked, connection) =
            named.map_or((None, None), |thread| (Some(thread.liked), thread.connection));
        let seed = liked.as_ref().and_then(|liked| self.catalogue.find_film(&liked.id));
        let interest = seed.map(|seed| self.from.history.interest(seed));
        let reason = Reason { text: String::new(), source, liked, interest, connection };
        Explained {
            reason: Reason { text: describe(&reason), ..reason },
            threads: threads.into_iter().map(|(thread, _)| thread).collect(),
        }
    }
}
