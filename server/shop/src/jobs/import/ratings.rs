//! Which of the files' ratings are news, and the account that each rater gets.

use std::collections::{HashMap, HashSet};

use reelgraph_api::AccountId;
use reelgraph_import::{catalogue::Catalogue, export::KEPT_ID, ids};
use reelgraph_store::Store;

use crate::{Result, accounts::is_imported};

#[derive(Default)]
pub struct RatingsPlan {
    /// For each rater, with whether the store has it.
    pub accounts: Vec<(AccountId, bool)>,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
}

/// The id that an exported rater had.
pub fn kept_id(rater: &str) -> Option<AccountId> {
    let id = rater.strip_prefix(KEPT_ID)?;
    let (source, own) = id.split_once('.')?;
    (ids::is_safe(source) && ids::is_safe(own)).then(|| id.to_owned().into())
}

/// A registered account's id has no dot, so the two can never meet.
pub fn rater_id(source: &str, rater: &str) -> AccountId {
    format!("{source}.{}", ids::made_safe(rater)).into()
}

impl RatingsPlan {
    /// Leaves in `files` only the ratings that must be written.
    pub async fn of(
        files: &mut Catalogue,
        source: &str,
        keep_ids: bool,
        store: &Store,
    ) -> Result<Self> {
        let (mut plan, mut known) = (Self::default(), HashSet::new());
        if files.ratings.is_empty() {
            return Ok(plan);
        }
        store.each_account(|account| _ = known.insert(account.id)).await?;
        let (mut kept, mut next, mut shoppers) = (0, 0, 0);
        for (number, rater) in (0..).zip(&files.raters) {
            let own =
                next..next + files.ratings[next..].partition_point(|rating| rating.rater == number);
            next = own.end;
            let account =
                kept_id(rater).filter(|_| keep_ids).unwrap_or_else(|| rater_id(source, rater));
            let as_given = AccountId::from(rater.clone());
            // An export that comes back holds this store's own shoppers, who speak for themselves.
            if !is_imported(&as_given) && known.contains(&as_given) {
                plan.accounts.push((as_given, true));
                (plan.unchanged, shoppers) = (plan.unchanged + own.len(), shoppers + 1);
                continue;
            }
            let mut stored = HashMap::new();
            if known.contains(&account) {
                stored.extend(
                    store
                        .ratings_of(&account)
                        .await?
                        .into_iter()
                        .map(|old| (old.film, (old.stars, old.at))),
                );
            }
            for place in own {
                let new = files.ratings[place];
                let time = i64::from(new.time);
                match stored.get(&files.films[new.film as usize].id) {
                    Some(&(stars, at))
                        if (1..at).contains(&time)
                            || stars == new.stars && [0, at].contains(&time) =>
                    {
                        plan.unchanged += 1;
                        continue;
                    }
                    Some(_) => plan.updated += 1,
                    None => plan.added += 1,
                }
                files.ratings[kept] = new;
                kept += 1;
            }
            plan.accounts.push((account.clone(), known.contains(&account)));
        }
        files.ratings.truncate(kept);
        if shoppers > 0 {
            files.notes.push(format!(
                "{shoppers} of the raters are shoppers here, and their ratings were left alone."
            ));
        }
        Ok(plan)
    }
}
