//! What holds for a click anywhere.

use leptos::{ev::MouseEvent, wasm_bindgen::JsCast};
use web_sys::Element;

fn within(event: &MouseEvent, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The second half of a double tap would undo the first, repeat it, or land on what the first opened.
pub fn drop_second_tap(event: MouseEvent) {
    let acts = "button:not([data-repeats]), .check, dialog a";
    if event.detail() > 1 && within(&event, acts).is_some() {
        event.prevent_default();
        event.stop_propagation();
    }
}

/// The page of the store that a plain click on a link asks for.
pub fn link_followed(event: &MouseEvent) -> Option<String> {
    let elsewhere = event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key();
    if elsewhere || event.button() != 0 || event.default_prevented() {
        return None;
    }
    let link = within(event, "a[href^='/']:not([download], [target], [rel~='external'])")?;
    link.get_attribute("href")
}
