//! Deleting an account. Its orders and ledger stay, without its name.

use reelgraph_api::{Account, AccountId, Timestamp};

use super::unless_last_admin;
use crate::{Result, Shop, now, uninterrupted};

/// Longer than any write that had found the account may take to commit, on any node.
const SETTLING_SECONDS: Timestamp = 60;

impl Shop {
    pub(super) async fn erase(&self, account: Account) -> Result<()> {
        let shop = self.clone();
        uninterrupted(async move {
            unless_last_admin(shop.store().close_account(&account, now()).await?)?;
            // Waits for this node's writes that are under way.
            drop(shop.0.ratings_gate.write().await);
            shop.sweep(account.id, false).await
        })
        .await
    }

    /// Clears what other nodes, a job or a crash have left of deleted accounts.
    pub(crate) async fn sweep_closed_accounts(&self) -> Result<()> {
        for (account, closed_at) in self.store().closed_accounts().await? {
            let is_last =
                now() - closed_at > SETTLING_SECONDS && self.store().job().await?.0.is_none();
            self.sweep(account, is_last).await?;
        }
        Ok(())
    }

    async fn sweep(&self, account: AccountId, is_last: bool) -> Result<()> {
        let swept = self.change_totals(account.clone(), |store| async move {
            store.sweep_account(&account, is_last).await
        });
        swept.await.map(drop)
    }
}
