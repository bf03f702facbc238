//! Accounts, and the logins by which people reach them. An imported rater has no login.

use reelgraph_api::{Account, AccountId, Role, Timestamp};
use serde::{Deserialize, Serialize};
use surrealdb_types::{RecordId, Value, object, vars};

use crate::{
    Result, Store,
    records::{decode, decode_rows, encode, id},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub account: AccountId,
    /// `None` once a one-time password has been used.
    pub password_hash: Option<String>,
    /// Digests of the addresses that have lately signed in.
    #[serde(default)]
    pub addresses: Vec<String>,
    pub totp: Option<Totp>,
}

/// The secret behind an account's one-time codes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Totp {
    /// In base 32.
    pub secret: String,
    /// The time step of the last code that was taken. With none, setting up has not finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_step: Option<i64>,
}

/// A login's key is its name in lower case, so the database itself keeps names unique.
pub(crate) fn login_id(username: &str) -> RecordId {
    id("_login", username.to_ascii_lowercase())
}

/// Takes `$account` off the list of admins, or returns from the block if it is the last. The list
/// is one record so that two admins who leave at once conflict.
pub(crate) const STEP_DOWN: &str = "
    LET $admins = _setting:admins.value ?? [];
    IF $admins = [$account] { RETURN NONE };
    IF $account IN $admins { UPDATE _setting:admins SET value -= $account };";

const STEP_UP: &str = "UPSERT _setting:admins SET value = array::union(value ?? [], [$account]);";

impl Store {
    pub async fn account(&self, account: &AccountId) -> Result<Option<Account>> {
        decode(
            self.run("SELECT * FROM ONLY $account", vars! { account: id("_account", account) })
                .await?,
        )
    }

    pub async fn each_account(&self, mut visit: impl FnMut(Account) + Send) -> Result<()> {
        self.scan("_account", &mut |record| decode(record).map(&mut visit)).await
    }

    pub async fn admins(&self) -> Result<Vec<Account>> {
        decode_rows(self.run("SELECT * FROM _setting:admins.value ?? []", vars! {}).await?)
    }

    pub async fn login(&self, username: &str) -> Result<Option<Login>> {
        decode(self.run("SELECT * FROM ONLY $login", vars! { login: login_id(username) }).await?)
    }

    /// Returns false if the name is taken. Any credit is entered in the ledger as a welcome.
    pub async fn add_account(&self, account: &Account, password_hash: String) -> Result<bool> {
        let statement = format!(
            "{{
                IF record::exists($login) {{ RETURN false }};
                CREATE $login SET account = $fields.id, password_hash = $password_hash;
                CREATE $account CONTENT $fields;
                IF $fields.role = 'admin' {{ {STEP_UP} }};
                IF $fields.credit_cents > 0 {{
                    CREATE _ledger:[$fields.id, 0]
                    SET kind = 'welcome', cents = $fields.credit_cents, at = $fields.created_at;
                }};
                RETURN true;
            }}"
        );
        let variables = vars! {
            login: login_id(&account.username),
            account: id("_account", &account.id),
            fields: encode(account.clone()),
            password_hash: password_hash,
        };
        decode(self.run(&statement, variables).await?)
    }

    pub async fn add_raters(&self, raters: &[AccountId], at: Timestamp) -> Result<()> {
        let record = |rater: &AccountId| {
            Value::Object(object! {
                id: rater.to_string(),
                username: rater.to_string(),
                role: encode(Role::Shopper),
                credit_cents: 0,
                created_at: at,
                must_choose_password: false,
            })
        };
        let raters: Vec<_> = raters.iter().map(record).collect();
        self.run("INSERT IGNORE INTO _account $raters RETURN NONE", vars! { raters: raters })
            .await
            .map(drop)
    }

    /// Sets the password and `must_choose_password` as `account` has it, and ends all of the
    /// account's sessions but `kept_session`. With none kept it is a recovery, which also turns off
    /// one-time codes.
    pub async fn set_password(
        &self,
        account: &Account,
        hash: String,
        kept_session: Option<&str>,
    ) -> Result<()> {
        let statement = "{
            UPDATE $login SET password_hash = $hash, totp = IF $kept { totp } WHERE account = $key;
            UPDATE type::record('_account', $key) SET must_choose_password = $one_time;
            DELETE _session:[$key, NONE]..=[$key, ..] WHERE record::id(id)[1] != $kept;
        }";
        let variables = vars! {
            login: login_id(&account.username),
            key: account.id.to_string(),
            hash: hash,
            one_time: account.must_choose_password,
            kept: kept_session.map(str::to_owned),
        };
        self.run(statement, variables).await.map(drop)
    }

    /// Replaces one hash by another, or by none. Returns false if `old` no longer stands.
    pub async fn swap_password(
        &self,
        username: &str,
        old: Option<String>,
        new: Option<String>,
    ) -> Result<bool> {
        let statement =
            "array::len(UPDATE $login SET password_hash = $new WHERE password_hash = $old) = 1";
        decode(self.run(statement, vars! { login: login_id(username), old: old, new: new }).await?)
    }

    /// Returns false, having done nothing, if the store would be left with no admin.
    pub async fn set_role(&self, account: &AccountId, role: Role) -> Result<bool> {
        let step = if role == Role::Admin { STEP_UP } else { STEP_DOWN };
        let statement = format!(
            "{{ IF record::exists($account) {{ {step} UPDATE $account SET role = $role; }}; RETURN true; }}"
        );
        let variables = vars! { account: id("_account", account), role: encode(role) };
        Ok(self.run(&statement, variables).await? != Value::None)
    }

    /// Keeps the latest few.
    pub async fn add_known_address(&self, username: &str, address: String) -> Result<()> {
        let statement = "UPDATE $login SET addresses = array::slice([$address] + (addresses ?? []), 0, 8) RETURN NONE";
        self.run(statement, vars! { login: login_id(username), address: address }).await.map(drop)
    }

    /// Returns false if `old` no longer stands.
    pub async fn swap_totp(
        &self,
        username: &str,
        old: Option<Totp>,
        new: Option<Totp>,
    ) -> Result<bool> {
        let statement = "array::len(UPDATE $login SET totp = $new WHERE totp = $old) = 1";
        decode(
            self.run(
                statement,
                vars! { login: login_id(username), old: encode(old), new: encode(new) },
            )
            .await?,
        )
    }
}
