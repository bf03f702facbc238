//! Language, theme and the navigation's pin. They are kept in cookies, so that the server's HTML
//! is right from the first paint.

use leptos::{prelude::*, wasm_bindgen::JsCast};

use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    System,
    Dark,
    Light,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Dark, Self::Light];

    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Dark => "dark",
            Self::Light => "light",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preferences {
    pub language: Language,
    pub theme: Theme,
    pub navigation_pinned: bool,
}

impl Preferences {
    /// `languages` is an `Accept-Language` header, for when no language has been chosen.
    pub fn read(cookies: &str, languages: &str) -> Self {
        let cookie = |name| {
            cookies.split(';').find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
        };
        Self {
            language: Language::best_of(cookie("reelgraph_language").unwrap_or(languages)),
            theme: Theme::ALL
                .into_iter()
                .find(|theme| cookie("reelgraph_theme") == Some(theme.name()))
                .unwrap_or(Theme::System),
            navigation_pinned: cookie("reelgraph_pinned") != Some("false"),
        }
    }

    /// The server has put the language that it chose on the page. Under Trunk there is no server's
    /// choice, and the page is given the browser's.
    pub fn of_browser() -> Self {
        let languages = root().get_attribute("lang").or_else(|| window().navigator().language());
        let preferences = Self::read(
            &html_document().cookie().unwrap_or_default(),
            &languages.unwrap_or_default(),
        );
        _ = root().set_attribute("lang", preferences.language.tag());
        _ = root().set_attribute("data-theme", preferences.theme.name());
        preferences
    }
}

pub fn choose_theme(name: &str) {
    remember("theme", name);
    _ = root().set_attribute("data-theme", name);
}

/// Texts are read once for each page load, so this reloads.
pub fn choose_language(tag: &str) {
    remember("language", tag);
    _ = window().location().reload();
}

pub fn choose_pinned(pinned: bool) {
    remember("pinned", &pinned.to_string());
}

fn remember(name: &str, value: &str) {
    _ = html_document()
        .set_cookie(&format!("reelgraph_{name}={value}; Path=/; Max-Age=31536000; SameSite=Lax"));
}

fn html_document() -> web_sys::HtmlDocument {
    document().unchecked_into()
}

fn root() -> web_sys::Element {
    document().document_element().expect("a page has a root element")
}
