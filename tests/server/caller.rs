//! Calls a running server.

use std::{io::Write, net::TcpStream};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

#[derive(Clone)]
pub struct Caller {
    pub address: String,
    headers: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Answer {
    /// 0 if no reply came.
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
}

impl Caller {
    pub fn to(address: &str) -> Self {
        Self { address: address.to_owned(), headers: Vec::new() }
    }

    /// The same person, calling another node or a restarted one.
    pub fn at(&self, address: &str) -> Self {
        Self { address: address.to_owned(), ..self.clone() }
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut caller = self.clone();
        caller.headers.push((name.to_owned(), value.to_owned()));
        caller
    }

    /// `path` starts at the site's root.
    pub fn send(&self, method: &str, path: &str, body: Option<String>) -> Answer {
        self.exchange(method, path, body.map(|json| ("application/json", json.into_bytes())))
    }

    pub fn upload(&self, method: &str, path: &str, file: impl Into<Vec<u8>>) -> Answer {
        self.exchange(
            method,
            &format!("/api/v1{path}"),
            Some(("application/octet-stream", file.into())),
        )
    }

    fn exchange(&self, method: &str, path: &str, body: Option<(&str, Vec<u8>)>) -> Answer {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.build().new_agent();
        let mut request =
            Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let response = match body {
            Some((media_type, body)) => {
                agent.run(request.header("content-type", media_type).body(body).unwrap())
            }
            None => agent.run(request.body(()).unwrap()),
        };
        let whole = response
            .and_then(|mut reply| Ok((reply.body_mut().with_config().read_to_vec()?, reply)));
        let (bytes, parts) = match whole {
            Ok((bytes, reply)) => (bytes, reply.into_parts().0),
            Err(error) => return Answer { text: error.to_string(), ..Answer::default() },
        };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Answer { status: parts.status.as_u16(), headers: parts.headers, text, bytes }
    }

    pub fn page(&self, path: &str) -> Answer {
        self.send("GET", path, None)
    }

    pub fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        self.send(method, &format!("/api/v1{path}"), (!body.is_null()).then(|| body.to_string()))
    }

    pub fn get(&self, path: &str) -> Answer {
        self.call("GET", path, Value::Null)
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.call("POST", path, body)
    }

    #[track_caller]
    pub fn rate(&self, film: &str, stars: f64) {
        self.call("PUT", &format!("/me/ratings/{film}"), json!({ "stars": stars })).ok();
    }

    #[track_caller]
    pub fn put(&self, path: &str) {
        self.call("PUT", path, Value::Null).ok();
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.call("DELETE", path, Value::Null)
    }

    /// At the film's price.
    #[track_caller]
    pub fn buy(&self, film: &str) {
        let price = self.get(&format!("/films/{film}")).ok()["price_cents"].take();
        self.post("/me/orders", json!({ "film_id": film, "price_cents": price })).ok();
    }

    /// Sends a request's head alone, for a body of that length to follow.
    pub fn begin(&self, method: &str, path: &str, length: usize) -> TcpStream {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut connection = TcpStream::connect(&self.address).unwrap();
        let head = format!(
            "{method} /api/v1{path} HTTP/1.1\r\nhost: store\r\nconnection: close\r\n{headers}"
        );
        write!(
            connection,
            "{head}content-type: application/json\r\ncontent-length: {length}\r\n\r\n"
        )
        .unwrap();
        connection
    }

    /// The value at `pointer` in each item of a list, as text.
    #[track_caller]
    pub fn list(&self, path: &str, pointer: &str) -> Vec<String> {
        column(&self.get(path).ok()["items"], pointer)
    }

    /// The items of every page.
    #[track_caller]
    pub fn all(&self, path: &str) -> Vec<Value> {
        let (mut items, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self.get(&format!("{path}?limit=100{cursor}")).ok();
            items.extend(page["items"].as_array().unwrap().clone());
            let Some(next) = page["next"].as_str() else { return items };
            cursor = format!("&cursor={next}");
        }
    }

    /// Waits until no job is under way, and returns what the last one said.
    #[track_caller]
    pub fn job_outcome(&self) -> String {
        let ended =
            || Some(self.get("/admin/training").ok()).filter(|state| state["activity"].is_null());
        crate::harness::eventually(ended)["outcome"].as_str().unwrap_or_default().to_owned()
    }
}

#[track_caller]
pub fn column(items: &Value, pointer: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(|item| text(item.pointer(pointer).unwrap())).collect()
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        if self.text.is_empty() { Value::Null } else { serde_json::from_str(&self.text).unwrap() }
    }

    /// Asserts that this is a problem of that status, and returns it.
    #[track_caller]
    pub fn refused(self, status: u16) -> Value {
        assert_eq!(
            (self.status, self.header("content-type")),
            (status, "application/problem+json"),
            "{}",
            self.text
        );
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
