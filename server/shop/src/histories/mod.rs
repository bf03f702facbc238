//! A shopper's history from Letterboxd or IMDb: matching it to the catalogue, importing and undoing it.

mod matching;
mod replay;

use std::cmp::Reverse;

use bytes::Bytes;
use reelgraph_api::{AccountId, Code, HistoryQuery, HistoryReport, Page, PageQuery, PastImport};
use reelgraph_import::history;
use reelgraph_store::{ImportRecord, Step};
use tokio::sync::Semaphore;

use self::{
    matching::{read_picks, sort},
    replay::Records,
};
use crate::{Error, Result, Shop, blocking, file_name, now, paging, unique};

const IMPORTS_KEPT: usize = 20;
/// Each one after the first follows a write of the same shopper's that came in between.
const TRIES: usize = 10;
/// A file at the limits takes a few hundred megabytes to read.
static READERS: Semaphore = Semaphore::const_new(2);

impl Shop {
    pub async fn import_history(
        &self,
        shopper: AccountId,
        how: HistoryQuery,
        file: Bytes,
    ) -> Result<HistoryReport> {
        let picks = read_picks(how.picks.as_deref().unwrap_or_default())?;
        let name = how.name.as_deref().map(file_name);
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
        let name = name.unwrap_or_default();
        let add = |records: &Records, imports: &mut Vec<ImportRecord>| {
            let entries = records.entries(&said);
            let steps = replay::steps(&entries);
            report.import = PastImport { name: name.clone(), at: now(), ..replay::summary(&steps) };
            (report.ratings_replaced, report.ratings_outdated) = replay::clashes(&entries);
            // One that changes nothing now may still matter once an earlier one is undone.
            let is_known = |import: &ImportRecord| {
                import
                    .entries
                    .iter()
                    .filter(|entry| said.get(&entry.film) == Some(&entry.said))
                    .count()
                    == said.len()
            };
            if how.preview
                || steps.is_empty() && (imports.is_empty() || imports.iter().any(is_known))
            {
                return Ok(None);
            }
            report.import.id = unique::random(12);
            imports.push(ImportRecord { summary: report.import.clone(), entries });
            imports.drain(..imports.len().saturating_sub(IMPORTS_KEPT));
            Ok(Some(steps))
        };
        self.change_imports(shopper, add).await?;
        Ok(report)
    }

    /// The latest first.
    pub async fn past_imports(
        &self,
        shopper: &AccountId,
        page: &PageQuery,
    ) -> Result<Page<PastImport>> {
        let imports: Vec<_> =
            self.store().past_imports(shopper).await?.into_iter().enumerate().collect();
        paging::page_by_key(
            imports,
            page,
            |(index, import)| (Reverse(import.at), *index),
            |(_, import)| import.clone(),
        )
    }

    /// Leaves the shopper what their other imports and their own changes give.
    pub async fn undo_import(&self, shopper: AccountId, id: String) -> Result<()> {
        let remove = |records: &Records, imports: &mut Vec<ImportRecord>| {
            let index = (imports.iter().position(|import| import.summary.id == id))
                .ok_or_else(|| Error::in_field(Code::NotFound, "id", "is that of no import"))?;
            let undone = imports.remove(index);
            Ok(Some(records.without(&undone.entries, &mut imports[index..])))
        };
        self.change_imports(shopper, remove).await
    }

    /// `change` edits the list, and gives the steps that go with that, or `None` to write nothing.
    async fn change_imports(
        &self,
        shopper: AccountId,
        mut change: impl FnMut(&Records, &mut Vec<ImportRecord>) -> Result<Option<Vec<Step>>>,
    ) -> Result<()> {
        for _ in 0..TRIES {
            let old = self.store().import_records(&shopper).await?;
            let (records, mut new) =
                (Records::of(self.store().deeds_of(&shopper).await?.0), old.clone());
            let Some(steps) = change(&records, &mut new)? else { return Ok(()) };
            let account = shopper.clone();
            let written = self.change_totals(shopper.clone(), |store| async move {
                store.replace_imports(&account, &old, &new, &steps).await
            });
            if written.await? {
                return Ok(());
            }
        }
        Err(Error::refused(Code::Conflict, "your films keep changing meanwhile; try again"))
    }
}
