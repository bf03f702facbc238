//! Tables of dated amounts.

use leptos::prelude::*;
use reelgraph_api::{Page, Timestamp};

use super::pager;

pub fn table<T>(
    headings: [&'static str; 3],
    page: Page<T>,
    cells: impl Fn(T) -> [AnyView; 3],
) -> AnyView {
    let pager = pager(&page);
    let headings = Vec::from(headings.map(|heading| view! { <th scope="col">{heading}</th> }));
    let row = |entry| {
        let cells = Vec::from(cells(entry).map(|cell| view! { <td>{cell}</td> }));
        view! { <tr>{cells}</tr> }
    };
    view! {
        <table class="amounts">
            <thead><tr>{headings}</tr></thead>
            <tbody>{page.items.into_iter().map(row).collect_view()}</tbody>
        </table>
        {pager}
    }
    .into_any()
}

/// In UTC, so that the server and the browser write the same.
pub fn date(at: Timestamp) -> AnyView {
    let day = time::UtcDateTime::from_unix_timestamp(at)
        .map(|moment| moment.date().to_string())
        .unwrap_or_default();
    view! { <time>{day}</time> }.into_any()
}
