//! A call to the API that a button or form starts, and what came of it.

use std::task::Poll;

use leptos::{ev::SubmitEvent, html, prelude::*, task::spawn_local};
use reelgraph_api::{Client, Problem};

use super::focus::{keep_focus, reveal};
use crate::session::Visit;

/// Its views read with `try_`: a call that leads to another page ends as its signals are dropped.
#[derive(Clone, Copy)]
pub struct Task {
    visit: Visit,
    busy: RwSignal<bool>,
    outcome: RwSignal<Result<String, String>>,
}

impl Task {
    #[expect(clippy::new_without_default, reason = "it needs a page around it")]
    pub fn new() -> Self {
        Self {
            visit: Visit::get(),
            busy: RwSignal::new(false),
            outcome: RwSignal::new(Ok(String::new())),
        }
    }

    /// `call` gives a message to show, which may be empty. It is not started while another runs.
    pub fn run<Call: Future<Output = Result<String, Problem>> + 'static>(
        self,
        call: impl FnOnce(Client) -> Call,
    ) {
        if self.busy.try_get_untracked() != Some(false) {
            return;
        }
        self.busy.set(true);
        self.clear();
        let mut call = Box::pin(call(self.visit.client()));
        // Once its page is gone it goes no further, as the signals that it would use are gone too.
        let while_shown = std::future::poll_fn(move |context| match self.busy.is_disposed() {
            true => Poll::Ready(None),
            false => call.as_mut().poll(context).map(Some),
        });
        spawn_local(async move {
            let Some(outcome) = while_shown.await else { return self.visit.refresh() };
            self.outcome.try_set(outcome.map_err(|problem| self.visit.explain(&problem)));
            self.busy.try_set(false);
            keep_focus();
        });
    }

    pub fn is_busy(self) -> bool {
        self.busy.try_get() == Some(true)
    }

    /// The message of a call that went well, if it gave one.
    pub fn success(self) -> Option<String> {
        self.outcome.try_get()?.ok().filter(|message| !message.is_empty())
    }

    pub fn refuse(self, reason: impl Into<String>) {
        self.outcome.set(Err(reason.into()));
    }

    pub fn clear(self) {
        self.outcome.set(Ok(String::new()));
    }

    pub fn error(self) -> AnyView {
        let (line, error) = (NodeRef::<html::P>::new(), move || self.outcome.try_get()?.err());
        Effect::new(move || {
            if let (Some(_), Some(line)) = (error(), line.get_untracked()) {
                reveal(line.into());
            }
        });
        view! { <p class="error" role="alert" node_ref=line>{error}</p> }.into_any()
    }

    pub fn status(self) -> AnyView {
        view! { {self.error()}<p class="success" role="status">{move || self.success()}</p> }
            .into_any()
    }

    pub fn button(
        self,
        class: &'static str,
        label: impl Into<String>,
        press: impl Fn() + 'static,
    ) -> AnyView {
        view! {
            <button
                type="button"
                class=class
                aria-busy=move || self.is_busy().to_string()
                disabled=move || self.visit.is_waiting()
                on:click=move |_| press()
            >
                {label.into()}
            </button>
        }
        .into_any()
    }

    /// `fields` and a button, with the outcome between them.
    pub fn form(
        self,
        button: &'static str,
        fields: impl IntoAny,
        send: impl Fn() + 'static,
    ) -> AnyView {
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            send();
        };
        view! {
            <form class="form" method="post" aria-busy=move || self.is_busy().to_string() on:submit=submit>
                // What was typed before the wasm took over would be lost.
                <fieldset disabled=move || self.visit.is_waiting()>
                    {fields.into_any()}
                    {self.status()}
                    <button class="button primary">{button}</button>
                </fieldset>
            </form>
        }
        .into_any()
    }
}
