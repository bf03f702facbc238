//! A shopper's history from Letterboxd or IMDb: matching it to the catalogue, importing and undoing it.

use std::collections::{BTreeMap, HashMap};

use bytes::Bytes;
use reelgraph_api::{
    AccountId, Candidate, Code, Entry, FilmId, HistoryQuery, HistoryReport, HistoryRow, InvalidRow,
    Mark, Page, PageQuery, PastImport, Stars, Timestamp,
};
use reelgraph_import::{history, matching::Found};
use reelgraph_store::{Deed, DeedKind, Step};
use tokio::sync::Semaphore;

use crate::{Error, Result, Shop, blocking, now, paging, unique, view::View};

const IMPORTS_KEPT: u32 = 20;
const MOST_CANDIDATES: usize = 20;
/// A file at the limits takes a few hundred megabytes to read.
static READERS: Semaphore = Semaphore::const_new(2);

/// All that a history says of one film.
#[derive(Default)]
struct Said {
    rated: Option<(Timestamp, Stars)>,
    wished: Option<Timestamp>,
    watched: Option<Timestamp>,
}

impl Shop {
    pub async fn import_history(
        &self,
        shopper: AccountId,
        how: HistoryQuery,
        file: Bytes,
    ) -> Result<HistoryReport> {
        let picks = read_picks(how.picks.as_deref().unwrap_or_default())?;
        let name = how
            .name
            .map(|name| format!("{:.200}", name.rsplit(['/', '\\']).next().unwrap_or_default()));
        let (view, turn, known_as) =
            (self.view(), READERS.acquire().await.map_err(Error::fault)?, name.clone());
        let sorted = blocking(move || {
            let _turn = turn;
            let history = history::read(known_as.as_deref(), file);
            sort(
                &view,
                history.map_err(|error| Error::refused(Code::Invalid, &error.to_string()))?,
                &picks,
            )
        });
        let (mut report, said) = sorted.await??;
        let steps = steps(said, self.store().deeds_of(&shopper).await?.0);
        let count = |is: fn(&Step) -> bool| steps.iter().filter(|step| is(step)).count();
        report.import = PastImport {
            id: String::new(),
            name: name.unwrap_or_default(),
            at: now(),
            rated: count(|step| matches!(step, Step::Rate { .. })),
            wishlisted: count(|step| matches!(step, Step::Wish { .. })),
            hidden: count(|step| matches!(step, Step::Dismiss { .. })),
        };
        if !how.preview && !steps.is_empty() {
            report.import.id = unique::random(12);
            let (summary, account) = (report.import.clone(), shopper.clone());
            let write = |store: reelgraph_store::Store| async move {
                store.import_history(&account, summary, &steps, IMPORTS_KEPT).await
            };
            self.change_totals(shopper, write)
                .await?
                .then_some(())
                .ok_or_else(Error::account_deleted)?;
        }
        Ok(report)
    }

    /// The latest first.
    pub async fn past_imports(
        &self,
        shopper: &AccountId,
        page: &PageQuery,
    ) -> Result<Page<PastImport>> {
        paging::page(&self.store().past_imports(shopper).await?, page)
    }

    /// Whatever the shopper has changed since the import stays as it is.
    pub async fn undo_import(&self, shopper: AccountId, id: String) -> Result<()> {
        let account = shopper.clone();
        let undone =
            self.change_totals(
                shopper,
                |store| async move { store.undo_history(&account, &id).await },
            );
        undone
            .await?
            .then_some(())
            .ok_or_else(|| Error::in_field(Code::NotFound, "id", "is that of no import"))
    }
}

fn read_picks(text: &str) -> Result<HashMap<usize, FilmId>> {
    let pick = |pick: &str| {
        let (row, film) = pick.split_once(':')?;
        Some((row.trim().parse().ok()?, film.trim().to_owned().into()))
    };
    let picks =
        text.split(',').filter(|pick| !pick.trim().is_empty()).map(pick).collect::<Option<_>>();
    picks.ok_or_else(|| Error::in_field(Code::Invalid, "picks", "must be like 12:ml1411,40:ml2820"))
}

fn sort(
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
                Entry::Rated(stars) if said.rated.is_none_or(|(earlier, _)| earlier <= at) => {
                    said.rated = Some((at, stars))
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

/// A rating given here later than the file's stands.
fn steps(said: BTreeMap<FilmId, Said>, deeds: Vec<Deed>) -> Vec<Step> {
    let mut done: HashMap<FilmId, Vec<Deed>> = HashMap::new();
    deeds.into_iter().for_each(|deed| done.entry(deed.film.clone()).or_default().push(deed));
    let mut steps = Vec::new();
    for (film, said) in said {
        let done = done.remove(&film).unwrap_or_default();
        let has = |kind| done.iter().any(|deed| deed.kind == kind);
        let before = done.iter().find_map(|deed| match deed.kind {
            DeedKind::Rated(stars) => Some((stars, deed.at)),
            _ => None,
        });
        if let Some((at, stars)) = said.rated
            && before.is_none_or(|(old, old_at)| old != stars && old_at <= at)
        {
            steps.push(Step::Rate { film: film.clone(), before, after: (stars, at) });
        }
        match (said.wished, said.watched) {
            (Some(at), _) if !has(DeedKind::Marked(Mark::Wish)) && !has(DeedKind::Bought) => {
                steps.push(Step::Wish { film, at })
            }
            (None, Some(at)) if said.rated.is_none() && done.is_empty() => {
                steps.push(Step::Dismiss { film, at })
            }
            _ => {}
        }
    }
    steps
}
