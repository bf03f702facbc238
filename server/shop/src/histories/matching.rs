//! Matches the rows of a history to the catalogue.

use std::collections::{BTreeMap, HashMap};

use reelgraph_api::{Candidate, Code, Entry, FilmId, HistoryReport, HistoryRow, InvalidRow};
use reelgraph_import::{history, matching::Found};
use reelgraph_store::Said;

use crate::{Error, Result, now, view::View};

const MOST_CANDIDATES: usize = 20;

pub fn read_picks(text: &str) -> Result<HashMap<usize, FilmId>> {
    let pick = |pick: &str| {
        let (row, film) = pick.split_once(':')?;
        Some((row.trim().parse().ok()?, film.trim().to_owned().into()))
    };
    let picks =
        text.split(',').filter(|pick| !pick.trim().is_empty()).map(pick).collect::<Option<_>>();
    picks.ok_or_else(|| Error::in_field(Code::Invalid, "picks", "must be like 12:ml1411,40:ml2820"))
}

pub fn sort(
    view: &View,
    history: history::History,
    picks: &HashMap<usize, FilmId>,
) -> Result<(HistoryReport, BTreeMap<FilmId, Said>)> {
    let (catalogue, now) = (&view.catalogue, now());
    let invalid = history
        .invalid
        .first
        .into_iter()
        .map(|error| InvalidRow { place: error.place, cause: error.cause });
    let mut report = HistoryReport {
        invalid: invalid.collect(),
        notes: history.notes,
        ..HistoryReport::default()
    };
    if history.invalid.count > report.invalid.len() {
        report.notes.push(format!(
            "{} more rows are invalid.",
            history.invalid.count - report.invalid.len()
        ));
    }
    let candidate = |&film: &usize| {
        let (record, brief) = (catalogue.film(film as u32), view.poster_brief(film as u32));
        Candidate {
            id: record.id.clone(),
            title: record.title.clone(),
            year: record.year,
            director: brief.director.map(str::to_owned),
        }
    };
    let mut said: BTreeMap<FilmId, Said> = BTreeMap::new();
    // Letterboxd lists every rated film as watched too.
    let rated: std::collections::HashSet<_> = history
        .lines
        .iter()
        .filter(|line| matches!(line.entry, Entry::Rated(_)))
        .map(|line| (&line.title, line.year))
        .collect();
    for (row, line) in history.lines.iter().enumerate() {
        if line.entry == Entry::Watched && rated.contains(&(&line.title, line.year)) {
            continue;
        }
        let (list, films) = match (line.find(view.matcher()), picks.get(&row)) {
            (Found::ById(film) | Found::ByTitle(film), _) => (&mut report.matched, vec![film]),
            (Found::Nothing, _) => (&mut report.not_stocked, Vec::new()),
            (Found::Perhaps(films), None) => {
                let films = films.iter().take(MOST_CANDIDATES).map(candidate).collect();
                report.ambiguous.push(shown(row, line, films));
                continue;
            }
            (Found::Perhaps(films), Some(pick)) => {
                let picked =
                    films.into_iter().find(|&film| catalogue.film(film as u32).id == *pick);
                let fault = || {
                    Error::in_field(
                        Code::Invalid,
                        "picks",
                        format!("name a film that row {row} cannot be"),
                    )
                };
                (&mut report.matched, vec![picked.ok_or_else(fault)?])
            }
        };
        list.push(shown(row, line, films.iter().map(candidate).collect()));
        if let Some(&film) = films.first() {
            let (said, at) = (
                said.entry(catalogue.film(film as u32).id.clone()).or_default(),
                line.at.map(i64::from),
            );
            let at = at.unwrap_or(0).min(now);
            match line.entry {
                Entry::Rated(stars) if said.rated.is_none_or(|(_, earlier)| earlier <= at) => {
                    said.rated = Some((stars, at))
                }
                Entry::Rated(_) => {}
                Entry::Wishlisted => said.wished = Some(at),
                Entry::Watched => said.watched = Some(at),
            }
        }
    }
    Ok((report, said))
}

fn shown(row: usize, line: &history::Line, films: Vec<Candidate>) -> HistoryRow {
    HistoryRow {
        row,
        place: line.place.clone(),
        title: line.title.clone(),
        year: line.year,
        entry: line.entry,
        films,
    }
}
