//! The typed client. Pages get their data through it and nothing else.

use std::{pin::Pin, sync::Arc};

use http::{Method, Request, Response, header::CONTENT_TYPE};
use serde::{Serialize, de::DeserializeOwned};

use crate::*;

/// In bytes: what even a slow link sends in a few seconds.
const SMALL_FILE: usize = 256 << 10;

pub type Reply = Pin<Box<dyn Future<Output = Result<Response<Vec<u8>>, String>> + Send>>;

/// Carries a request to the API: over the network in a browser, and by a call while the server
/// renders a page.
pub trait Transport: Send + Sync {
    fn send(&self, request: Request<Vec<u8>>) -> Reply;
}

#[derive(Clone)]
pub struct Client(Arc<dyn Transport>);

/// What a transport needs to know of a change, among its request's extensions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Handling {
    Ordinary,
    /// It sets a value, so a repeat does no harm.
    Repeatable,
    /// It may take minutes, so nothing waits for it.
    Long,
}

pub(crate) type Answer<T> = Result<T, Problem>;

impl Client {
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self(Arc::new(transport))
    }

    pub async fn session(&self) -> Answer<Session> {
        self.get("/session".into()).await
    }

    pub async fn sign_in(&self, credentials: &SignIn) -> Answer<Account> {
        self.call(Method::POST, "/session".into(), Some(credentials)).await
    }

    pub async fn sign_out(&self) -> Answer<()> {
        self.call(Method::DELETE, "/session".into(), NO_BODY).await
    }

    pub async fn register(&self, credentials: &Credentials) -> Answer<Account> {
        self.call(Method::POST, "/auth/register".into(), Some(credentials)).await
    }

    pub async fn availability(&self, username: &str) -> Answer<Availability> {
        self.get(format!("/auth/usernames/{}", segment(username))).await
    }

    pub async fn change_password(&self, change: &PasswordChange) -> Answer<()> {
        self.call(Method::PUT, "/me/password".into(), Some(change)).await
    }

    pub async fn delete_account(&self, deletion: &AccountDeletion) -> Answer<()> {
        self.call(Method::DELETE, "/me".into(), Some(deletion)).await
    }

    pub async fn totp(&self) -> Answer<TotpState> {
        self.get("/me/totp".into()).await
    }

    pub async fn begin_totp(&self, proof: &PasswordProof) -> Answer<TotpSetup> {
        self.call(Method::POST, "/me/totp".into(), Some(proof)).await
    }

    pub async fn enable_totp(&self, code: &TotpCode) -> Answer<()> {
        self.call(Method::PUT, "/me/totp".into(), Some(code)).await
    }

    pub async fn disable_totp(&self, proof: &PasswordProof) -> Answer<()> {
        self.call(Method::DELETE, "/me/totp".into(), Some(proof)).await
    }

    pub async fn home(&self) -> Answer<Home> {
        self.get("/home".into()).await
    }

    pub async fn films(&self, filter: &FilmQuery, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/films?{}&{}", query(filter), query(page))).await
    }

    pub async fn film(&self, id: &FilmId) -> Answer<FilmDetails> {
        self.get(format!("/films/{}", segment(id.as_str()))).await
    }

    pub async fn facets(&self) -> Answer<Facets> {
        self.get("/facets".into()).await
    }

    pub async fn node(&self, id: &NodeId) -> Answer<NodeDetails> {
        self.get(format!("/nodes/{}", segment(id.as_str()))).await
    }

    pub async fn search(&self, search: &SearchQuery, page: &PageQuery) -> Answer<SearchResults> {
        self.get(format!("/search?{}&{}", query(search), query(page))).await
    }

    pub async fn recommendations(
        &self,
        list: ListQuery,
        page: &PageQuery,
    ) -> Answer<Page<Recommendation>> {
        self.get(format!("/me/recommendations?{}&{}", query(&list), query(page))).await
    }

    pub async fn why(&self, list: ListQuery, film: &FilmId) -> Answer<Why> {
        self.get(format!("/me/recommendations/{}?{}", segment(film.as_str()), query(&list))).await
    }

    pub async fn starters(&self, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/me/starters?{}", query(page))).await
    }

    pub async fn tuning(&self) -> Answer<Tuning> {
        self.get("/me/tuning".into()).await
    }

    pub async fn tune(&self, tuning: Tuning) -> Answer<()> {
        self.call_as(Handling::Repeatable, Method::PUT, "/me/tuning".into(), Some(tuning)).await
    }

    pub async fn standing(&self, film: &FilmId) -> Answer<Standing> {
        self.get(format!("/me/films/{}", segment(film.as_str()))).await
    }

    pub async fn ratings(&self, order: RatingsQuery, page: &PageQuery) -> Answer<Page<RatedFilm>> {
        self.get(format!("/me/ratings?{}&{}", query(&order), query(page))).await
    }

    /// `None` removes the rating.
    pub async fn rate(&self, film: &FilmId, stars: Option<Stars>) -> Answer<()> {
        let method = if stars.is_some() { Method::PUT } else { Method::DELETE };
        let path = format!("/me/ratings/{}", segment(film.as_str()));
        self.call_as(Handling::Repeatable, method, path, stars.map(|stars| Rate { stars })).await
    }

    pub async fn marked(&self, mark: Mark, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/me/{}?{}", mark.path(), query(page))).await
    }

    pub async fn mark(&self, mark: Mark, film: &FilmId, wanted: bool) -> Answer<()> {
        let method = if wanted { Method::PUT } else { Method::DELETE };
        let path = format!("/me/{}/{}", mark.path(), segment(film.as_str()));
        self.call_as(Handling::Repeatable, method, path, NO_BODY).await
    }

    pub async fn import_history(&self, how: &HistoryQuery, file: Vec<u8>) -> Answer<HistoryReport> {
        self.upload(Method::POST, format!("/me/imports?{}", query(how)), file).await
    }

    pub async fn past_imports(&self) -> Answer<Page<PastImport>> {
        self.get("/me/imports".into()).await
    }

    pub async fn undo_import(&self, id: &str) -> Answer<()> {
        self.call(Method::DELETE, format!("/me/imports/{}", segment(id)), NO_BODY).await
    }

    pub async fn buy(&self, purchase: &Purchase) -> Answer<Order> {
        self.call(Method::POST, "/me/orders".into(), Some(purchase)).await
    }

    pub async fn orders(&self, page: &PageQuery) -> Answer<Page<Order>> {
        self.get(format!("/me/orders?{}", query(page))).await
    }

    pub async fn library(&self, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/me/library?{}", query(page))).await
    }

    pub async fn ledger(&self, page: &PageQuery) -> Answer<Page<LedgerEntry>> {
        self.get(format!("/me/ledger?{}", query(page))).await
    }

    pub async fn redeem(&self, code: &GiftCode) -> Answer<Amount> {
        self.call(Method::POST, "/me/gift-codes".into(), Some(code)).await
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, path: String) -> Answer<T> {
        self.call(Method::GET, path, NO_BODY).await
    }

    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: String,
        body: Option<impl Serialize>,
    ) -> Answer<T> {
        self.call_as(Handling::Ordinary, method, path, body).await
    }

    pub(crate) async fn call_as<T: DeserializeOwned>(
        &self,
        handling: Handling,
        method: Method,
        path: String,
        body: Option<impl Serialize>,
    ) -> Answer<T> {
        let json =
            |body| ("application/json", serde_json::to_vec(&body).expect("wire types serialise"));
        read(&self.exchange(handling, method, path, body.map(json)).await?)
    }

    pub(crate) async fn upload<T: DeserializeOwned>(
        &self,
        method: Method,
        path: String,
        file: Vec<u8>,
    ) -> Answer<T> {
        let handling = if file.len() > SMALL_FILE { Handling::Long } else { Handling::Ordinary };
        let body = Some(("application/octet-stream", file));
        read(&self.exchange(handling, method, path, body).await?)
    }

    async fn exchange(
        &self,
        handling: Handling,
        method: Method,
        path: String,
        body: Option<(&str, Vec<u8>)>,
    ) -> Answer<Vec<u8>> {
        let request =
            Request::builder().extension(handling).method(method).uri(format!("{PREFIX}{path}"));
        let request = match body {
            Some((media_type, body)) => request.header(CONTENT_TYPE, media_type).body(body),
            None => request.body(Vec::new()),
        };
        let request = request.map_err(|error| Problem::new(Code::Malformed, error.to_string()))?;
        let response = self.0.send(request).await.map_err(unreachable)?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        Err(serde_json::from_slice(response.body())
            .unwrap_or_else(|_| unreachable(response.status())))
    }
}

/// A reply with no content reads as `()`.
fn read<T: DeserializeOwned>(reply: &[u8]) -> Answer<T> {
    serde_json::from_slice(if reply.is_empty() { b"null" } else { reply }).map_err(unreachable)
}

pub(crate) const NO_BODY: Option<()> = None;

fn unreachable(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::Unavailable, format!("the store did not answer: {cause}"))
}

pub(crate) fn query(parameters: &impl Serialize) -> String {
    serde_urlencoded::to_string(parameters).expect("queries are flat")
}

pub(crate) fn segment(text: &str) -> impl std::fmt::Display {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-');
    percent_encoding::utf8_percent_encode(text, RESERVED)
}
