//! Asks the services, and keeps each answer as it comes.

use std::sync::Arc;

use reelgraph_api::FilmId;
use reelgraph_import::services::{
    Addresses, Finding,
    tmdb::Tmdb,
    wikidata::{FILMS_PER_QUERY, Wikidata},
};
use reelgraph_store::{FilmRecord, ImageRecord, Store};
use tokio::task::JoinSet;

use super::{Answer, TMDB_SOURCE, WIKIDATA_SOURCE, ids_of};
use crate::{Error, Result, blocking, jobs::Watch, now};

const TMDB_FILMS_AT_ONCE: usize = 8;

type Due = (FilmRecord, Option<Finding>);

/// A call that blocks would otherwise go on waiting and trying after its job has been dropped.
struct OnDrop<Stop: Fn()>(Stop);

impl<Stop: Fn()> Drop for OnDrop<Stop> {
    fn drop(&mut self) {
        self.0();
    }
}

fn kept((film, earlier): Due, finding: Finding) -> (FilmId, String) {
    let answer = Answer { at: now(), asked: ids_of(&film), finding, earlier };
    (film.id, serde_json::to_string(&answer).expect("an answer serialises"))
}

pub async fn wikidata(
    store: &Store,
    due: Vec<Due>,
    addresses: &Addresses,
    watch: Watch<'_>,
) -> Result<()> {
    let (service, mut done) = (Arc::new(Wikidata::new(addresses)), 0);
    let _stop = OnDrop(|| service.stop());
    for films in due.chunks(FILMS_PER_QUERY) {
        let (service, ids) =
            (service.clone(), Vec::from_iter(films.iter().map(|(film, _)| ids_of(film))));
        let findings = blocking(move || service.ask(&ids)).await??;
        let answers =
            films.iter().cloned().zip(findings).map(|(film, finding)| kept(film, finding));
        store.put_findings(WIKIDATA_SOURCE, answers.collect()).await?;
        done += films.len();
        watch.step("Asking Wikidata", done, due.len());
    }
    Ok(())
}

pub async fn tmdb(
    store: &Store,
    due: Vec<Due>,
    addresses: &Addresses,
    key: &str,
    watch: Watch<'_>,
) -> Result<()> {
    let (addresses, key) = (addresses.clone(), key.to_owned());
    let service = Arc::new(blocking(move || Tmdb::new(&addresses, &key)).await??);
    let _stop = OnDrop(|| service.stop());
    let (total, mut due, mut running) = (due.len(), due.into_iter(), JoinSet::new());
    let (mut outcome, mut failures_in_a_row) = (Ok(()), 0);
    for done in 1..=total {
        for (film, earlier) in due.by_ref().take(TMDB_FILMS_AT_ONCE - running.len()) {
            let service = service.clone();
            running.spawn_blocking(move || {
                let before = earlier.clone().unwrap_or_default();
                let pictures = [(&film.poster, before.poster), (&film.still, before.still)];
                let wanted = pictures.map(|(own, theirs)| own.is_none() || *own == theirs);
                service
                    .ask(ids_of(&film), wanted)
                    .map(|(finding, pictures)| (kept((film, earlier), finding), pictures))
            });
        }
        let Some(answered) = running.join_next().await else { break };
        // One film that cannot be had must not keep the rest from ever being asked about.
        let (answer, pictures) = match answered.map_err(Error::fault)? {
            Ok(answered) => answered,
            Err(error) if failures_in_a_row == TMDB_FILMS_AT_ONCE => return Err(error.into()),
            Err(error) => {
                (outcome, failures_in_a_row) = (Err(error.into()), failures_in_a_row + 1);
                continue;
            }
        };
        failures_in_a_row = 0;
        let images = pictures.into_iter().map(|picture| ImageRecord {
            digest: picture.digest,
            media_type: picture.media_type.to_owned(),
            bytes: picture.bytes.into(),
        });
        store.put_images(images.collect()).await?;
        store.put_findings(TMDB_SOURCE, vec![answer]).await?;
        watch.step("Asking TMDB", done, total);
    }
    outcome
}
