//! Signing in, staying signed in, and signing out.

use std::net::IpAddr;

use reelgraph_api::{Account, Code, Role, SignIn, Tokens};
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
/// One more ends the one that was renewed longest ago.
const MOST_SESSIONS: u32 = 100;

/// Where a sign-in comes from.
pub struct Origin<'a> {
    pub address: IpAddr,
    /// A [device token](Shop::device_token), if the browser has one.
    pub device: Option<&'a str>,
}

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
    pub async fn sign_in(&self, given: SignIn, origin: Origin<'_>) -> Result<(Account, Tokens)> {
        let wrong = || Error::refused(Code::WrongCredentials, "the username or password is wrong");
        let (store, username) = (self.store(), given.username.trim());
        let current_hash = async || {
            Ok::<_, Error>(store.login(username).await?.and_then(|login| login.password_hash))
        };
        let Some(login) = store.login(username).await? else {
            return passwords::verify(&given.password, None).await.and(Err(wrong()));
        };
        let address = unique::digest(format!("{} {}", login.account, origin.address), 16);
        let device = origin.device.and_then(|token| self.0.keys.read(token, Purpose::Device));
        let device =
            device.filter(|claims| claims.account == login.account).map(|claims| claims.session);
        let known_as = device.or(login.addresses.contains(&address).then(|| address.clone()));
        let (guess, hash) = (
            self.0.guesses.take(&login.account, &known_as.unwrap_or_default(), now())?,
            login.password_hash,
        );
        // A one-time password is pasted, and has no spaces of its own.
        let is_padded_one_time = given.password.trim() != given.password
            && super::find(store, username).await?.is_some_and(|found| found.must_choose_password);
        let password = if is_padded_one_time { given.password.trim() } else { &given.password };
        if !passwords::verify(password, hash.clone()).await? {
            return Err(wrong());
        }
        match (
            login.totp.filter(|totp| totp.last_step.is_some()),
            given.code.filter(|code| !code.is_empty()),
        ) {
            (Some(totp), Some(code)) => self.spend_code(username, totp, &code).await?,
            (Some(_), None) => {
                guess.was_right();
                return Err(Error::in_field(
                    Code::CodeNeeded,
                    "code",
                    "is needed from your authenticator app",
                ));
            }
            (None, _) => {}
        }
        guess.was_right();
        let account = super::find(store, username).await?.ok_or_else(wrong)?;

        let session = unique::random(16);
        let record = SessionRecord { generation: 0, renewed_at: now(), unconfirmed: false };
        store
            .add_session(
                &account.id,
                &session,
                record,
                now() - REFRESH_TOKEN_SECONDS,
                MOST_SESSIONS - 1,
            )
            .await?;
        // The password may have changed while it was being checked, and a one-time one is spent now.
        let still_right = match account.must_choose_password {
            true => store.swap_password(username, hash, None).await?,
            false => current_hash().await? == hash,
        };
        if !still_right {
            store.end_session(&account.id, &session).await?;
            return Err(wrong());
        }
        if !login.addresses.contains(&address) {
            store.add_known_address(username, address).await?;
        }
        let tokens = self.0.keys.issue(&account.id, &session, 0)?;
        Ok((account, tokens))
    }

    /// For an admin's browser to keep, so that others' wrong guesses do not hold it up anywhere.
    /// Shoppers are spared a mark that outlasts signing out.
    pub fn device_token(&self, account: &Account) -> Result<Option<String>> {
        let sign = || self.0.keys.sign(Purpose::Device, &account.id, &unique::random(16), 0);
        (account.role == Role::Admin).then(sign).transpose()
    }

    /// Fails if the caller's session has ended, or their rights have changed, since they were identified.
    pub async fn confirm_rights(&self, caller: &SignedIn) -> Result<()> {
        let account = self.store().signed_in(&caller.account.id, &caller.session, 0).await?;
        let account =
            account.ok_or_else(|| Error::refused(Code::SignInNeeded, "this sign-in has ended"))?;
        match caller.require_admin() {
            Ok(()) => SignedIn { account, ..caller.clone() }.require_admin(),
            Err(_) => Ok(()),
        }
    }

    /// The session and account are read afresh, so whatever ends or changes them holds at once.
    pub async fn identify(&self, access_token: &str) -> Result<Option<SignedIn>> {
        let Some(claims) = self.0.keys.read(access_token, Purpose::Access) else { return Ok(None) };
        let account =
            self.store().signed_in(&claims.account, &claims.session, claims.generation).await?;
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

    /// Trades a refresh token for a new pair. One whose successors are in use has been copied, so
    /// using it ends the session for both holders.
    ///
    /// Also gives an access token for the request under way, whose use does not say that the pair arrived.
    pub async fn refresh(&self, refresh_token: &str) -> Result<Option<(Tokens, String)>> {
        let Some(claims) = self.0.keys.read(refresh_token, Purpose::Refresh) else {
            return Ok(None);
        };
        let (account, session) = (&claims.account, &claims.session);
        let Some(record) =
            self.store().renew_session(account, session, claims.generation, now()).await?
        else {
            return Ok(None);
        };
        let may_repeat = record.unconfirmed || now() - record.renewed_at <= GRACE_SECONDS;
        if record.generation == claims.generation + 1 && may_repeat {
            let meanwhile =
                self.0.keys.sign(Purpose::Access, account, session, claims.generation)?;
            return Ok(Some((self.0.keys.issue(account, session, record.generation)?, meanwhile)));
        }
        self.store().end_session(account, session).await?;
        Ok(None)
    }

    pub async fn sign_out(&self, caller: &SignedIn) -> Result<()> {
        Ok(self.store().end_session(&caller.account.id, &caller.session).await?)
    }
}
