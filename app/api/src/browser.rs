//! The client's transport in a browser. Tokens travel in cookies, which scripts never see.

use gloo_net::http::RequestBuilder;
use http::{Request, Response, header::CONTENT_TYPE};
use send_wrapper::SendWrapper;

use crate::{Client, Reply, Transport};

struct Fetch;

impl Client {
    pub fn browser() -> Self {
        Self::new(Fetch)
    }
}

impl Transport for Fetch {
    fn send(&self, request: Request<Vec<u8>>) -> Reply {
        // A page has one thread, so the future never really crosses to another.
        Box::pin(SendWrapper::new(async {
            fetch(request).await.map_err(|error| error.to_string())
        }))
    }
}

async fn fetch(request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, Box<dyn std::error::Error>> {
    let builder = RequestBuilder::new(&request.uri().to_string()).method(request.method().clone());
    let outgoing = match request.headers().get(CONTENT_TYPE) {
        Some(kind) => builder
            .header(CONTENT_TYPE.as_str(), kind.to_str()?)
            .body(js_sys::Uint8Array::from(&request.body()[..]))?,
        None => builder.build()?,
    };
    let reply = outgoing.send().await?;
    Ok(Response::builder().status(reply.status()).body(reply.binary().await?)?)
}
