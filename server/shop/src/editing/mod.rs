//! Changes to the catalogue. Forms, queries and undo all come down to edits, which are checked,
//! logged and made here.

mod audit;
mod checks;
mod draft;
mod films;
mod graph;
mod overrides;
mod wording;

use reelgraph_api::{Code, Edits};
use reelgraph_store::{Change, Commit, Edit, Effect, Override};

pub use self::draft::Draft;
use crate::{Error, Result, Shop, blocking, catalogue::Catalogue, now, uninterrupted};

const MOST_EDITS: usize = 50_000;

pub struct Proposal {
    pub summary: String,
    pub edits: Vec<Edit>,
    pub undoes: Option<u64>,
    /// Overrides, each with whether it is to hold.
    pub flips: Vec<(Override, bool)>,
}

impl Proposal {
    pub fn new(summary: String, mut edits: Vec<Edit>) -> Self {
        edits.retain(|edit| !edit.changes_nothing());
        Self { summary, flips: Override::implied_by(&edits), edits, undoes: None }
    }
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
    /// Returns its entry in the log, or `None` if it changes nothing. The view is up to date by then.
    pub(crate) async fn change(
        &self,
        by: &str,
        propose: impl FnOnce(&Catalogue) -> Result<Proposal> + Send + 'static,
    ) -> Result<Option<u64>> {
        let (shop, by) = (self.clone(), by.to_owned());
        uninterrupted(async move {
            let _turn = shop.0.catalogue_turn.lock().await;
            shop.follow_changes().await?;
            let before = shop.view();
            let last = before.last_change;
            let rehearsed = blocking(move || {
                let proposal = propose(&before.catalogue)?;
                if proposal.edits.is_empty() && proposal.flips.is_empty() {
                    return Ok::<_, Error>(None);
                }
                let (after, shown) = rehearse(&before.catalogue, &proposal.edits)?;
                Ok(Some((before.with_catalogue(after, &proposal.edits), proposal, shown)))
            });
            let Some((view, Proposal { summary, edits, undoes, flips }, shown)) =
                rehearsed.await??
            else {
                return Ok(None);
            };
            shop.check_pictures(&edits).await?;
            let change =
                Change { at: now(), by, summary, effect: Effect::Edit, shown, undone_by: None };
            let flips = shop.store().due_flips(flips).await?;
            // A purchase that is under way must not slip past the check for owners.
            let no_purchases = match edits.iter().any(|edit| edit.deleted_film().is_some()) {
                true => Some(shop.0.ratings_gate.write().await),
                false => None,
            };
            let committed = shop.store().commit(last, change, &edits, &flips, undoes).await?;
            drop(no_purchases);
            let refusal = match committed {
                Commit::Made => {
                    shop.show(view).await;
                    return Ok(Some(last + 1));
                }
                Commit::Owned => {
                    let detail =
                        "a shopper owns this film, so it cannot be deleted; withdraw it instead";
                    return Err(Error::refused(Code::FilmOwned, detail));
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
                    "that picture is not in the store, or no longer; upload it",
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
