//! What an admin does with other people's accounts.

use std::cmp::Reverse;

use reelgraph_api::{
    Account, Code, Credentials, Invitation, ListedAccount, Lookup, Page, PageQuery, Role,
};

use super::{is_imported, new_account, open, passwords, unless_last_admin};
use crate::{Error, Result, Shop, paging, unique};

impl Shop {
    /// Those who can sign in first, and of them the newest.
    pub async fn accounts(&self, lookup: &Lookup, page: &PageQuery) -> Result<Page<ListedAccount>> {
        let (wanted, mut found) = (lookup.q.trim().to_lowercase(), Vec::new());
        let consider = |account: Account| {
            let imported = is_imported(&account.id);
            let kind = if imported {
                "imported"
            } else if account.role == Role::Admin {
                "admin"
            } else {
                "shopper"
            };
            if account.username.to_lowercase().contains(&wanted)
                && lookup.kind.as_deref().is_none_or(|asked| asked == kind)
            {
                found.push(ListedAccount { account, imported });
            }
        };
        self.store().each_account(consider).await?;
        let key = |ListedAccount { account, imported }: &ListedAccount| {
            (*imported, Reverse(account.created_at), account.username.len(), account.id.to_string())
        };
        paging::page_by_key(found, page, key, Clone::clone)
    }

    /// Adds an account, with a password that signs in once.
    pub async fn invite(&self, Invitation { username, role }: Invitation) -> Result<Credentials> {
        let password = unique::readable_secret();
        open(
            self.store(),
            Account { must_choose_password: true, ..new_account(&username, role) },
            &password,
        )
        .await?;
        Ok(Credentials { username, password })
    }

    /// Signs the account out everywhere, and gives it a password that signs in once.
    pub async fn reset_password(&self, admin: &Account, username: &str) -> Result<Credentials> {
        let account = self.require_person(username).await?;
        if account.id == admin.id {
            return Err(Error::refused(
                Code::Conflict,
                "change your own password on your account's page",
            ));
        }
        let (account, password) =
            (Account { must_choose_password: true, ..account }, unique::readable_secret());
        self.store().set_password(&account, passwords::hash(&password).await?, None).await?;
        Ok(Credentials { username: account.username, password })
    }

    pub async fn remove_account(&self, username: &str) -> Result<()> {
        self.erase(self.require_account(username).await?).await
    }

    pub async fn set_role(&self, username: &str, role: Role) -> Result<Account> {
        let account = self.require_person(username).await?;
        unless_last_admin(self.store().set_role(&account.id, role).await?)?;
        Ok(Account { role, ..account })
    }

    async fn require_person(&self, username: &str) -> Result<Account> {
        let account = self.require_account(username).await?;
        match is_imported(&account.id) {
            true => {
                Err(Error::refused(Code::Conflict, "this is an imported rater, who cannot sign in"))
            }
            false => Ok(account),
        }
    }
}
