//! Keeping the keyboard's place, and what matters, in view.

use leptos::{
    prelude::*,
    wasm_bindgen::{JsCast, JsValue},
};
use web_sys::{Element, FocusOptions, HtmlElement};

pub fn focus_content() {
    let Some(main) = document().get_element_by_id("content") else { return };
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = main.unchecked_into::<HtmlElement>().focus_with_options(&options);
}

/// When the control that had the focus goes, the browser would start again from the top bar.
pub fn keep_focus() {
    request_animation_frame(|| {
        if document().active_element().is_none_or(|element| element.tag_name() == "BODY") {
            focus_content();
        }
    });
}

/// Scrolls no further than it takes to show `element`, once that has been drawn.
pub fn reveal(element: Element) {
    request_animation_frame(move || {
        let nearest = js_sys::JSON::parse(r#"{"block": "nearest"}"#).unwrap_or(JsValue::UNDEFINED);
        if let Ok(scroll) = js_sys::Reflect::get(&element, &"scrollIntoView".into()) {
            _ = scroll.unchecked_into::<js_sys::Function>().call1(&element, &nearest);
        }
    });
}
