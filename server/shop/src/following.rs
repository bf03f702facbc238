//! Keeps what this process holds in memory up with the database: after its own writes, and on a
//! shared store after everyone's.

use std::sync::Arc;

use reelgraph_api::AccountId;
use reelgraph_store::{KEPT_MILLISECONDS, Recount, Store};

use crate::{Result, Shop, aside, blocking, uninterrupted, view::View};

/// Each entry is applied to a new copy of the catalogue, so past this many it is quicker to reload.
const MOST_ENTRIES_APPLIED: u64 = 10;

impl Shop {
    /// What a web node does every moment.
    pub async fn follow_others(&self) -> Result<()> {
        let mut pulsed_at = self.0.pulsed_at.lock().await;
        let pulse = self.store().pulse(Some(*pulsed_at)).await?;
        if pulse.at - *pulsed_at > KEPT_MILLISECONDS / 2 {
            let _turn = self.0.catalogue_turn.lock().await;
            self.reload().await?;
        } else {
            let _gate = self.0.ratings_gate.read().await;
            self.view().count_logged(&pulse.recounts);
        }
        *pulsed_at = pulse.at;
        drop(pulsed_at);
        match (pulse.last_change, pulse.lineups.current)
            == (self.view().last_change, self.serving().lineup)
        {
            true => Ok(()),
            false => self.catch_up().await,
        }
    }

    pub(crate) async fn catch_up(&self) -> Result<()> {
        let shop = self.clone();
        uninterrupted(async move {
            let turn = shop.0.catalogue_turn.lock().await;
            shop.follow_changes().await?;
            drop(turn);
            shop.follow_lineup().await
        })
        .await
    }

    /// Brings the view up to the end of the change log. The caller holds the catalogue's turn.
    pub(crate) async fn follow_changes(&self) -> Result<()> {
        let last = self.store().last_change().await?;
        while self.view().last_change < last {
            let before = self.view();
            match self.store().edits(before.last_change + 1).await? {
                Some(edits) if last - before.last_change <= MOST_ENTRIES_APPLIED => {
                    self.show(
                        blocking(move || {
                            before.with_catalogue(before.catalogue.edited(&edits), &edits)
                        })
                        .await?,
                    )
                    .await
                }
                _ => self.reload().await?,
            }
        }
        Ok(())
    }

    /// Puts a view in the last one's place, with its totals.
    pub(crate) async fn show(&self, view: View) {
        let _no_ratings_meanwhile = self.0.ratings_gate.write().await;
        view.take_totals(&self.view());
        *self.0.view.write() = Arc::new(view);
    }

    async fn reload(&self) -> Result<()> {
        let shop = self.clone();
        aside(async move {
            let (view, _no_ratings_meanwhile) =
                View::load(shop.store(), &shop.0.ratings_gate).await?;
            *shop.0.view.write() = view;
            Ok(())
        })
        .await
    }

    /// Runs a write to a shopper's own records. It goes on if the caller hangs up, so that nothing
    /// in memory misses it.
    pub(crate) async fn change_deeds<T: Send + 'static, Write>(
        &self,
        shopper: AccountId,
        write: impl FnOnce(Store) -> Write,
    ) -> Result<T>
    where
        Write: Future<Output = reelgraph_store::Result<T>> + Send + 'static,
    {
        let (shop, write) = (self.clone(), write(self.store().clone()));
        uninterrupted(async move {
            let _gate = shop.0.ratings_gate.read().await;
            let written = write.await;
            shop.0.histories.forget(&shopper);
            Ok(written?)
        })
        .await
    }

    /// The same for a write that may change films' totals. Returns false if it gave up.
    pub(crate) async fn change_totals<Write>(
        &self,
        shopper: AccountId,
        write: impl FnOnce(Store) -> Write,
    ) -> Result<bool>
    where
        Write: Future<Output = reelgraph_store::Result<Option<Recount>>> + Send + 'static,
    {
        let (shop, write) = (self.clone(), write(self.store().clone()));
        self.change_deeds(shopper, |_| async move {
            Ok(write.await?.inspect(|recount| shop.view().count(recount)).is_some())
        })
        .await
    }
}
