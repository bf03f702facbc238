//! What must hold of the catalogue, whoever edits it.

use std::collections::HashSet;

use reelgraph_api::{Cents, Code, LONGEST_NAME, MOST_TITLES, is_table_name, web_address};
use reelgraph_store::{Edit, FilmRecord, Relation};

use crate::{
    Error, Result,
    catalogue::{Catalogue, FILM},
};

const MOST_RELATIONS: usize = 200;
const LONGEST_SUMMARY: usize = 20_000;

fn conflict(detail: String) -> Error {
    Error::refused(Code::Conflict, &detail)
}

fn require(holds: bool, field: &str, fault: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::in_field(Code::Invalid, field, fault))
}

/// Each edit starts from the record as it is, and leaves a sound one.
pub fn each_edit(catalogue: &Catalogue, edits: &[Edit]) -> Result<()> {
    let mut new_ids = HashSet::new();
    let mut check_new_id = |id: &str| {
        let safe = (1..=80).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        require(safe, "id", "must be 1 to 80 ASCII letters, digits, dashes or underscores")?;
        (catalogue.find(id).is_none() && new_ids.insert(id.to_owned()))
            .then_some(())
            .ok_or_else(|| conflict(format!("the id {id} is taken")))
    };
    for edit in edits {
        let changed = |what: &str| Err(conflict(format!("{what} has changed since")));
        match edit {
            Edit::Film { id, before, after } => {
                match before {
                    None => check_new_id(id.as_str())?,
                    Some(before)
                        if catalogue
                            .find_film(id)
                            .is_none_or(|film| catalogue.film(film) != &**before) =>
                    {
                        return changed(&before.title);
                    }
                    Some(_) => {}
                }
                after.as_deref().map_or(Ok(()), |film| check_film(film, before.as_deref()))?;
            }
            Edit::Node { kind, id, before, after } => {
                let now = catalogue
                    .find_node(id)
                    .map(|node| (catalogue.kind(node), catalogue.name(node)));
                match before {
                    None => check_new_id(id.as_str())?,
                    Some(before) if now != Some((kind, before)) => return changed(before),
                    Some(_) => {}
                }
                after.as_deref().map_or(Ok(()), |name| check_name("name", name))?;
            }
            Edit::Edge { relation, film, node, before, .. } => {
                let edge = || format!("the edge {film} -{}-> {node}", relation.name);
                match (before, catalogue.place(relation, film, node)) {
                    (None, Some(_)) => {
                        return Err(conflict(format!("{} is there already", edge())));
                    }
                    (Some(_), None) => return changed(&edge()),
                    _ => {}
                }
            }
            Edit::Relation { relation, added: true } => check_new_relation(catalogue, relation)?,
            Edit::Relation { relation, added: false }
                if !catalogue.relations.contains(relation) =>
            {
                return changed(&relation.name);
            }
            Edit::Relation { .. } => {}
        }
    }
    Ok(())
}

/// No edge is left without an end, or with one of the wrong kind, and no node without a relation.
pub fn outcome(before: &Catalogue, after: &Catalogue, edits: &[Edit]) -> Result<()> {
    let mut expected_edges = before.graph.facts().count();
    for edit in edits {
        let Edit::Edge { relation, film, node, before: was, after: is } = edit else { continue };
        expected_edges = expected_edges + usize::from(is.is_some()) - usize::from(was.is_some());
        let fits = after.find_node(node).is_some_and(|node| after.kind(node) == relation.kind);
        if is.is_some() && !(fits && after.place(relation, film, node).is_some()) {
            let Relation { name, kind } = relation;
            return Err(conflict(format!(
                "{name} must lead from a film to a {kind}, and {film} and {node} are not those"
            )));
        }
    }
    if after.graph.facts().count() != expected_edges {
        return Err(conflict("this would remove something that other edges still need".to_owned()));
    }
    let kinds: HashSet<&str> =
        after.relations.iter().map(|relation| relation.kind.as_str()).collect();
    match after.all_nodes().map(|node| after.kind(node)).find(|kind| !kinds.contains(kind)) {
        Some(kind) => Err(conflict(format!(
            "a node of the kind {kind} needs a relation that leads to that kind"
        ))),
        None => Ok(()),
    }
}

fn check_name(field: &str, name: &str) -> Result<()> {
    let fine = !name.trim().is_empty()
        && name.chars().count() <= LONGEST_NAME
        && !name.contains(char::is_control);
    require(fine, field, "must be 1 to 500 characters on one line")
}

/// What an import let in may stay as it is.
fn check_film(film: &FilmRecord, before: Option<&FilmRecord>) -> Result<()> {
    check_name("title", &film.title)?;
    require(
        film.alternative_titles.len() <= MOST_TITLES,
        "alternative_titles",
        "must be at most 50",
    )?;
    film.alternative_titles.iter().try_for_each(|title| check_name("alternative_titles", title))?;
    let year_fits = film.year.is_none_or(|year| (1870..2200).contains(&year));
    require(
        year_fits || before.is_some_and(|before| before.year == film.year),
        "year",
        "must be from 1870 to 2199",
    )?;
    require(
        (Cents(0)..=Cents::MOST).contains(&film.price_cents),
        "price_cents",
        "must be from 0 to 10000000",
    )?;
    let summary_fits =
        film.summary.as_ref().is_none_or(|summary| summary.chars().count() <= LONGEST_SUMMARY);
    let summary_stands = before.is_some_and(|before| before.summary == film.summary);
    require(summary_fits || summary_stands, "summary", "must be at most 20,000 characters")?;
    for (field, address) in [("trailer_url", &film.trailer_url), ("watch_url", &film.watch_url)] {
        let Some(address) = address else { continue };
        web_address(address).map_err(|fault| Error::in_field(Code::Invalid, field, fault))?;
    }
    Ok(())
}

fn check_new_relation(catalogue: &Catalogue, Relation { name, kind }: &Relation) -> Result<()> {
    let plain = "must be up to 44 lower-case letters, digits and underscores, a letter first";
    require(is_table_name(name), "name", plain)?;
    require(is_table_name(kind), "kind", plain)?;
    require(
        kind != FILM,
        "kind",
        "cannot be film; link related films to one node, such as a series",
    )?;
    let relations = &catalogue.relations;
    require(
        relations.len() < MOST_RELATIONS,
        "name",
        "would be one more than the 200 relations that a store may have",
    )?;
    let is_kind = |word: &str| {
        word == FILM || word == kind || relations.iter().any(|relation| relation.kind == word)
    };
    require(!is_kind(name), "name", &format!("is that of a kind of node; try has_{name}"))?;
    require(catalogue.find_relation(kind).is_none(), "kind", "is the name of a relation")?;
    catalogue
        .find_relation(name)
        .map_or(Ok(()), |_| Err(conflict(format!("there is a relation named {name} already"))))
}
