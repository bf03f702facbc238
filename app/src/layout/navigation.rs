//! The side navigation: a rail of icons that can be pinned open, and a drawer on a phone.

use leptos::prelude::*;
use leptos_router::hooks::use_location;

use crate::{language::texts, preferences::choose_pinned, session::Visit, widgets::Icon};

#[component]
pub fn Navigation(pinned: RwSignal<bool>) -> impl IntoView {
    let (t, visit, path) = (texts(), Visit::get(), use_location().pathname);
    let entry = move |(href, icon, label): (&'static str, Icon, &'static str)| {
        view! {
            <li>
                <a href=href aria-current=move || (path.get() == href || ["/admin", "/for-you"].contains(&href) && path.get().starts_with(href)).then_some("page")>
                    {icon.view()}
                    <span>{label}</span>
                </a>
            </li>
        }
    };
    let store = [
        ("/", Icon::Home, t.home),
        ("/films", Icon::Films, t.films),
        ("/for-you", Icon::Ripple, t.for_you),
    ];
    let own = [
        ("/wishlist", Icon::Bookmark, t.wishlist),
        ("/library", Icon::Library, t.library),
        ("/ratings", Icon::Star, t.ratings),
        ("/orders", Icon::Receipt, t.orders),
        ("/account", Icon::Person, t.account),
    ];
    let toggle = move |_| {
        pinned.update(|pinned| *pinned = !*pinned);
        choose_pinned(pinned.get());
    };
    view! {
        <nav class="side" aria-label=t.menu>
            <ul>{store.into_iter().map(entry).collect_view()}</ul>
            <ul>
                {own.into_iter().map(entry).collect_view()}
                {move || visit.is_admin().then(|| entry(("/admin", Icon::Key, t.admin)))}
            </ul>
            <button
                class="pin"
                aria-pressed=move || pinned.get().to_string()
                disabled=move || visit.is_waiting()
                on:click=toggle
            >
                {Icon::Pin.view()}
                <span>{t.pin}</span>
            </button>
        </nav>
    }
}
