//! What a server does from time to time.

use std::collections::{BTreeMap, HashSet};

use reelgraph_api::Timestamp;

use crate::{
    Result, Shop, idempotency::KEPT_SECONDS, jobs::tmdb_findings, now, training::Scheduler,
};

const DAY: Timestamp = 86_400;
/// For this long, replacing or removing a picture can be undone.
const PICTURE_DAYS: Timestamp = 30;

impl Shop {
    pub async fn tick(&self) -> Result<()> {
        self.0.console.rest_if_idle();
        self.save_tallies().await?;
        self.sweep_closed_accounts().await?;
        self.follow_lineup().await?;
        self.tidy().await?;
        if self.store().is_shared() {
            return Ok(self.store().forget_old_recounts().await?);
        }
        let job = Scheduler::job(&self.serving());
        if self.0.scheduler.is_due(self.store()).await?
            && self.start_job(Scheduler::NAME, job, ()).await.is_ok()
        {
            self.0.scheduler.note_started();
        }
        Ok(())
    }

    /// Once a day, and not during an import, which writes pictures before their films.
    async fn tidy(&self) -> Result<()> {
        let (store, is_due) = (self.store(), now() - *self.0.tidied_at.lock() >= DAY);
        if !is_due || store.job().await?.0.is_some() {
            return Ok(());
        }
        store.forget_replies(now() - KEPT_SECONDS).await?;
        let (stored, earlier, answers) = (
            store.image_digests().await?,
            store.unused_images().await?,
            tmdb_findings(store).await?,
        );
        let _no_edits_meanwhile = self.0.catalogue_turn.lock().await;
        self.follow_changes().await?;
        let view = self.view();
        let found = answers
            .values()
            .flat_map(|answer| answer.findings())
            .map(|found| [&found.poster, &found.still]);
        let used = view.catalogue.films.iter().map(|film| [&film.poster, &film.still]).chain(found);
        let (expired, unused) = age(stored, &used.flatten().flatten().collect(), &earlier, now());
        store.delete_images(&expired, unused).await?;
        *self.0.tidied_at.lock() = now();
        Ok(())
    }
}

/// The pictures to delete, and since when each other one has been unused.
fn age(
    stored: Vec<String>,
    used: &HashSet<&String>,
    earlier: &BTreeMap<String, Timestamp>,
    now: Timestamp,
) -> (Vec<String>, BTreeMap<String, Timestamp>) {
    let since = |digest: String| (earlier.get(&digest).copied().unwrap_or(now), digest);
    let unused = stored.into_iter().filter(|digest| !used.contains(digest)).map(since);
    let (expired, kept): (Vec<_>, Vec<_>) =
        unused.partition(|(since, _)| now - since >= PICTURE_DAYS * DAY);
    (
        expired.into_iter().map(|(_, digest)| digest).collect(),
        kept.into_iter().map(|(since, digest)| (digest, since)).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_goes_only_after_a_month_of_unbroken_disuse() {
        let [old, back, kept] = ["old", "back", "kept"].map(str::to_owned);
        let on_day = |day, used: &[&String], earlier: &_| {
            age(
                vec![old.clone(), back.clone(), kept.clone()],
                &used.iter().copied().collect(),
                earlier,
                day * DAY,
            )
        };
        let (_, unused) = on_day(0, &[&kept], &BTreeMap::new());
        let (expired, unused) = on_day(29, &[&kept, &back], &unused);
        assert!(expired.is_empty());
        assert_eq!(
            on_day(30, &[&kept], &unused),
            (vec![old.clone()], [(back.clone(), 30 * DAY)].into())
        );
    }
}
