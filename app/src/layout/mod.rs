//! What surrounds every page.

mod clicks;
mod navigation;

use std::time::Duration;

use leptos::{ev, html, prelude::*};
use leptos_router::hooks::use_location;

use self::navigation::Navigation;
use crate::{
    history::History,
    intent::Intent,
    language::{Language, texts},
    location::{redirect, use_here},
    preferences::{Preferences, Theme, choose_language, choose_theme},
    search::SearchBox,
    session::{Visit, sign_in_link},
    widgets::{Choice, Icon, focus_content},
};

const ESCAPE: u32 = 27;
const NOTICE_TIME: Duration = Duration::from_secs(5);

/// TMDB's terms prescribe these words.
const TMDB_NOTICE: &str = "This website uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise approved by TMDB.";

#[component]
pub fn Layout(children: Children) -> impl IntoView {
    let (t, visit, path) = (texts(), Visit::get(), use_location().pathname);
    let pinned = RwSignal::new(expect_context::<Preferences>().navigation_pinned);
    let (open, history) = (RwSignal::new(false), History::get());
    history.connect();
    let follow_link = move |event: ev::MouseEvent| {
        if let Some(to) = clicks::link_followed(&event) {
            event.prevent_default();
            open.set(false);
            history.go(&to);
        }
    };
    let skip = |event: ev::MouseEvent| {
        event.prevent_default();
        focus_content();
    };
    // A one-time password is spent by signing in, so its holder could not come back without their own.
    let choose_password = move || {
        let is_astray = *path.read() != "/account" && !is_signing_in(&path.read());
        (is_astray && visit.must_choose_password()).then(|| redirect("/account".to_owned()))
    };
    // A new page starts with the menu shut, and with keyboards and screen readers at its top.
    Effect::watch(
        move || path.get(),
        move |_, _, _| {
            open.set(false);
            focus_content();
        },
        false,
    );

    // Turning away from signing in drops what was pressed, or it might be done for someone else.
    Effect::new(move || {
        if !is_signing_in(&path.read()) && !visit.signed_in.get_untracked() {
            Intent::forget();
        }
    });
    window_event_listener(ev::focus, move |_| visit.refresh());
    window_event_listener(ev::online, move |_| visit.retry.notify());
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
            on:click:capture=clicks::drop_second_tap
            on:click=follow_link
        >
            <a class="skip button" href="#content" on:click=skip>{t.skip}</a>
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
                <main id="content" tabindex="-1">{children()}</main>
                <Footer />
            </div>
            <Notice />
            {choose_password}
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
    // As a popover it stands above any dialog's backdrop.
    let shown = |text: String| {
        let line = NodeRef::<html::P>::new();
        Effect::new(move || _ = line.get().map(|line| line.show_popover()));
        view! { <p popover="manual" node_ref=line>{text}</p> }
    };
    view! { <div class="notice" role="status">{move || notice.get().map(shown)}</div> }
}
