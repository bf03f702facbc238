//! Why each film is in a list.

use reelgraph_api::{Connection, FilmName, Reason, Source, Thread};
use reelgraph_recommend::{self as recommend, Basis, Cause, Connections, Item, Node, Triple};

use super::{
    arrangement::{FAVOURITES, Origin, Pick},
    edition::{Edition, Standpoint},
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
    catalogue: &'a Catalogue,
    favourites: Vec<Item>,
    weights: Vec<f32>,
}

/// A thread, and how telling its connection to the film is.
type Weighed = (Thread, f32);

pub fn explain(from: &Standpoint, edition: &Edition, picks: &[Pick]) -> Vec<Explained> {
    let catalogue = &from.view.catalogue;
    let explainer = Explainer {
        catalogue,
        favourites: from.history.favourites(),
        weights: catalogue.telling_weights(),
    };
    let in_model = |&(film, origin): &Pick| {
        edition
            .scored
            .as_ref()
            .filter(|_| matches!(origin, Origin::Model { .. }))?
            .0
            .in_model(film, catalogue)
    };
    let items: Vec<_> = picks.iter().filter_map(in_model).collect();
    let causes = edition.scored.as_ref().map(|(model, taste)| model.explain(taste, &items));
    let mut causes = causes.unwrap_or_default().into_iter();
    let explain = |pick @ &(film, origin): &Pick| match (origin, &edition.scored) {
        (Origin::Model { .. }, Some((model, _))) => explainer.by_model(
            model,
            film,
            in_model(pick).and_then(|_| causes.next()).unwrap_or_default(),
        ),
        (Origin::New, _) => explainer.by_connection(Source::New, film, &catalogue.maker_weights()),
        (Origin::Genre(genre), _) => explainer.by_genre(film, genre),
        _ => explained(Source::Popular, None, Vec::new()),
    };
    picks.iter().map(explain).collect()
}

impl Explainer<'_> {
    fn by_model(&self, model: &Serving, film: Item, causes: Vec<Cause>) -> Explained {
        // An older edition may name a film that the shopper has since turned against.
        let still_liked = |cause: &Cause| {
            model
                .in_catalogue(cause.seed, self.catalogue)
                .filter(|seed| self.favourites.contains(seed))
        };
        let mut source = Source::Model;
        let mut threads: Vec<Weighed> = Vec::new();
        for (cause, seed) in causes.iter().filter_map(|cause| Some((cause, still_liked(cause)?))) {
            let (basis, thread) = match &cause.basis {
                Basis::Attention(path) => (Source::Ripple, self.attended(model, film, seed, path)),
                basis => {
                    let shared = self.shared(&[seed], film, &self.weights).into_iter().next();
                    let bare = Thread {
                        liked: self.name(seed),
                        share: None,
                        connection: None,
                        onward: None,
                    };
                    (
                        if *basis == Basis::Graph { Source::Graph } else { Source::Shoppers },
                        Some(shared.unwrap_or((bare, 0.0))),
                    )
                }
            };
            if let Some((thread, strength)) = thread {
                source = if threads.is_empty() { basis } else { source };
                threads.push((Thread { share: Some(cause.share), ..thread }, strength));
            }
        }
        let Some(first) = threads.first().map(|(thread, _)| thread.clone()) else {
            return self.by_connection(Source::Model, film, &self.weights);
        };
        let weighty = |thread: &Thread| thread.share >= first.share.map(|share| NEAR_FIRST * share);
        let telling =
            threads.iter().find(|(thread, strength)| *strength >= TELLING && weighty(thread));
        let named = match telling {
            Some((thread, _)) => thread.clone(),
            None if source == Source::Shoppers => Thread { connection: None, ..first },
            None => first,
        };
        explained(source, Some(named), threads)
    }

    /// A path that RippleNet attended to, if its first edge is still in the graph.
    fn attended(
        &self,
        model: &Serving,
        film: Item,
        seed: Item,
        path: &[Triple],
    ) -> Option<Weighed> {
        let catalogue = self.catalogue;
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
        let connections = Connections::of(&catalogue.graph, &[seed]).to(
            catalogue.films.len(),
            &self.weights,
            film,
        );
        let strength = connections
            .iter()
            .find(|found| (found.relation, found.node) == (relation, node))
            .map_or(0.0, |found| found.strength);
        let thread = self.thread(seed, relation, node, has_edge(film));
        has_edge(seed)
            .then(|| (Thread { onward: onward.map(|film| self.name(film)), ..thread }, strength))
    }

    fn by_connection(&self, source: Source, film: Item, weights: &[f32]) -> Explained {
        let mut threads =
            self.shared(&self.favourites[..self.favourites.len().min(FAVOURITES)], film, weights);
        threads.truncate(THREADS);
        explained(source, threads.first().map(|(thread, _)| thread.clone()), threads)
    }

    fn by_genre(&self, film: Item, genre: Node) -> Explained {
        let graph = &self.catalogue.graph;
        let edge = graph.edges(film).iter().find(|edge| edge.tail == genre);
        let thread = edge.and_then(|edge| {
            let seed = self.favourites.iter().find(|&&seed| graph.edges(seed).contains(edge))?;
            Some(self.thread(*seed, graph.stored_relation(*edge), genre, true))
        });
        let source = if thread.is_some() { Source::Genre } else { Source::Popular };
        explained(source, thread.clone(), thread.into_iter().map(|thread| (thread, 0.0)).collect())
    }

    fn shared(&self, seeds: &[Item], film: Item, weights: &[f32]) -> Vec<Weighed> {
        let found = Connections::of(&self.catalogue.graph, seeds).to(
            self.catalogue.films.len(),
            weights,
            film,
        );
        let thread = |found: &recommend::Connection| {
            (self.thread(found.seed, found.relation, found.node, true), found.strength)
        };
        found.iter().take(seeds.len().min(THREADS)).map(thread).collect()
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
}

fn explained(source: Source, named: Option<Thread>, threads: Vec<Weighed>) -> Explained {
    let (liked, connection) =
        named.map_or((None, None), |thread| (Some(thread.liked), thread.connection));
    let text = describe(source, liked.as_ref(), connection.as_ref());
    Explained {
        reason: Reason { text, source, liked, connection },
        threads: threads.into_iter().map(|(thread, _)| thread).collect(),
    }
}

fn describe(source: Source, liked: Option<&FilmName>, connection: Option<&Connection>) -> String {
    let Some(FilmName { title, .. }) = liked else {
        return if source == Source::Popular {
            "Popular in this store"
        } else {
            "Picked for your taste"
        }
        .to_owned();
    };
    let Some(Connection { relation, node, shared }) = connection else {
        return match source {
            Source::Shoppers => format!("Shoppers who liked {title} also liked this"),
            _ => format!("Because you liked {title}"),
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
    match source {
        Source::Genre => format!("Popular in {name}, a genre you like"),
        Source::New => format!("Not rated yet. You liked {title}, {link}"),
        _ if !shared => format!("Rippled out from {title}, by way of {name}"),
        _ => format!("You liked {title}, {link}"),
    }
}
