//! The catalogue as any visitor sees it.

use std::{cmp::Reverse, collections::BTreeSet};

use reelgraph_api::{
    Code, Credit, Facets, Film, FilmDetails, FilmId, FilmQuery, NodeDetails, NodeId, Page,
    PageQuery, Tally,
};
use reelgraph_recommend::{Item, Node};

use crate::{Error, ImageKind, Result, Shop, paging::page_of, view::View};

impl Shop {
    pub fn films(&self, query: &FilmQuery, page: &PageQuery) -> Result<Page<Film>> {
        let view = self.view();
        if query.decade.is_some_and(|decade| decade % 10 != 0) {
            return Err(Error::in_field(Code::Invalid, "decade", "must end in 0"));
        }
        if query.min_rating.is_some_and(|stars| !(0.0..=5.0).contains(&stars)) {
            return Err(Error::in_field(Code::Invalid, "min_rating", "must be from 0 to 5"));
        }
        let required = required_links(&view, query)?;
        let keep = |&film: &Item| {
            let record = view.catalogue.film(film);
            required.iter().all(|linked| linked[film as usize])
                && query
                    .decade
                    .is_none_or(|decade| record.year.map(|year| year / 10 * 10) == Some(decade))
                && query.max_price_cents.is_none_or(|most| record.price_cents.0 <= most.into())
                && query
                    .min_rating
                    .is_none_or(|least| view.totals(film).average().unwrap_or(0.0) >= least)
        };
        page_of(&view.order(query.sort.unwrap_or_default()), page, keep, |&film| view.show(film))
    }

    pub fn film(&self, id: &FilmId) -> Result<FilmDetails> {
        let view = self.view();
        let (catalogue, film) = (&view.catalogue, view.require_film("id", id)?);
        let mut credits: Vec<Credit> = Vec::new();
        for (relation, node) in catalogue.links(film) {
            let node = catalogue.show_node(node);
            match credits.iter_mut().find(|credit| credit.relation == relation.name) {
                Some(credit) => credit.nodes.push(node),
                None => credits.push(Credit { relation: relation.name.clone(), nodes: vec![node] }),
            }
        }
        let record = catalogue.film(film).clone();
        Ok(FilmDetails {
            film: view.show(film),
            alternative_titles: record.alternative_titles,
            runtime_minutes: record.runtime_minutes,
            summary: record.summary,
            still_url: view.picture_url(film, ImageKind::Still),
            trailer_url: record.trailer_url,
            histogram: view.totals(film).histogram().to_vec(),
            credits,
            similar: view.similar(film).iter().map(|&film| view.show(film)).collect(),
        })
    }

    pub fn node(&self, id: &NodeId) -> Result<NodeDetails> {
        let view = self.view();
        let node = require_node(&view, "id", id)?;
        let mut relations: Vec<Tally> = Vec::new();
        for (relation, _) in
            view.catalogue.links(node).filter(|&(_, film)| !view.catalogue.film(film).withdrawn)
        {
            match relations.iter_mut().find(|tally| tally.name == relation.name) {
                Some(tally) => tally.film_count += 1,
                None => relations.push(Tally { name: relation.name.clone(), film_count: 1 }),
            }
        }
        relations.sort_by_key(|tally| Reverse(tally.film_count));
        Ok(NodeDetails { node: view.catalogue.show_node(node), relations })
    }

    pub fn facets(&self) -> Facets {
        let view = self.view();
        let by_name = |nodes: &[Node]| {
            let mut nodes: Vec<_> =
                nodes.iter().map(|&node| view.catalogue.show_node(node)).collect();
            nodes.sort_by(|a, b| a.name.cmp(&b.name));
            nodes
        };
        let years = view.catalogue.films.iter().filter_map(|film| film.year);
        let decades: BTreeSet<_> = years.map(|year| year / 10 * 10).collect();
        Facets {
            genres: by_name(&view.genres),
            countries: by_name(&view.countries),
            decades: decades.into_iter().rev().collect(),
        }
    }
}

fn require_node(view: &View, field: &str, id: &NodeId) -> Result<Node> {
    (view.catalogue.find_node(id))
        .ok_or_else(|| Error::in_field(Code::NotFound, field, "is that of nothing in the graph"))
}

/// For each link that the query asks for, which films have it.
fn required_links(view: &View, query: &FilmQuery) -> Result<Vec<Vec<bool>>> {
    let catalogue = &view.catalogue;
    let mut links = Vec::new();
    for (field, name, nodes) in
        [("genre", &query.genre, &view.genres), ("country", &query.country, &view.countries)]
    {
        if let Some(name) = name {
            let node =
                nodes.iter().find(|&&node| catalogue.node(node).name.eq_ignore_ascii_case(name));
            links.push((
                *node.ok_or_else(|| {
                    Error::in_field(Code::Invalid, field, "is not in the catalogue")
                })?,
                None,
            ));
        }
    }
    match (&query.node, &query.relation) {
        (_, Some(name)) if !catalogue.relations.iter().any(|relation| relation.name == *name) => {
            return Err(Error::in_field(Code::Invalid, "relation", "is not in the graph"));
        }
        (None, Some(_)) => return Err(Error::in_field(Code::Invalid, "relation", "needs a node")),
        (Some(id), relation) => {
            links.push((require_node(view, "node", &id.clone().into())?, relation.as_ref()))
        }
        (None, None) => {}
    }
    let mark = |(node, wanted): (Node, Option<&String>)| {
        let mut linked = vec![false; catalogue.films.len()];
        for (relation, film) in catalogue.links(node) {
            linked[film as usize] |= wanted.is_none_or(|name| relation.name == *name);
        }
        linked
    };
    Ok(links.into_iter().map(mark).collect())
}
