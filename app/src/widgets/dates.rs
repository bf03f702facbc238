//! Dates, in the reader's own time zone.

use leptos::prelude::*;
use reelgraph_api::Timestamp;
use time::UtcDateTime;

use crate::session::Visit;

pub fn date(at: Timestamp) -> AnyView {
    local(at, |moment| moment.date().to_string())
}

pub fn date_and_time(at: Timestamp) -> AnyView {
    local(at, |moment| format!("{} {:02}:{:02}", moment.date(), moment.hour(), moment.minute()))
}

/// The server cannot know the zone, so it writes UTC and says so.
fn local(at: Timestamp, write: fn(UtcDateTime) -> String) -> AnyView {
    let visit = Visit::get();
    let written = move |at| UtcDateTime::from_unix_timestamp(at).map(write).unwrap_or_default();
    let text = move || {
        if visit.is_waiting() {
            return written(at) + " UTC";
        }
        let minutes_behind = js_sys::Date::new(&(at as f64 * 1e3).into()).get_timezone_offset();
        written(at - 60 * minutes_behind as i64)
    };
    view! { <time>{text}</time> }.into_any()
}
