//! What surrounds every page.

mod navigation;
mod scrolling;

use std::time::Duration;

use leptos::{ev, html, prelude::*};
use leptos_router::hooks::use_location;

use self::navigation::Navigation;
use crate::{
    intent::Intent,
    language::{Language, texts},
    location::use_here,
    preferences::{Preferences, Theme, choose_language, choose_theme},
    search::SearchBox,
    session::{Visit, sign_in_link},
    widgets::{Choice, Icon},
};

const ESCAPE: u32 = 27;
const NOTICE_TIME: Duration = Duration::from_secs(5);

/// TMDB's terms prescribe these words.
const TMDB_NOTICE: &str = "This website uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise approved by TMDB.";

#[component]
pub fn Layout(children: Children) -> impl IntoView {
    let (t, visit, path) = (texts(), Visit::get(), use_location().pathname);
    let pinned = RwSignal::new(expect_context::<Preferences>().navigation_pinned);
    let (open, main) = (RwSignal::new(false), NodeRef::<html::Main>::new());
    scrolling::restore_on_back();
    // A new page starts with the menu shut, and with keyboards and screen readers at its top.
    Effect::watch(
        move || path.get(),
        move |_, _, _| {
            open.set(false);
            if let Some(main) = main.get_untracked() {
                let options = web_sys::FocusOptions::new();
                options.set_prevent_scroll(true);
                _ = main.focus_with_options(&options);
            }
        },
        false,
    );

    // Turning away from signing in drops what was pressed, or it might be done for someone else.
    Effect::new(move || {
        if !is_signing_in(&path.read()) && !visit.signed_in.get_untracked() {
            Intent::forget();
        }
    });
    Effect::new(move || _ = window_event_listener(ev::focus, move |_| visit.refresh()));
    // Autofill sends a keydown that has no `key`, and reading that would throw.
    let close_on_escape = move |event: ev::KeyboardEvent| {
        if event.key_code() == ESCAPE {
            open.set(false);
        }
    };

    view! {
        <div
            class="shell"
            class:pinned=pinned
            class:open=open
            class:interactive=visit.interactive
            on:keydown=close_on_escape
        >
            <a class="skip button" href="#content">{t.skip}</a>
            <header class="top-bar">
                <button
                    class="icon-button menu-button"
                    aria-label=t.menu
                    aria-expanded=move || open.get().to_string()
                    disabled=move || visit.is_waiting()
                    on:click=move |_| open.update(|open| *open = !*open)
                >
                    {Icon::Menu.view()}
                </button>
                <a class="brand" href="/" aria-label="Reelgraph">{Icon::Ripple.view()}<span>"Reelgraph"</span></a>
                <SearchBox />
                <AccountLink />
            </header>
            <Navigation pinned />
            <div class="scrim" on:click=move |_| open.set(false)></div>
            <div class="column">
                <main id="content" tabindex="-1" node_ref=main>{children()}</main>
                <Footer />
            </div>
            <Notice />
        </div>
    }
}

fn is_signing_in(path: &str) -> bool {
    path.starts_with("/sign-in") || path.starts_with("/register")
}

#[component]
fn AccountLink() -> impl IntoView {
    let (t, visit, here) = (texts(), Visit::get(), use_here());
    let sign_in = move || {
        let here = here.get();
        if is_signing_in(&here) {
            here.replacen("/register", "/sign-in", 1)
        } else {
            sign_in_link(&here)
        }
    };
    move || match visit.account.get() {
        Some(account) => view! {
            <a class="account-link" href="/account">
                <span class="credit">{account.credit_cents.to_string()}</span>
                {Icon::Person.view()}
                <span class="name">{account.username}</span>
            </a>
        }
        .into_any(),
        None => view! { <a class="button primary" href=sign_in>{t.sign_in}</a> }.into_any(),
    }
}

#[component]
fn Footer() -> impl IntoView {
    let (t, preferences) = (texts(), expect_context::<Preferences>());
    let languages =
        Language::ALL.map(|language| (language.tag().to_owned(), language.own_name().to_owned()));
    let themes = std::iter::zip(Theme::ALL, [t.theme_system, t.theme_dark, t.theme_light]);
    let themes = themes.map(|(theme, label)| (theme.name().to_owned(), label.to_owned())).collect();
    view! {
        <footer class="footer">
            <p>
                {Visit::get().demo.then_some(t.demo_note)}
                {Visit::get().tmdb.then(|| view! { " "<a href="https://www.themoviedb.org" rel="external" lang="en">{TMDB_NOTICE}</a> })}
            </p>
            <Choice label=t.language options=languages.into() chosen=preferences.language.tag() choose=choose_language />
            <Choice label=t.theme options=themes chosen=preferences.theme.name() choose=choose_theme />
        </footer>
    }
}

#[component]
fn Notice() -> impl IntoView {
    let notice = Visit::get().notice;
    Effect::new(move || {
        if notice.read().is_some()
            && let Ok(timer) = set_timeout_with_handle(move || notice.set(None), NOTICE_TIME)
        {
            on_cleanup(move || timer.clear());
        }
    });
    view! { <div class="notice" role="status">{move || notice.get().map(|text| view! { <p>{text}</p> })}</div> }
}
