//! Opening, changing and closing accounts.

mod administration;
mod erasure;
mod guesses;
mod passwords;
mod sessions;
mod tokens;
mod totp;

use reelgraph_api::{
    Account, AccountId, Cents, Code, Credentials, PasswordChange, Role, check_password,
    check_username,
};
use reelgraph_store::Store;

pub use self::{
    guesses::{Guesses, SECONDS_BETWEEN_GUESSES},
    sessions::{Origin, SignedIn},
    tokens::{DEVICE_TOKEN_SECONDS, Keys, REFRESH_TOKEN_SECONDS},
};
use crate::{Error, Result, Shop, now, unique};

const DEMO_CREDIT: Cents = Cents(5000);

impl Shop {
    pub async fn register(&self, credentials: Credentials) -> Result<Account> {
        let credit_cents =
            if self.0.settings.demo && self.is_demo() { DEMO_CREDIT } else { Cents(0) };
        let account = Account { credit_cents, ..new_account(&credentials.username, Role::Shopper) };
        open(self.store(), account, &credentials.password).await
    }

    pub async fn is_available(&self, username: &str) -> Result<bool> {
        check_username(username)?;
        Ok(self.store().login(username).await?.is_none()
            && rater(self.store(), username).await?.is_none())
    }

    /// Gives the store an admin if it has none with a password of their own. Returns the name and
    /// a password that signs in once.
    pub async fn invite_first_admin(&self) -> Result<Option<Credentials>> {
        let (store, password) = (self.store(), unique::readable_secret());
        let admins = store.admins().await?;
        if admins.iter().any(|admin| !admin.must_choose_password) {
            return Ok(None);
        }
        let hash = passwords::hash(&password).await?;
        if let Some(Account { username, .. }) = admins.into_iter().next() {
            let old = store.login(&username).await?.and_then(|login| login.password_hash);
            store.swap_password(&username, old, Some(hash)).await?;
            return Ok(Some(Credentials { username, password }));
        }
        let mut username = "admin".to_owned();
        let invited =
            |name: &str| Account { must_choose_password: true, ..new_account(name, Role::Admin) };
        while !store.add_account(&invited(&username), hash.clone()).await? {
            username = format!("admin-{}", unique::random(4));
        }
        Ok(Some(Credentials { username, password }))
    }

    /// Every other session of the account ends.
    pub async fn change_password(&self, caller: &SignedIn, change: PasswordChange) -> Result<()> {
        let account = &caller.account;
        check_password("new_password", &change.new_password, &account.username)?;
        if !account.must_choose_password {
            self.confirm_password(account, "current_password", &change.current_password).await?;
        }
        let hash = passwords::hash(&change.new_password).await?;
        let account = Account { must_choose_password: false, ..account.clone() };
        Ok(self.store().set_password(&account, hash, Some(&caller.session)).await?)
    }

    pub async fn delete_account(&self, account: Account, password: &str) -> Result<()> {
        self.confirm_password(&account, "password", password).await?;
        self.erase(account).await
    }

    /// By its name, or by `id:` and its id.
    pub(crate) async fn require_account(&self, handle: &str) -> Result<Account> {
        let store = self.store();
        let account = match handle.strip_prefix("id:") {
            Some(id) => store.account(&id.to_owned().into()).await?,
            None => match (find(store, handle).await?, rater(store, handle).await?) {
                (Some(person), Some(rater)) => {
                    let fault = format!(
                        "is both a shopper's and an imported rater's; say {} or {}",
                        person.handle(),
                        rater.handle()
                    );
                    return Err(Error::in_field(Code::Conflict, "username", fault));
                }
                (person, rater) => person.or(rater),
            },
        };
        account.ok_or_else(|| Error::in_field(Code::NotFound, "username", "is that of no account"))
    }

    async fn confirm_password(&self, account: &Account, field: &str, password: &str) -> Result<()> {
        let hash =
            self.store().login(&account.username).await?.and_then(|login| login.password_hash);
        let guess = self.0.guesses.take(&account.id, "signed in", now())?;
        if !passwords::verify(password, hash).await? {
            return Err(Error::in_field(Code::WrongPassword, field, "is wrong"));
        }
        guess.was_right();
        Ok(())
    }
}

/// A registered account's id has no dot.
pub fn is_imported(account: &AccountId) -> bool {
    account.as_str().contains('.')
}

/// Adds an account from the command line. Adding an admin under the name of one who still has no
/// password of their own sets it. Adding the first real admin under any other name removes the
/// account that the server made, whose printed password would otherwise stay good.
pub async fn add_user(store: &Store, credentials: Credentials, role: Role) -> Result<Account> {
    let (Credentials { username, password }, admins) = (credentials, store.admins().await?);
    let invited = |admin: &&Account| admin.must_choose_password && role == Role::Admin;
    if let Some(admin) =
        admins.iter().filter(invited).find(|admin| admin.username.eq_ignore_ascii_case(&username))
    {
        return set_password(store, admin.clone(), &password).await;
    }
    let account = open(store, new_account(&username, role), &password).await?;
    if let [placeholder] = &admins[..]
        && invited(&placeholder)
        && store.deeds_of(&placeholder.id).await?.0.is_empty()
    {
        store.close_account(placeholder, now()).await?;
    }
    Ok(account)
}

/// For someone who is locked out.
pub async fn recover(
    store: &Store,
    Credentials { username, password }: Credentials,
) -> Result<Account> {
    let unknown = || Error::in_field(Code::NotFound, "username", "is that of no account");
    set_password(store, find(store, &username).await?.ok_or_else(unknown)?, &password).await
}

/// Ends all of the account's sessions.
async fn set_password(store: &Store, account: Account, password: &str) -> Result<Account> {
    check_password("password", password, &account.username)?;
    let account = Account { must_choose_password: false, ..account };
    store.set_password(&account, passwords::hash(password).await?, None).await?;
    Ok(account)
}

async fn find(store: &Store, username: &str) -> Result<Option<Account>> {
    match store.login(username).await? {
        Some(login) => Ok(store.account(&login.account).await?),
        None => Ok(None),
    }
}

/// An imported rater's name is their id.
async fn rater(store: &Store, name: &str) -> Result<Option<Account>> {
    let id = AccountId::from(name.to_owned());
    Ok(if is_imported(&id) { store.account(&id).await? } else { None })
}

fn new_account(username: &str, role: Role) -> Account {
    Account {
        id: unique::random(16).into(),
        username: username.to_owned(),
        role,
        credit_cents: Cents(0),
        created_at: now(),
        must_choose_password: false,
    }
}

async fn open(store: &Store, account: Account, password: &str) -> Result<Account> {
    check_username(&account.username)?;
    check_password("password", password, &account.username)?;
    let is_free = rater(store, &account.username).await?.is_none();
    match is_free && store.add_account(&account, passwords::hash(password).await?).await? {
        true => Ok(account),
        false => Err(Error::in_field(Code::UsernameTaken, "username", "is taken")),
    }
}

fn unless_last_admin(done: bool) -> Result<()> {
    done.then_some(())
        .ok_or_else(|| Error::refused(Code::LastAdmin, "the store's last admin must stay"))
}
