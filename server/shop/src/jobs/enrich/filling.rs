//! Turns a service's answers into a catalogue to import.

use std::collections::{HashMap, HashSet};

use reelgraph_import::{
    catalogue::{self, Draft},
    ids::node_id,
    services::Credit,
};
use reelgraph_store::FilmRecord;

use super::{Answer, Answers};
use crate::catalogue::Catalogue;

pub fn fill(stock: &Catalogue, answers: &Answers) -> catalogue::Catalogue {
    let mut entities: HashMap<&str, HashSet<&str>> = HashMap::new();
    for credit in answers.values().flat_map(|answer| &answer.finding.credits) {
        entities.entry(&credit.name).or_default().insert(&credit.entity);
    }
    let (mut draft, mut relations) = (Draft::new(stock, Default::default()), HashMap::new());
    for film in stock.all_films() {
        let record = stock.film(film);
        let Some(answer) = answers.get(&record.id).filter(|answer| answer.is_about(record)) else {
            continue;
        };
        let after_the_rest =
            stock.billed_links(film).map(|(.., place)| place.saturating_add(1)).max();
        let number = draft.put_film(filled(record.clone(), answer), after_the_rest.unwrap_or(0));
        for Credit { relation, entity, name } in &answer.finding.credits {
            let found =
                *relations.entry(relation).or_insert_with(|| draft.relation(relation, None));
            let Ok(relation) = found else { continue };
            let kind_of_edge = draft.catalogue.relations[relation as usize].clone();
            if stock.links(film).any(|(its, node)| *its == kind_of_edge && stock.name(node) == name)
            {
                continue;
            }
            // A name that only one person has joins the node that files of names have made.
            if kind_of_edge.kind == "person" && entities[&**name].len() > 1 {
                let id = node_id("person", &format!("{name} {entity}"));
                draft.add_fact(number, relation, id, name.clone(), None);
            } else {
                draft.add_named_fact(number, relation, name.clone(), None);
            }
        }
    }
    draft.catalogue
}

fn filled(film: FilmRecord, answer: &Answer) -> FilmRecord {
    fn pick<T: PartialEq>(own: Option<T>, before: Option<T>, now: Option<T>) -> Option<T> {
        if own.is_none() || own == before { now } else { own }
    }
    let (now, before) = (answer.finding.clone(), answer.earlier.clone().unwrap_or_default());
    FilmRecord {
        imdb_id: film.imdb_id.or(now.ids.imdb),
        tmdb_id: film.tmdb_id.or(now.ids.tmdb),
        summary: pick(film.summary, before.summary, now.summary),
        runtime_minutes: pick(film.runtime_minutes, before.runtime_minutes, now.runtime_minutes),
        trailer_url: pick(film.trailer_url, before.trailer_url, now.trailer_url),
        poster: pick(film.poster, before.poster, now.poster),
        still: pick(film.still, before.still, now.still),
        ..film
    }
}
