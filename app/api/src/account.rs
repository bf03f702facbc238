//! Accounts and signing in.

use crate::{
    AccountId, Cents, Code, Film, LedgerEntry, Order, PastImport, Problem, RatedFilm, Tuning,
};

crate::wire! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Role {
        Shopper,
        Admin,
    }

    pub struct Account {
        pub id: AccountId,
        pub username: String,
        pub role: Role,
        pub credit_cents: Cents,
        /// Unix seconds.
        pub created_at: i64,
        /// The account came with a one-time password, and has no admin rights until it has its own.
        pub must_choose_password: bool,
    }

    pub struct Credentials {
        pub username: String,
        pub password: String,
    }

    pub struct SignIn {
        pub username: String,
        pub password: String,
        /// From an authenticator app, for an account that has set one up.
        pub code: Option<String>,
    }

    /// Whether signing in takes a one-time code.
    pub struct TotpState {
        pub enabled: bool,
    }

    /// For an authenticator app: to type, to open, or to scan.
    pub struct TotpSetup {
        pub secret: String,
        pub uri: String,
        pub qr_svg: String,
    }

    pub struct TotpCode {
        pub code: String,
    }

    pub struct PasswordProof {
        pub password: String,
    }

    pub struct Tokens {
        pub access_token: String,
        pub refresh_token: String,
        /// Seconds until the access token expires.
        pub expires_in: i64,
    }

    pub struct Refresh {
        pub refresh_token: String,
    }

    /// Who is calling, and what a page must know about the store.
    pub struct Session {
        /// Null for a visitor.
        pub account: Option<Account>,
        /// The films in their library.
        pub owned: Vec<crate::FilmId>,
        /// The store holds the starter catalogue and its simulated shoppers.
        pub demo: bool,
        /// Some of the catalogue is from TMDB, which must be credited.
        pub tmdb: bool,
    }

    pub struct Availability {
        pub available: bool,
    }

    pub struct PasswordChange {
        /// Ignored while `must_choose_password` is set.
        #[serde(default)]
        pub current_password: String,
        pub new_password: String,
    }

    pub struct AccountDeletion {
        pub password: String,
    }

    pub struct RoleChange {
        pub role: Role,
    }

    /// Everything that the store keeps about one shopper, but for the password's hash.
    pub struct Export {
        pub account: Account,
        pub ratings: Vec<RatedFilm>,
        pub wishlist: Vec<Film>,
        pub dismissed: Vec<Film>,
        pub ignored: Vec<Film>,
        pub tuning: Tuning,
        pub orders: Vec<Order>,
        pub ledger: Vec<LedgerEntry>,
        pub imports: Vec<PastImport>,
        pub recommended: Vec<Film>,
    }
}

impl Account {
    /// What names it in an admin's call. A name with a dot may be both a shopper's and an imported rater's.
    pub fn handle(&self) -> String {
        if self.username.contains('.') { format!("id:{}", self.id) } else { self.username.clone() }
    }
}

/// ASCII only, so that no name can pass for another.
pub fn check_username(name: &str) -> Result<(), Problem> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    let fine = (2..=32).contains(&name.len())
        && name.bytes().all(allowed)
        && name.starts_with(|first: char| first.is_ascii_alphanumeric());
    let fault = "must be 2 to 32 letters, digits, dots, dashes or underscores, starting with a letter or digit";
    if fine { Ok(()) } else { Err(Problem::in_field(Code::BadUsername, "username", fault)) }
}
