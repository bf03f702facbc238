//! The tab's own storage, which outlasts a reload.

use leptos::prelude::window;
use serde::{Serialize, de::DeserializeOwned};

fn storage() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

pub fn keep(key: &str, value: &impl Serialize) {
    if let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(value)) {
        _ = storage.set_item(key, &json);
    }
}

pub fn read<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(key).ok()??).ok()
}

pub fn forget(key: &str) {
    _ = storage().map(|storage| storage.remove_item(key));
}
