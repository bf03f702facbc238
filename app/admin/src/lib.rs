//! Everything under `/admin`. It is a crate of its own so that shoppers never download it.

// `cargo install` reads no `.cargo/config.toml`, so its views keep their deeply nested types.
#![recursion_limit = "512"]

mod changes;
mod columns;
mod console;
mod dashboard;
mod data;
mod films;
mod parts;
mod training;
mod users;
mod words;

use http::StatusCode;
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use reelgraph_app::{
    language::texts,
    loading::NotFound,
    location::set_status,
    session::Visit,
    widgets::{Empty, Heading},
};

use self::words::translator;

pub fn area() -> AnyView {
    let (t, path) = (translator(), use_location().pathname);
    if !Visit::get().is_admin() {
        set_status(StatusCode::FORBIDDEN);
        return view! {
            <Heading text=texts().admin />
            <Empty title=t("Admins only") text=texts().admins_only_text />
        }
        .into_any();
    }
    // On the way out of the area, its last page stays until the router replaces it.
    let page = Memo::new(move |last: Option<&String>| {
        let within =
            path.read().strip_prefix("/admin").map(|rest| rest.trim_matches('/').to_owned());
        within.or(last.cloned()).unwrap_or_default()
    });
    let tab = move |(section, label): (&'static str, &'static str)| {
        let current = move || (page.read().split('/').next() == Some(section)).then_some("page");
        view! { <a href=format!("/admin/{section}").trim_end_matches('/').to_owned() aria-current=current>{label}</a> }
    };
    let sections = [
        ("", t("Dashboard")),
        ("films", t("Films")),
        ("users", t("Users")),
        ("graph", t("Graph")),
        ("training", t("Training")),
        ("data", t("Data")),
        ("changes", t("Changes")),
    ];
    let content = move || {
        let page = page.get();
        untrack(|| show(&page))
    };
    view! {
        <div class="admin">
            <nav class="tabs" aria-label=texts().admin>{sections.into_iter().map(tab).collect_view()}</nav>
            {content}
        </div>
    }
    .into_any()
}

fn show(page: &str) -> AnyView {
    match page.split_once('/').unwrap_or((page, "")) {
        ("", "") => dashboard::page(),
        ("films", "") => films::list(),
        ("films", "new") => films::new_film(),
        ("films", id) => films::edit_film(id.to_owned().into()),
        ("users", "") => users::list(),
        ("users", name) => users::one(name.to_owned()),
        ("graph", "") => console::page(),
        ("training", "") => training::page(),
        ("data", "") => data::page(),
        ("changes", "") => changes::page(),
        _ => NotFound().into_any(),
    }
}
