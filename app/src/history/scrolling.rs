//! Puts a page and its rows back where they were after Back or Forward. The browser would try once,
//! before the page's data has arrived and made it tall enough.

use std::cell::Cell;

use leptos::{ev, prelude::*};
use serde::{Deserialize, Serialize};
use web_sys::Element;

use crate::{loading::is_loading, storage};

/// For the page to be drawn once its data is here.
const SETTLING_FRAMES: u32 = 20;

thread_local! {
    /// Names the restoring that is under way, if any.
    static HOLDING: Cell<Option<u32>> = const { Cell::new(None) };
    static RESTORED: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default, Serialize, Deserialize)]
struct Position {
    top: f64,
    rows: Vec<i32>,
}

pub fn take_over(here: fn() -> String) {
    set_restoration("manual");
    window_event_listener(ev::pageshow, |_| set_restoration("manual"));
    // A page that comes whole from the server is one that the browser can restore.
    window_event_listener(ev::pagehide, move |_| {
        remember(&here());
        set_restoration("auto");
    });
    window_event_listener(ev::pointerdown, |_| HOLDING.set(None));
    window_event_listener(ev::keydown, |_| HOLDING.set(None));
    window_event_listener(ev::wheel, |_| HOLDING.set(None));
}

fn set_restoration(mode: &str) {
    if let Ok(history) = window().history() {
        _ = js_sys::Reflect::set(&history, &"scrollRestoration".into(), &mode.into());
    }
}

fn rows() -> impl Iterator<Item = Element> {
    let rows = document().get_elements_by_class_name("film-row");
    (0..).map_while(move |at| rows.item(at))
}

fn key(address: &str) -> String {
    format!("scroll {address}")
}

pub fn remember(address: &str) {
    // A page that is left before it has come back keeps the position that it had.
    if HOLDING.take().is_none() {
        let top = window().scroll_y().unwrap_or(0.0);
        storage::keep(
            &key(address),
            &Position { top, rows: rows().map(|row| row.scroll_left()).collect() },
        );
    }
}

pub fn restore(address: &str) {
    RESTORED.set(RESTORED.get() + 1);
    HOLDING.set(Some(RESTORED.get()));
    hold(storage::read(&key(address)).unwrap_or_default(), RESTORED.get(), SETTLING_FRAMES);
}

/// The old page may be tall enough too, so reaching the position once does not mean that it will stay.
fn hold(position: Position, turn: u32, frames_left: u32) {
    request_animation_frame(move || {
        if HOLDING.get() != Some(turn) {
            return;
        }
        window().scroll_to_with_x_and_y(0.0, position.top);
        for (row, &left) in rows().zip(&position.rows) {
            row.set_scroll_left(left);
        }
        match if is_loading() { SETTLING_FRAMES } else { frames_left - 1 } {
            0 => HOLDING.set(None),
            frames_left => hold(position, turn, frames_left),
        }
    });
}
