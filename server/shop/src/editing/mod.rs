//! Changes to the catalogue. Forms, queries and undo all come down to edits, which are checked,
//! logged and made here.

mod audit;
mod checks;
mod draft;
mod films;
mod graph;
mod wording;

use reelgraph_api::{Code, Edits};
use reelgraph_store::{Change, Commit, Edit, Effect};

pub use self::draft::Draft;
use crate::{Error, Result, Shop, blocking, catalogue::Catalogue, now, uninterrupted};

const MOST_EDITS: usize = 50_000;

pub struct Proposal {
    pub summary: String,
    pub edits: Vec<Edit>,
    pub undoes: Option<u64>,
}

/// The catalogue that the edits would leave, and the edits in words.
pub fn rehearse(before: &Catalogue, edits: &[Edit]) -> Result<(Catalogue, Edits)> {
    if edits.len() > MOST_EDITS {
        return Err(Error::refused(Code::TooLarge, "one change may touch at most 50,000 records"));
    }
    checks::each_edit(before, edits)?;
    let after = before.edited(edits);
    checks::outcome(before, &after, edits)?;
    let shown = wording::describe(before, &after, edits);
    Ok((after, shown))
}

impl Shop {
    /// Makes what `propose` asks, which sees the catalogue as no other edit can change it.
    /// Returns the log's last entry, and the view is up to date by then.
    pub(crate) async fn change(
        &self,
        by: &str,
        propose: impl FnOnce(&Catalogue) -> Result<Proposal> + Send + 'static,
    ) -> Result<u64> {
        let (shop, by) = (self.clone(), by.to_owned());
        uninterrupted(async move {
            let _turn = shop.0.catalogue_turn.lock().await;
            shop.follow_changes().await?;
            let before = shop.view();
            let last = before.last_change;
            let rehearsed = blocking(move || {
                let mut proposal = propose(&before.catalogue)?;
                proposal.edits.retain(|edit| !edit.changes_nothing());
                if proposal.edits.is_empty() {
                    return Ok::<_, Error>(None);
                }
                let (after, shown) = rehearse(&before.catalogue, &proposal.edits)?;
                Ok(Some((before.with_catalogue(after, &proposal.edits), proposal, shown)))
            });
            let Some((view, Proposal { summary, edits, undoes }, shown)) = rehearsed.await?? else {
                return Ok(last);
            };
            shop.check_pictures(&edits).await?;
            let change =
                Change { at: now(), by, summary, effect: Effect::Edit, shown, undone_by: None };
            let refusal = match shop.store().commit(last, change, &edits, undoes).await? {
                Commit::Made => {
                    shop.show(view).await;
                    return Ok(last + 1);
                }
                Commit::Overtaken => "the catalogue has just changed; try again",
                Commit::Importing => "an import is running; try again when it has finished",
            };
            Err(Error::refused(Code::Conflict, refusal))
        })
        .await
    }

    async fn check_pictures(&self, edits: &[Edit]) -> Result<()> {
        for digest in new_pictures(edits) {
            if self.store().image(&digest).await?.is_none() {
                return Err(Error::refused(
                    Code::Invalid,
                    "poster and still can only be set by an upload",
                ));
            }
        }
        Ok(())
    }
}

fn new_pictures(edits: &[Edit]) -> Vec<String> {
    let mut digests = Vec::new();
    for edit in edits {
        let Edit::Film { before, after: Some(after), .. } = edit else { continue };
        let had =
            |digest| before.iter().any(|before| [&before.poster, &before.still].contains(&digest));
        digests.extend(
            [&after.poster, &after.still]
                .into_iter()
                .filter(|&digest| !had(digest))
                .flatten()
                .cloned(),
        );
    }
    digests
}
