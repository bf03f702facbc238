//! Puts a page back where it was after Back or Forward. The browser tries once, before the page's
//! data has arrived and made it tall enough.

use std::collections::HashMap;

use leptos::{ev, prelude::*};

/// About a second and a half.
const FRAMES_TO_WAIT: u32 = 90;

pub fn restore_on_back() {
    Effect::new(move || {
        let places = StoredValue::new(HashMap::<String, f64>::new());
        let frames_left = StoredValue::new(0);
        // Whatever follows a link starts with one of these, while the old page is still on show.
        let remember = move || {
            places.write_value().insert(url(), window().scroll_y().unwrap_or(0.0));
            frames_left.set_value(0);
        };
        window_event_listener(ev::pointerdown, move |_| remember());
        window_event_listener(ev::keydown, move |_| remember());
        window_event_listener(ev::wheel, move |_| frames_left.set_value(0));
        window_event_listener(ev::popstate, move |_| {
            if let Some(&top) = places.read_value().get(&url()) {
                frames_left.set_value(FRAMES_TO_WAIT);
                hold_at(top, frames_left);
            }
        });
    });
}

fn url() -> String {
    window().location().href().unwrap_or_default()
}

/// The old page may be tall enough too, so reaching `top` once does not mean that it will stay.
fn hold_at(top: f64, frames_left: StoredValue<u32>) {
    request_animation_frame(move || {
        if let Some(left) = frames_left.get_value().checked_sub(1) {
            frames_left.set_value(left);
            window().scroll_to_with_x_and_y(0.0, top);
            hold_at(top, frames_left);
        }
    });
}
