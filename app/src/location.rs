//! Page state lives in the URL. This reads it, and builds links.

use std::sync::Arc;

use http::StatusCode;
use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_params_map};
use reelgraph_api::{Code, FilmId, Node, Problem};
use serde::de::DeserializeOwned;

use crate::history::History;

type Respond = dyn Fn(StatusCode, Option<String>) + Send + Sync;

/// Sets the status, and any redirect, of a page that is being rendered on the server.
#[derive(Clone)]
pub struct Responder {
    /// Such as `https://films.example`.
    origin: String,
    respond: Arc<Respond>,
}

impl Responder {
    pub fn new(
        origin: String,
        respond: impl Fn(StatusCode, Option<String>) + Send + Sync + 'static,
    ) -> Self {
        Self { origin, respond: Arc::new(respond) }
    }
}

/// For other sites, which read the server's HTML and cannot follow a path alone.
pub fn absolute(path: &str) -> String {
    use_context::<Responder>().map(|responder| responder.origin).unwrap_or_default() + path
}

pub fn set_status(status: StatusCode) {
    if let Some(Responder { respond, .. }) = use_context() {
        respond(status, None);
    }
}

/// Sends the visitor elsewhere, leaving no entry for Back to trip over.
pub fn redirect(to: String) {
    match use_context() {
        Some(Responder { respond, .. }) => respond(StatusCode::SEE_OTHER, Some(to)),
        None => {
            let history = History::get();
            Effect::new(move || untrack(|| history.replace(&to)));
        }
    }
}

/// The URL's query, as any of the API's query types.
pub fn use_query<T>() -> Memo<Result<T, Problem>>
where
    T: DeserializeOwned + PartialEq + Send + Sync + 'static,
{
    let search = use_location().search;
    Memo::new(move |_| {
        serde_urlencoded::from_str(search.read().trim_start_matches('?'))
            .map_err(|error| Problem::new(Code::Invalid, error.to_string()))
    })
}

pub fn use_parameter(name: &'static str) -> Memo<Option<String>> {
    let pairs = use_query::<Vec<(String, String)>>();
    Memo::new(move |_| {
        pairs.get().ok()?.into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
    })
}

pub fn use_id<Id: From<String> + PartialEq + Send + Sync + 'static>() -> Memo<Id> {
    let parameters = use_params_map();
    Memo::new(move |_| parameters.read().get("id").unwrap_or_default().into())
}

/// Returns a function that gives this page's URL with one parameter changed, or with an empty
/// value removed. A changed list starts again from its first page.
pub fn use_link_with() -> impl Fn(&str, &str) -> String + Copy + Send + Sync + 'static {
    let (path, pairs) = (use_location().pathname, use_query::<Vec<(String, String)>>());
    move |name, value| {
        let pairs = pairs.get_untracked().unwrap_or_default();
        let kept = pairs
            .iter()
            .map(|(key, value)| (&**key, &**value))
            .filter(|&(key, _)| key != name && key != "cursor");
        link(&path.get_untracked(), &kept.chain([(name, value)]).collect::<Vec<_>>())
    }
}

pub fn link(path: &str, parameters: &[(&str, &str)]) -> String {
    let filled: Vec<_> = parameters.iter().filter(|(_, value)| !value.is_empty()).collect();
    match serde_urlencoded::to_string(filled) {
        Ok(query) if !query.is_empty() => format!("{path}?{query}"),
        _ => path.to_owned(),
    }
}

/// This page's path and query.
pub fn use_here() -> Signal<String> {
    let location = use_location();
    Signal::derive(move || match location.search.read().trim_start_matches('?') {
        "" => location.pathname.get(),
        search => format!("{}?{search}", location.pathname.get()),
    })
}

pub fn film_link(id: &FilmId) -> String {
    format!("/films/{id}")
}

pub fn node_link(node: &Node) -> String {
    let section =
        if ["person", "genre", "studio"].contains(&&*node.kind) { &node.kind } else { "topic" };
    format!("/{section}/{}", node.id)
}

/// `next` comes from a URL that anyone can write, so it must not lead off the site.
pub fn within_site(next: Option<String>) -> String {
    let plain = |c: char| c.is_ascii_graphic() && c != '\\';
    next.filter(|path| path.starts_with('/') && !path.contains("//") && path.chars().all(plain))
        .unwrap_or_else(|| "/".to_owned())
}
