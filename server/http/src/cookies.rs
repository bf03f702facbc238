//! A browser's tokens, kept in cookies that scripts cannot read.

use axum::{
    extract::{Request, State},
    http::{
        HeaderMap, HeaderValue,
        header::{AUTHORIZATION, CACHE_CONTROL, SET_COOKIE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use reelgraph_api::Tokens;
use reelgraph_shop::{DEVICE_TOKEN_SECONDS, REFRESH_TOKEN_SECONDS, Shop};

use crate::failure::Reply;

const ACCESS: &str = "reelgraph_access";
const REFRESH: &str = "reelgraph_refresh";
pub const DEVICE: &str = "reelgraph_device";

/// Anyone may claim this, as it only makes their own cookies stricter.
pub fn came_over_https(request: &HeaderMap) -> bool {
    request.get("x-forwarded-proto").is_some_and(|scheme| scheme.as_bytes().starts_with(b"https"))
}

/// The cookies that store `tokens`, or with `None` remove them.
pub fn holding(tokens: Option<Tokens>, request: &HeaderMap) -> CookieJar {
    let cookies = match tokens {
        Some(tokens) => [
            (ACCESS, tokens.access_token, tokens.expires_in),
            (REFRESH, tokens.refresh_token, REFRESH_TOKEN_SECONDS),
        ],
        None => [(ACCESS, String::new(), 0), (REFRESH, String::new(), 0)],
    };
    cookies.into_iter().fold(CookieJar::new(), |jar, (name, value, seconds)| {
        jar.add(cookie(name, value, seconds, request))
    })
}

/// It outlasts signing out.
pub fn device(token: String, request: &HeaderMap) -> Cookie<'static> {
    cookie(DEVICE, token, DEVICE_TOKEN_SECONDS, request)
}

fn cookie(name: &'static str, value: String, seconds: i64, request: &HeaderMap) -> Cookie<'static> {
    let cookie = Cookie::build((name, value)).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.secure(came_over_https(request)).max_age(time::Duration::seconds(seconds)).build()
}

/// Turns cookies into the `Authorization` header that everything further in reads, and renews
/// them when the access token has run out.
pub async fn sign_in(
    State(shop): State<Shop>,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    let mut renewed = None;
    if !request.headers().contains_key(AUTHORIZATION) {
        let jar = CookieJar::from_headers(request.headers());
        let mut token = jar
            .get(ACCESS)
            .map(|cookie| cookie.value().to_owned())
            .filter(|token| shop.has_time_left(token));
        if let (None, Some(refresh)) = (&token, jar.get(REFRESH)) {
            let (tokens, meanwhile) = shop.refresh(refresh.value()).await?.unzip();
            token = meanwhile;
            renewed = Some(holding(tokens, request.headers()));
        }
        if let Some(header) =
            token.and_then(|token| HeaderValue::try_from(format!("Bearer {token}")).ok())
        {
            request.headers_mut().insert(AUTHORIZATION, header);
        }
    }
    let mut response = next.run(request).await;
    // What depends on who asks must stay out of shared caches, and out of Back after signing out.
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    // A handler that signed someone in or out has the last word.
    let renewed = renewed.filter(|_| !response.headers().contains_key(SET_COOKIE));
    Ok((renewed, response).into_response())
}
