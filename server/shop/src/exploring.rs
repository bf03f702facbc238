//! Walking the graph in the console. It reads the view, so it needs no query and no copy.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
};

use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_api::{
    Code, Count, Expansion, Link, Lookup, Neighbours, PageQuery, PathQuery, RelationShown, Ripples,
    Schema, Subgraph, Vertex, VertexDetails,
};
use reelgraph_recommend::{Edge, Node, Triple, sample_ripple_set, shortest_path};
use reelgraph_store::FilmRecord;

use crate::{Error, Result, Shop, catalogue::Catalogue, paging::page_of, search};

const FOUND: usize = 12;
const HUB_EDGES: usize = 100;
const RIPPLE_SEEDS: usize = 16;
const RIPPLE_SIZE: usize = 48;

pub fn require_vertex(catalogue: &Catalogue, field: &str, id: &str) -> Result<Node> {
    catalogue
        .find(id)
        .ok_or_else(|| Error::in_field(Code::NotFound, field, "is that of nothing in the graph"))
}

pub fn vertex(catalogue: &Catalogue, node: Node) -> Vertex {
    let year = catalogue.is_film(node).then(|| catalogue.film(node).year).flatten();
    Vertex {
        id: catalogue.id(node).to_owned(),
        kind: catalogue.kind(node).to_owned(),
        name: catalogue.name(node).to_owned(),
        year,
        degree: catalogue.graph.edges(node).len(),
    }
}

fn link(catalogue: &Catalogue, from: Node, edge: Edge) -> Link {
    Link {
        film: catalogue.id(from.min(edge.tail)).to_owned(),
        relation: catalogue.relations[catalogue.graph.stored_relation(edge)].name.clone(),
        node: catalogue.id(from.max(edge.tail)).to_owned(),
    }
}

/// These nodes, and every edge among them.
pub fn among(catalogue: &Catalogue, nodes: &BTreeSet<Node>) -> Subgraph {
    let films = nodes.iter().copied().filter(|&node| catalogue.is_film(node));
    let edges =
        films.flat_map(|film| catalogue.graph.edges(film).iter().map(move |&edge| (film, edge)));
    Subgraph {
        vertices: nodes.iter().map(|&node| vertex(catalogue, node)).collect(),
        links: edges
            .filter(|(_, edge)| nodes.contains(&edge.tail))
            .map(|(film, edge)| link(catalogue, film, edge))
            .collect(),
    }
}

/// The triples' edges, and their tails.
fn along(catalogue: &Catalogue, triples: &[Triple]) -> Subgraph {
    let (mut tails, mut edges) = (HashSet::new(), HashSet::new());
    let real = triples.iter().filter(|triple| triple.head != triple.tail);
    let links = real.map(|triple| {
        link(catalogue, triple.head, Edge { relation: triple.relation, tail: triple.tail })
    });
    Subgraph {
        vertices: triples
            .iter()
            .filter(|triple| tails.insert(triple.tail))
            .map(|triple| vertex(catalogue, triple.tail))
            .collect(),
        links: links.filter(|link| edges.insert(link.clone())).collect(),
    }
}

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Count> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<_> =
        counts.into_iter().map(|(name, count)| Count { name: name.to_owned(), count }).collect();
    counts.sort_by_key(|found| Reverse(found.count));
    counts
}

impl Shop {
    pub fn schema(&self) -> Schema {
        let view = self.view();
        let catalogue = &view.catalogue;
        let mut edges = vec![0; catalogue.relations.len()];
        catalogue.graph.facts().for_each(|fact| edges[fact.relation as usize] += 1);
        let relations = catalogue.relations.iter().zip(edges);
        Schema {
            kinds: counted(
                catalogue.all_films().chain(catalogue.all_nodes()).map(|node| catalogue.kind(node)),
            ),
            relations: relations
                .map(|(relation, count)| RelationShown {
                    name: relation.name.clone(),
                    kind: relation.kind.clone(),
                    count,
                })
                .collect(),
            film_fields: FilmRecord::FIELDS.iter().map(|&field| field.to_owned()).collect(),
        }
    }

    pub fn find_vertices(&self, lookup: &Lookup) -> Result<Vec<Vertex>> {
        let (view, query) = (self.view(), search::checked(lookup.q.trim())?);
        let catalogue = &view.catalogue;
        let found = catalogue.find(query).into_iter().chain(view.search.anything(catalogue, query));
        let mut seen = HashSet::new();
        let found = found.filter(|&node| {
            lookup.kind.as_deref().is_none_or(|kind| catalogue.kind(node) == kind)
                && seen.insert(node)
        });
        Ok(found.take(FOUND).map(|node| vertex(catalogue, node)).collect())
    }

    pub fn vertex(&self, id: &str) -> Result<VertexDetails> {
        let view = self.view();
        let node = require_vertex(&view.catalogue, "id", id)?;
        let relations =
            counted(view.catalogue.links(node).map(|(relation, _)| relation.name.as_str()));
        Ok(VertexDetails { vertex: vertex(&view.catalogue, node), relations })
    }

    /// A film's in billing order, and a node's films with the most rated first.
    pub fn neighbours(&self, id: &str, by: &Expansion, page: &PageQuery) -> Result<Neighbours> {
        let view = self.view();
        let (catalogue, node) = (&view.catalogue, require_vertex(&view.catalogue, "id", id)?);
        let wanted = by.relation.as_ref().map(|name| catalogue.find_relation(name));
        let mut edges = catalogue.graph.edges(node).to_vec();
        edges.retain(|&edge| {
            wanted.is_none_or(|number| number == Some(catalogue.graph.stored_relation(edge)))
        });
        if !catalogue.is_film(node) {
            edges.sort_by_cached_key(|edge| (Reverse(view.totals(edge.tail).fame()), edge.tail));
        }
        let links = page_of(&edges, page, |_| true, |&edge| link(catalogue, node, edge))?.items;
        Ok(Neighbours {
            page: page_of(&edges, page, |_| true, |edge| vertex(catalogue, edge.tail))?,
            links,
        })
    }

    /// Those of these ids that exist, and every edge among them.
    pub fn subgraph(&self, ids: &[String]) -> Subgraph {
        let view = self.view();
        among(&view.catalogue, &ids.iter().filter_map(|id| view.catalogue.find(id)).collect())
    }

    /// Its vertices are in order. It is empty if there is no such path.
    pub fn path(&self, ends: &PathQuery) -> Result<Subgraph> {
        let view = self.view();
        let catalogue = &view.catalogue;
        let (from, to) = (
            require_vertex(catalogue, "from", &ends.from)?,
            require_vertex(catalogue, "to", &ends.to)?,
        );
        let most_edges = ends.hub_edges.unwrap_or(HUB_EDGES);
        let passable =
            |node| catalogue.is_film(node) || catalogue.graph.edges(node).len() <= most_edges;
        let Some(steps) = shortest_path(&catalogue.graph, from, to, passable) else {
            return Ok(Subgraph::default());
        };
        let mut path = along(catalogue, &steps);
        path.vertices.insert(0, vertex(catalogue, from));
        Ok(path)
    }

    pub async fn ripples_of(&self, username: &str) -> Result<Ripples> {
        let from = self.standpoint(&self.require_account(username).await?.id).await?;
        let (catalogue, mut seeds) = (&from.view.catalogue, from.history.favourites());
        let seed_count = seeds.len();
        seeds.truncate(RIPPLE_SEEDS);
        let mut hops = vec![among(catalogue, &seeds.iter().copied().collect())];
        if !seeds.is_empty() {
            let triples = sample_ripple_set(
                &catalogue.graph,
                &seeds,
                2,
                RIPPLE_SIZE,
                &mut SmallRng::seed_from_u64(0),
            );
            hops.extend(triples.chunks(RIPPLE_SIZE).map(|hop| along(catalogue, hop)));
        }
        Ok(Ripples { hops, seed_count })
    }
}
