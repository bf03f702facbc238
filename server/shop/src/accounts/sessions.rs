//! Signing in, staying signed in, and signing out.

use reelgraph_api::{Account, Code, Credentials, Role, Tokens};
use reelgraph_store::SessionRecord;

use super::{
    passwords,
    tokens::{Purpose, REFRESH_TOKEN_SECONDS},
};
use crate::{Error, Result, Shop, now, unique};

/// For this long after a refresh the token that it replaced still works, because another tab may
/// have sent it at the same moment.
const GRACE_SECONDS: i64 = 10;
/// Rendering a page makes several calls with one token, which must not run out between them.
const REQUEST_SECONDS: i64 = 5;

/// A caller whose token was good when their request arrived.
#[derive(Clone, Debug)]
pub struct SignedIn {
    pub account: Account,
    pub(super) session: String,
}

impl SignedIn {
    pub fn require_admin(&self) -> Result<()> {
        match (self.account.role, self.account.must_choose_password) {
            (Role::Admin, false) => Ok(()),
            (Role::Admin, true) => {
                Err(Error::refused(Code::PasswordChangeNeeded, "choose a password first"))
            }
            (Role::Shopper, _) => Err(Error::refused(Code::AdminOnly, "only an admin may do this")),
        }
    }
}

impl Shop {
    pub async fn sign_in(&self, credentials: Credentials) -> Result<(Account, Tokens)> {
        let wrong = || Error::refused(Code::WrongCredentials, "the username or password is wrong");
        let (store, username) = (self.store(), credentials.username.trim());
        let current_hash = async || {
            Ok::<_, Error>(store.login(username).await?.and_then(|login| login.password_hash))
        };
        let hash = current_hash().await?;
        if !passwords::verify(&credentials.password, hash.clone()).await? {
            return Err(wrong());
        }
        let account = super::find(store, username).await?.ok_or_else(wrong)?;

        let session = unique::random(16);
        let record = SessionRecord { generation: 0, renewed_at: now() };
        store.add_session(&account.id, &session, record, now() - REFRESH_TOKEN_SECONDS).await?;
        // The password may have changed while it was being checked, and a one-time one is spent now.
        let still_right = match account.must_choose_password {
            true => store.swap_password(username, hash, None).await?,
            false => current_hash().await? == hash,
        };
        if !still_right {
            store.end_session(&account.id, &session).await?;
            return Err(wrong());
        }
        let tokens = self.0.keys.issue(&account.id, &session, 0)?;
        Ok((account, tokens))
    }

    /// The session and account are read afresh, so whatever ends or changes them holds at once.
    pub async fn identify(&self, access_token: &str) -> Result<Option<SignedIn>> {
        let Some(claims) = self.0.keys.read(access_token, Purpose::Access) else { return Ok(None) };
        let account = self.store().signed_in(&claims.account, &claims.session).await?;
        Ok(account.map(|account| SignedIn { account, session: claims.session }))
    }

    /// Whether the token is ours and will outlast a request. Its session is not looked up.
    pub fn has_time_left(&self, access_token: &str) -> bool {
        let margin = REQUEST_SECONDS.min(self.0.settings.access_token_seconds / 2);
        self.0
            .keys
            .read(access_token, Purpose::Access)
            .is_some_and(|claims| claims.exp > now() + margin)
    }

    /// Trades a refresh token for a new pair. One that was replaced earlier has been copied, so
    /// using it ends the session for both holders.
    pub async fn refresh(&self, refresh_token: &str) -> Result<Option<Tokens>> {
        let Some(claims) = self.0.keys.read(refresh_token, Purpose::Refresh) else {
            return Ok(None);
        };
        let (account, session) = (&claims.account, &claims.session);
        let Some(record) =
            self.store().renew_session(account, session, claims.generation, now()).await?
        else {
            return Ok(None);
        };
        if record.generation == claims.generation + 1 && now() - record.renewed_at <= GRACE_SECONDS
        {
            return self.0.keys.issue(account, session, record.generation).map(Some);
        }
        self.store().end_session(account, session).await?;
        Ok(None)
    }

    pub async fn sign_out(&self, caller: &SignedIn) -> Result<()> {
        Ok(self.store().end_session(&caller.account.id, &caller.session).await?)
    }
}
