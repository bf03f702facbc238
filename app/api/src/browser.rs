//! The client's transport in a browser. Tokens travel in cookies, which scripts never see.
//!
//! Changes go out one at a time and reads wait for them, so a page never shows less than was done.
//! A request whose reply is lost is sent once more, with a key that stops it from acting twice.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use gloo_net::http::RequestBuilder;
use http::{Method, Request, Response, header::CONTENT_TYPE};
use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};

use crate::{Client, IDEMPOTENCY_KEY, Reply, Transport, client::Handling};

type Outcome = Result<Response<Vec<u8>>, String>;

/// A change that hangs holds up everything behind it.
const CHANGE_TIMEOUT_MS: u32 = 30_000;

thread_local! {
    static LAST_CHANGE: RefCell<Option<Shared<LocalBoxFuture<'static, Outcome>>>> =
        const { RefCell::new(None) };
    /// The key of each `POST` that has had no answer, for when its button is pressed again.
    static UNANSWERED: RefCell<BTreeMap<u64, String>> = const { RefCell::new(BTreeMap::new()) };
}

#[wasm_bindgen]
extern "C" {
    /// Unlike `randomUUID`, this works over plain HTTP too.
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &Uint8Array);

    #[wasm_bindgen(js_namespace = AbortSignal, js_name = timeout)]
    fn abort_after(milliseconds: u32) -> JsValue;
}

struct Fetch;

impl Client {
    pub fn browser() -> Self {
        Self::new(Fetch)
    }
}

impl Transport for Fetch {
    fn send(&self, request: Request<Vec<u8>>) -> Reply {
        let (earlier, is_in_line) = (LAST_CHANGE.with_borrow(Clone::clone), is_in_line(&request));
        let mut sent = async move {
            if let Some(earlier) = earlier {
                _ = earlier.await;
            }
            deliver(&request).await
        }
        .boxed_local();
        if is_in_line {
            let shared = sent.shared();
            LAST_CHANGE.set(Some(shared.clone()));
            // It goes on even if the page that asked for it is left.
            wasm_bindgen_futures::spawn_local(shared.clone().map(drop));
            sent = shared.boxed_local();
        }
        // A page has one thread, so the future never really crosses to another.
        Box::pin(SendWrapper::new(sent))
    }
}

fn is_in_line(request: &Request<Vec<u8>>) -> bool {
    request.method() != Method::GET && request.extensions().get() != Some(&Handling::Long)
}

fn new_key() -> String {
    let bytes = Uint8Array::new_with_length(16);
    fill_randomly(&bytes);
    bytes.to_vec().iter().map(|byte| format!("{byte:02x}")).collect()
}

async fn deliver(request: &Request<Vec<u8>>) -> Outcome {
    let mut hasher = DefaultHasher::new();
    (request.method(), request.uri().to_string(), request.body()).hash(&mut hasher);
    let digest = hasher.finish();
    let key = match *request.method() {
        Method::GET => None,
        _ if request.extensions().get() == Some(&Handling::Repeatable) => None,
        Method::POST => Some(
            UNANSWERED.with_borrow_mut(|keys| keys.entry(digest).or_insert_with(new_key).clone()),
        ),
        _ => Some(new_key()),
    };
    let reply = match fetch(request, key.as_deref()).await {
        Ok(reply) => reply,
        Err(_) => fetch(request, key.as_deref()).await.map_err(|error| error.to_string())?,
    };
    // A proxy that gives up on the store cannot say whether the request was carried out.
    if !matches!(reply.status().as_u16(), 502..=504) {
        UNANSWERED.with_borrow_mut(|keys| keys.remove(&digest));
    }
    Ok(reply)
}

async fn fetch(
    request: &Request<Vec<u8>>,
    key: Option<&str>,
) -> Result<Response<Vec<u8>>, Box<dyn std::error::Error>> {
    let timeout = is_in_line(request).then(|| abort_after(CHANGE_TIMEOUT_MS));
    let mut builder = RequestBuilder::new(&request.uri().to_string())
        .method(request.method().clone())
        .abort_signal(timeout.as_ref().map(JsCast::unchecked_ref));
    if let Some(key) = key {
        builder = builder.header(IDEMPOTENCY_KEY, key);
    }
    let outgoing = match request.headers().get(CONTENT_TYPE) {
        Some(kind) => builder
            .header(CONTENT_TYPE.as_str(), kind.to_str()?)
            .body(Uint8Array::from(&request.body()[..]))?,
        None => builder.build()?,
    };
    let reply = outgoing.send().await?;
    Ok(Response::builder().status(reply.status()).body(reply.binary().await?)?)
}
