//! Bringing data in and out.

use leptos::prelude::*;

pub fn page() -> AnyView {
    ().into_any()
}
