//! Fills in what films lack, from Wikidata and TMDB.
//!
//! Each answer is kept as it comes, so asking can stop and go on. Only then are the answers
//! imported, and admins can edit the catalogue until that.

mod asking;
mod filling;

use std::collections::HashMap;

use reelgraph_api::{EnrichOrder, FilmId, Timestamp};
use reelgraph_import::services::{Addresses, Finding, Ids};
use reelgraph_store::{FilmRecord, Store};
use serde::{Deserialize, Serialize};

use super::{Watch, import::Import};
use crate::{Error, Result, now};

const WIKIDATA_SOURCE: &str = "service_wikidata";
pub const TMDB_SOURCE: &str = "service_tmdb";
/// TMDB's terms allow its data to be kept for six months.
const GOOD_FOR_SECONDS: i64 = 150 * 86_400;

#[derive(Serialize, Deserialize)]
pub struct Answer {
    at: Timestamp,
    asked: Ids,
    finding: Finding,
    /// What the service said before. A field that still holds that is the service's to update.
    earlier: Option<Finding>,
}

type Answers = HashMap<FilmId, Answer>;

fn ids_of(film: &FilmRecord) -> Ids {
    Ids { imdb: film.imdb_id, tmdb: film.tmdb_id }
}

impl Answer {
    /// All that the service has said, now and before.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        std::iter::once(&self.finding).chain(&self.earlier)
    }

    fn is_about(&self, film: &FilmRecord) -> bool {
        let (asked, found) = (self.asked, self.finding.ids);
        [asked.imdb, found.imdb].contains(&film.imdb_id)
            && (film.imdb_id.is_some() && asked.imdb.is_some()
                || [asked.tmdb, found.tmdb].contains(&film.tmdb_id))
    }
}

async fn answers(store: &Store, service: &str) -> Result<Answers> {
    let read = |(film, json): (FilmId, String)| {
        Ok((film, serde_json::from_str(&json).map_err(Error::fault)?))
    };
    store.findings(service).await?.into_iter().map(read).collect()
}

pub async fn tmdb_findings(store: &Store) -> Result<Answers> {
    answers(store, TMDB_SOURCE).await
}

/// The films that a service must be asked about, each with what it last said.
async fn due(store: &Store, service: &str) -> Result<Vec<(FilmRecord, Option<Finding>)>> {
    let (mut answers, mut due) = (answers(store, service).await?, Vec::new());
    for film in store.films().await?.into_iter().filter(|film| ids_of(film) != Ids::default()) {
        match answers.remove(&film.id) {
            Some(answer) if answer.is_about(&film) && now() - answer.at < GOOD_FOR_SECONDS => {}
            answer => due.push((film, answer.map(|answer| answer.finding))),
        }
    }
    Ok(due)
}

/// One service's failure does not stop the other, nor lose what it did answer.
pub async fn enrich(
    store: &Store,
    order: EnrichOrder,
    addresses: Addresses,
    watch: Watch<'_>,
) -> Result<String> {
    let films = store.films().await?;
    let without_ids = films.iter().filter(|film| ids_of(film) == Ids::default()).count();
    if without_ids == films.len() {
        return Err(Error::fault(
            "no film has an IMDb or TMDB id; import an imdb_id or tmdb_id column, or links.csv",
        ));
    }
    let (mut lines, mut failed) = (Vec::new(), false);
    for (name, service) in [("Wikidata", WIKIDATA_SOURCE), ("TMDB", TMDB_SOURCE)] {
        let asking = async {
            let due = due(store, service).await?;
            Ok(match (service, &order.tmdb_key) {
                (WIKIDATA_SOURCE, _) => Some(asking::wikidata(store, due, &addresses, watch).await),
                (_, Some(key)) => Some(asking::tmdb(store, due, &addresses, key, watch).await),
                (_, None) => None,
            })
        };
        let Some(asked) = watch.unless_cancelled(asking).await? else {
            lines.push(
                "TMDB was not asked for posters, stills, synopses or trailers, as there is no key."
                    .to_owned(),
            );
            continue;
        };
        let answers = answers(store, service).await?;
        let known = answers.values().filter(|answer| answer.finding != Finding::default()).count();
        lines.push(format!(
            "{name} knows {known} of the {} films that it has been asked about.",
            answers.len()
        ));
        if let Err(error) = asked {
            failed = true;
            lines.push(format!("{error}. Run this again to go on from there."));
        }
        if known > 0 {
            let import = Import {
                source: service.to_owned(),
                source_is_given: true,
                dry_run: order.dry_run,
            };
            lines.push(
                import.run(store, move |stock| Ok(filling::fill(stock, &answers)), watch).await?,
            );
        }
    }
    if without_ids > 0 {
        lines.push(format!(
            "{without_ids} films have no IMDb or TMDB id, and were left as they are."
        ));
    }
    if failed { Err(Error::Fault(lines.join("\n"))) } else { Ok(lines.join("\n")) }
}
