//! The audit log, and undo.

use reelgraph_api::{AuditEntry, Code, Edited, Page, PageQuery};
use reelgraph_store::{Change, Edit, Effect};

use super::Proposal;
use crate::{Error, Result, Shop, paging::page_of_log};

impl Shop {
    /// The newest first.
    pub async fn changes(&self, page: &PageQuery) -> Result<Page<AuditEntry>> {
        let numbers: Vec<u64> = (1..=self.view().last_change).rev().collect();
        let Page { items, next, previous, before, total } = page_of_log(numbers, page)?;
        let entry = |(&number, change): (&u64, Change)| AuditEntry {
            number,
            can_undo: change.effect == Effect::Edit && change.undone_by.is_none(),
            undone_by: change.undone_by,
            at: change.at,
            by: change.by,
            summary: change.summary,
            edits: change.shown,
        };
        let entries = items.iter().zip(self.store().changes(&items).await?).map(entry);
        Ok(Page { items: entries.collect(), next, previous, before, total })
    }

    /// Undoing is a change like any other, so it can be undone too. It is refused if what it would
    /// put back has changed since.
    pub async fn undo(&self, by: &str, number: u64) -> Result<Edited> {
        let change = (self.store().changes(&[number]).await?.pop())
            .ok_or_else(|| Error::refused(Code::NotFound, "the log has no such entry"))?;
        if let Some(later) = change.undone_by {
            return Err(Error::refused(
                Code::Conflict,
                &format!("change {later} has undone this already"),
            ));
        }
        let edits = (self.store().edits(number).await?)
            .ok_or_else(|| Error::refused(Code::Conflict, "an import cannot be undone"))?;
        let summary = format!("Undid change {number}: {:.200}", change.summary);
        let proposal = Proposal {
            summary,
            edits: edits.into_iter().map(Edit::reversed).collect(),
            undoes: Some(number),
            flips: self
                .store()
                .flips_of(number)
                .await?
                .into_iter()
                .map(|(key, held)| (key, !held))
                .collect(),
        };
        let change = self.change(by, |_| Ok(proposal)).await.map_err(|error| match error {
            Error::Refused(problem) if problem.code == Code::Conflict => Error::refused(
                Code::Conflict,
                &format!("this cannot be undone now, as {}", problem.detail),
            ),
            other => other,
        })?;
        Ok(Edited { change, vertex: None })
    }
}
