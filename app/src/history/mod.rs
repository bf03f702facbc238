//! The one owner of the browser's history.
//!
//! The router keeps a list of pages that goes wrong after Forward, and adds an entry only once the
//! next page is drawn. So entries are added here, and the router is only ever asked to replace one.

mod scrolling;

use leptos::{ev, prelude::*, wasm_bindgen::JsValue};
use leptos_router::{NavigateOptions, hooks::use_navigate};

use crate::language::{Texts, texts};

#[derive(Clone, Copy)]
pub struct History {
    t: &'static Texts,
    navigate: StoredValue<Option<Callback<String>>>,
    /// The address of the page on show. Back changes the browser's before anyone is told.
    shown: StoredValue<String>,
    unsaved: StoredValue<Option<Signal<bool>>>,
}

impl History {
    /// Comes before the router, so as to hear of Back first.
    pub fn provide() {
        let history = Self {
            t: texts(),
            navigate: StoredValue::new(None),
            shown: StoredValue::default(),
            unsaved: StoredValue::new(None),
        };
        provide_context(history);
        window_event_listener(ev::popstate, move |event| {
            if history.may_leave() {
                scrolling::remember(&std::mem::replace(&mut *history.shown.write_value(), here()));
                scrolling::restore(&here());
            } else {
                event.stop_immediate_propagation();
                push(&history.shown.get_value());
            }
        });
        window_event_listener(ev::beforeunload, move |event| {
            if history.has_unsaved() {
                event.prevent_default();
            }
        });
        Effect::new(move || {
            history.shown.set_value(here());
            scrolling::take_over(here);
        });
    }

    /// Comes within the router.
    pub fn connect(self) {
        let navigate = use_navigate();
        self.navigate.set_value(Some(Callback::new(move |to: String| {
            navigate(&to, NavigateOptions { replace: true, ..Default::default() });
        })));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn go(self, to: &str) {
        if !self.may_leave() {
            return;
        }
        scrolling::remember(&here());
        if to != here() {
            push(to);
        }
        self.replace(to);
    }

    /// Leaves no entry for Back to trip over.
    pub fn replace(self, to: &str) {
        self.navigate.get_value().inspect(|navigate| navigate.run(to.to_owned()));
        self.shown.set_value(here());
    }

    /// While `unsaved` holds, leaving the page takes a yes.
    pub fn guard(self, unsaved: Signal<bool>) {
        self.unsaved.set_value(Some(unsaved));
    }

    fn has_unsaved(self) -> bool {
        self.unsaved.get_value().and_then(|unsaved| unsaved.try_get_untracked()) == Some(true)
    }

    fn may_leave(self) -> bool {
        !self.has_unsaved() || window().confirm_with_message(self.t.leave_unsaved) == Ok(true)
    }
}

fn here() -> String {
    location().pathname().unwrap_or_default() + &location().search().unwrap_or_default()
}

fn push(to: &str) {
    _ = window().history().and_then(|all| all.push_state_with_url(&JsValue::NULL, "", Some(to)));
}
