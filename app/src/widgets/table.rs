//! Tables of dated amounts.

use leptos::prelude::*;
use reelgraph_api::Page;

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
