//! Credits and other facts, from Wikidata's query service.
//!
//! It allows a client five queries at once and 60 seconds of work a minute, which one query at a
//! time cannot pass. It has no paging, so films are asked about a few at a time.

use std::{collections::BTreeSet, time::Duration};

use serde::Deserialize;

use super::{
    Addresses, Credit, Finding, Ids,
    polite::{Client, json},
};
use crate::{Error, cells};

pub const FILMS_PER_QUERY: usize = 40;
const IMDB_ID: &str = "P345";
const TMDB_ID: &str = "P4947";
/// Wikidata's genres are finer than a shop's.
const RELATIONS: [(&str, &str); 14] = [
    ("P57", "director"),
    ("P58", "writer"),
    ("P161", "actor"),
    ("P725", "actor"),
    ("P162", "producer"),
    ("P86", "composer"),
    ("P1040", "editor"),
    ("P344", "cinematographer"),
    ("P272", "studio"),
    ("P495", "country"),
    ("P364", "language"),
    ("P136", "subgenre"),
    ("P921", "subject"),
    ("P179", "series"),
];

pub struct Wikidata {
    client: Client,
    address: String,
}

#[derive(Deserialize)]
struct Reply {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    bindings: Vec<Binding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Binding {
    key: Term,
    film: Term,
    property: Term,
    value: Term,
    value_label: Option<Term>,
}

#[derive(Deserialize)]
struct Term {
    value: String,
}

impl Term {
    fn last_part(&self) -> &str {
        self.value.rsplit('/').next().unwrap_or_default()
    }
}

/// The property and value that a film is looked up by.
fn key(ids: Ids) -> Option<(&'static str, String)> {
    (ids.imdb.map(|id| (IMDB_ID, format!("tt{id:07}"))))
        .or(ids.tmdb.map(|id| (TMDB_ID, id.to_string())))
}

impl Wikidata {
    pub fn new(addresses: &Addresses) -> Self {
        let client = Client::new("Wikidata", addresses, Duration::from_millis(250));
        Self { client, address: addresses.wikidata.clone() }
    }

    pub fn stop(&self) {
        self.client.stop();
    }

    /// A finding for each of `films`.
    pub fn ask(&self, films: &[Ids]) -> Result<Vec<Finding>, Error> {
        let keys: Vec<_> = films.iter().map(|&ids| key(ids)).collect();
        let pairs: BTreeSet<_> =
            keys.iter().flatten().map(|(by, key)| format!("(wdt:{by} \"{key}\")")).collect();
        let properties = RELATIONS.iter().map(|&(property, _)| property).chain([IMDB_ID, TMDB_ID]);
        let query = format!(
            "SELECT ?key ?film ?property ?value ?valueLabel WHERE {{
                VALUES (?by ?key) {{ {} }}
                ?film ?by ?key .
                ?film ?property ?value .
                FILTER(?property IN ({}))
                SERVICE wikibase:label {{ bd:serviceParam wikibase:language \"en,mul\" . }}
            }}",
            Vec::from_iter(pairs).join(" "),
            properties.map(|property| format!("wdt:{property}")).collect::<Vec<_>>().join(", "),
        );
        let send = |agent: &ureq::Agent| {
            agent
                .post(&self.address)
                .header("Accept", "application/sparql-results+json")
                .send_form([("query", &query)])
        };
        let reply: Reply =
            self.client.fetch(send, json)?.ok_or_else(|| self.client.error("it answered 404"))?;
        let about = |key: &Option<(&str, String)>| {
            let is_its =
                |row: &&Binding| key.as_ref().is_some_and(|(_, key)| *key == row.key.value);
            finding(&reply.results.bindings.iter().filter(is_its).collect::<Vec<_>>())
        };
        Ok(keys.iter().map(about).collect())
    }
}

fn finding(rows: &[&Binding]) -> Finding {
    // An id that two items claim says nothing sure of either.
    if rows.iter().any(|row| row.film.value != rows[0].film.value) {
        return Finding::default();
    }
    let values = |property: &'static str| {
        rows.iter().filter(move |row| row.property.last_part() == property)
    };
    let only = |property| {
        let mut values = values(property).map(|row| &row.value.value);
        values.next().filter(|_| values.next().is_none())
    };
    let mut credits = Vec::new();
    for (property, relation) in RELATIONS {
        // An unknown value is no entity, and an entity with no label gets its id for one.
        let credit = |row: &&Binding| {
            let entity =
                Some(row.value.last_part()).filter(|_| row.value.value.contains("/entity/Q"))?;
            let name = cells::name(&row.value_label.as_ref()?.value)
                .ok()
                .filter(|name| name != entity && !name.is_empty())?;
            Some(Credit { relation: relation.to_owned(), entity: entity.to_owned(), name })
        };
        let first = credits.len();
        credits.extend(values(property).filter_map(credit));
        // The service gives no billing order. Older items are mostly the better known.
        credits[first..].sort_by_key(|credit| (credit.entity.len(), credit.entity.clone()));
    }
    let ids = Ids {
        imdb: only(IMDB_ID).and_then(|id| cells::imdb_id(id).ok()),
        tmdb: only(TMDB_ID).and_then(|id| id.parse().ok()),
    };
    Finding { ids, credits, ..Finding::default() }
}
