//! Small parts that the admin's pages share.

mod charts;
mod inputs;
mod picker;

use leptos::prelude::*;
pub use reelgraph_app::widgets::Task;

pub use self::{
    charts::{bars, lines},
    inputs::{Area, Check, Input, Select, amount, search_filter, whole},
    picker::Picker,
};

/// With a comma between thousands.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A table that scrolls by itself on a narrow screen.
pub fn grid(
    label: &str,
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<AnyView>>,
) -> AnyView {
    let headings = headings
        .iter()
        .map(|&heading| view! { <th scope="col">{heading.to_owned()}</th> })
        .collect_view();
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <div class="grid" role="region" tabindex="0" aria-label=label.to_owned()>
            <table>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// The cells of one of a [`grid`]'s rows.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(leptos::prelude::IntoAny::into_any($cell)),*] };
}
pub(crate) use cells;

pub fn badge(tone: &'static str, text: &'static str) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text}</span> }.into_any()
}

#[component]
pub fn Panel(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <section class="panel">
            <h2>{title}</h2>
            {children()}
        </section>
    }
}
