//! The typed client. Pages get their data through it and nothing else.

use std::{pin::Pin, sync::Arc};

use http::{Method, Request, Response, header::CONTENT_TYPE};
use serde::{Serialize, de::DeserializeOwned};

use crate::*;

pub type Reply = Pin<Box<dyn Future<Output = Result<Response<Vec<u8>>, String>> + Send>>;

/// Carries a request to the API: over the network in a browser, and by a call while the server
/// renders a page.
pub trait Transport: Send + Sync {
    fn send(&self, request: Request<String>) -> Reply;
}

#[derive(Clone)]
pub struct Client(Arc<dyn Transport>);

type Answer<T> = Result<T, Problem>;

impl Client {
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self(Arc::new(transport))
    }

    pub async fn session(&self) -> Answer<Session> {
        self.get("/session".into()).await
    }

    pub async fn sign_in(&self, credentials: &Credentials) -> Answer<Account> {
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

    pub async fn recommendations(&self, page: &PageQuery) -> Answer<Page<Recommendation>> {
        self.get(format!("/me/recommendations?{}", query(page))).await
    }

    pub async fn standing(&self, film: &FilmId) -> Answer<Standing> {
        self.get(format!("/me/films/{}", segment(film.as_str()))).await
    }

    pub async fn ratings(&self, page: &PageQuery) -> Answer<Page<RatedFilm>> {
        self.get(format!("/me/ratings?{}", query(page))).await
    }

    /// `None` removes the rating.
    pub async fn rate(&self, film: &FilmId, stars: Option<Stars>) -> Answer<()> {
        let method = if stars.is_some() { Method::PUT } else { Method::DELETE };
        let path = format!("/me/ratings/{}", segment(film.as_str()));
        self.call(method, path, stars.map(|stars| Rate { stars })).await
    }

    pub async fn wishlist(&self, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/me/wishlist?{}", query(page))).await
    }

    pub async fn wish(&self, film: &FilmId, wanted: bool) -> Answer<()> {
        let method = if wanted { Method::PUT } else { Method::DELETE };
        self.call(method, format!("/me/wishlist/{}", segment(film.as_str())), NO_BODY).await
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

    pub async fn grant_credit(&self, username: &str, amount: &Amount) -> Answer<Account> {
        let path = format!("/admin/accounts/{}/credit", segment(username));
        self.call(Method::POST, path, Some(amount)).await
    }

    pub async fn issue_gift_code(&self, amount: &Amount) -> Answer<GiftCode> {
        self.call(Method::POST, "/admin/gift-codes".into(), Some(amount)).await
    }

    async fn get<T: DeserializeOwned>(&self, path: String) -> Answer<T> {
        self.call(Method::GET, path, NO_BODY).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: String,
        body: Option<impl Serialize>,
    ) -> Answer<T> {
        let body = body.map(|body| serde_json::to_string(&body).expect("wire types serialise"));
        let reply = self.exchange(method, path, body).await?;
        // A reply with no content reads as `()`.
        serde_json::from_slice(if reply.is_empty() { b"null" } else { &reply }).map_err(unreachable)
    }

    async fn exchange(
        &self,
        method: Method,
        path: String,
        body: Option<String>,
    ) -> Answer<Vec<u8>> {
        let mut request = Request::builder().method(method).uri(format!("{PREFIX}{path}"));
        if body.is_some() {
            request = request.header(CONTENT_TYPE, "application/json");
        }
        let request = (request.body(body.unwrap_or_default()))
            .map_err(|error| Problem::new(Code::Malformed, error.to_string()))?;
        let response = self.0.send(request).await.map_err(unreachable)?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        Err(serde_json::from_slice(response.body())
            .unwrap_or_else(|_| unreachable(response.status())))
    }
}

const NO_BODY: Option<()> = None;

fn unreachable(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::Unavailable, format!("the store did not answer: {cause}"))
}

fn query(parameters: &impl Serialize) -> String {
    serde_urlencoded::to_string(parameters).expect("queries are flat")
}

fn segment(text: &str) -> impl std::fmt::Display {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-');
    percent_encoding::utf8_percent_encode(text, RESERVED)
}
