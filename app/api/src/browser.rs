//! The client's transport in a browser. Tokens travel in cookies, which scripts never see.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use gloo_net::http::RequestBuilder;
use http::{Method, Request, Response, header::CONTENT_TYPE};
use js_sys::Uint8Array;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Client, IDEMPOTENCY_KEY, Reply, Transport};

type Outcome = Result<Response<Vec<u8>>, Box<dyn std::error::Error>>;

thread_local! {
    /// The key of each `POST` that has had no answer. A second tap, or another try after a lost
    /// reply, goes with the same one, and so has no second effect.
    static UNANSWERED: RefCell<BTreeMap<u64, String>> = const { RefCell::new(BTreeMap::new()) };
}

#[wasm_bindgen]
extern "C" {
    /// Unlike `randomUUID`, this works over plain HTTP too.
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &Uint8Array);
}

struct Fetch;

impl Client {
    pub fn browser() -> Self {
        Self::new(Fetch)
    }
}

impl Transport for Fetch {
    fn send(&self, request: Request<Vec<u8>>) -> Reply {
        // A page has one thread, so the future never really crosses to another.
        Box::pin(SendWrapper::new(async move {
            let outcome = if request.method() == Method::POST {
                post(&request).await
            } else {
                fetch(&request, None).await
            };
            outcome.map_err(|error| error.to_string())
        }))
    }
}

fn new_key() -> String {
    let bytes = Uint8Array::new_with_length(16);
    fill_randomly(&bytes);
    bytes.to_vec().iter().map(|byte| format!("{byte:02x}")).collect()
}

async fn post(request: &Request<Vec<u8>>) -> Outcome {
    let mut hasher = DefaultHasher::new();
    (request.uri().to_string(), request.body()).hash(&mut hasher);
    let digest = hasher.finish();
    let key = UNANSWERED.with_borrow_mut(|keys| keys.entry(digest).or_insert_with(new_key).clone());
    let reply = match fetch(request, Some(&key)).await {
        Ok(reply) => reply,
        Err(_) => fetch(request, Some(&key)).await?,
    };
    // A proxy that gives up on the store cannot say whether the request was carried out.
    if !matches!(reply.status().as_u16(), 502..=504) {
        UNANSWERED.with_borrow_mut(|keys| keys.remove(&digest));
    }
    Ok(reply)
}

async fn fetch(request: &Request<Vec<u8>>, key: Option<&str>) -> Outcome {
    let mut builder =
        RequestBuilder::new(&request.uri().to_string()).method(request.method().clone());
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
