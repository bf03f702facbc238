//! The catalogue as any visitor sees it.

use std::{cmp::Reverse, collections::BTreeSet};

use reelgraph_api::{
    Credit, Facets, Film, FilmDetails, FilmId, FilmQuery, NodeDetails, NodeId, Page, PageQuery,
    Tally,
};
use reelgraph_recommend::Node;

use crate::{
    ImageKind, Result, Shop,
    paging::counted_page_of,
    selection::{require_node, select},
};

impl Shop {
    pub fn films(&self, query: &FilmQuery, page: &PageQuery) -> Result<Page<Film>> {
        let view = self.view();
        let selected = select(&view, query)?;
        let total = selected.iter().map(|&selected| u32::from(selected)).sum::<u32>() as usize;
        let order = view.order(query.sort.unwrap_or_default());
        counted_page_of(
            &order,
            total,
            page,
            |&film| selected[film as usize],
            |&film| view.show(film),
        )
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
            similar: self.similar(&view, film).iter().map(|&film| view.show(film)).collect(),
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
