//! Which films a query's filters let through.

use reelgraph_api::{Code, FilmQuery, NodeId};
use reelgraph_recommend::Node;

use crate::{Error, Result, catalogue::Catalogue, view::View};

/// What filters read of each film. Side by side, a whole catalogue's takes microseconds to scan.
pub struct Columns {
    on_sale: Vec<bool>,
    /// `u16::MAX`, which no filter can ask for, where the year is not known.
    decades: Vec<u16>,
    prices: Vec<i64>,
}

impl Columns {
    pub fn of(catalogue: &Catalogue) -> Self {
        let (on_sale, decades, prices) = (catalogue.films.iter())
            .map(|film| {
                let decade = film.year.map_or(u16::MAX, |year| year / 10 * 10);
                (!film.withdrawn, decade, film.price_cents.0)
            })
            .collect();
        Self { on_sale, decades, prices }
    }
}

/// For each film, whether it is on sale and passes.
pub fn select(view: &View, query: &FilmQuery) -> Result<Vec<bool>> {
    let (columns, catalogue) = (&view.columns, &view.catalogue);
    let mut selected = columns.on_sale.clone();
    if let Some(wanted) = query.decade {
        if wanted % 10 != 0 {
            return Err(Error::in_field(Code::Invalid, "decade", "must end in 0"));
        }
        narrow(&mut selected, &columns.decades, |&decade| decade == wanted);
    }
    if let Some(most) = query.max_price_cents {
        narrow(&mut selected, &columns.prices, |&price| price <= most.into());
    }
    if let Some(least) = query.min_rating {
        if !(0.0..=5.0).contains(&least) {
            return Err(Error::in_field(Code::Invalid, "min_rating", "must be from 0 to 5"));
        }
        narrow(&mut selected, &view.averages(), |&average| average >= least);
    }
    for (node, wanted) in required_links(view, query)? {
        let mut linked = vec![false; selected.len()];
        for (relation, film) in catalogue.links(node) {
            linked[film as usize] |= wanted.is_none_or(|name| relation.name == name);
        }
        narrow(&mut selected, &linked, |&linked| linked);
    }
    Ok(selected)
}

fn narrow<T>(selected: &mut [bool], column: &[T], passes: impl Fn(&T) -> bool) {
    selected.iter_mut().zip(column).for_each(|(selected, value)| *selected &= passes(value));
}

pub fn require_node(view: &View, field: &str, id: &NodeId) -> Result<Node> {
    (view.catalogue.find_node(id))
        .ok_or_else(|| Error::in_field(Code::NotFound, field, "is that of nothing in the graph"))
}

/// Each node that a film must be linked to, and by which relation if that matters.
fn required_links<'a>(view: &View, query: &'a FilmQuery) -> Result<Vec<(Node, Option<&'a str>)>> {
    let catalogue = &view.catalogue;
    let mut links = Vec::new();
    for (field, name, nodes) in
        [("genre", &query.genre, &view.genres), ("country", &query.country, &view.countries)]
    {
        if let Some(name) = name {
            let unknown = || Error::in_field(Code::Invalid, field, "is not in the catalogue");
            let node =
                nodes.iter().find(|&&node| catalogue.node(node).name.eq_ignore_ascii_case(name));
            links.push((*node.ok_or_else(unknown)?, None));
        }
    }
    match (&query.node, query.relation.as_deref()) {
        (_, Some(name)) if catalogue.find_relation(name).is_none() => {
            return Err(Error::in_field(Code::Invalid, "relation", "is not in the graph"));
        }
        (None, Some(_)) => return Err(Error::in_field(Code::Invalid, "relation", "needs a node")),
        (Some(id), relation) => {
            links.push((require_node(view, "node", &id.clone().into())?, relation))
        }
        (None, None) => {}
    }
    Ok(links)
}
