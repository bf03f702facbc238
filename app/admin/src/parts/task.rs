//! A call to the API that a button or form starts, and what came of it.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use reelgraph_api::{Client, Problem};
use reelgraph_app::{
    language::{Texts, texts},
    session::Visit,
};

#[derive(Clone, Copy)]
pub struct Task {
    visit: Visit,
    texts: &'static Texts,
    pub busy: RwSignal<bool>,
    pub outcome: RwSignal<Result<String, String>>,
}

impl Task {
    pub fn new() -> Self {
        Self {
            visit: Visit::get(),
            texts: texts(),
            busy: RwSignal::new(false),
            outcome: RwSignal::new(Ok(String::new())),
        }
    }

    /// `call` gives a message to show, which may be empty. It is not started while another runs.
    pub fn run<Call: Future<Output = Result<String, Problem>> + 'static>(
        self,
        call: impl FnOnce(Client) -> Call,
    ) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.outcome.set(Ok(String::new()));
        let mut call = Box::pin(call(self.visit.client()));
        // Once its page is gone it goes no further, as the signals that it would use are gone too.
        let while_shown = std::future::poll_fn(move |context| match self.busy.is_disposed() {
            true => std::task::Poll::Ready(Ok(String::new())),
            false => call.as_mut().poll(context),
        });
        spawn_local(async move {
            let outcome = while_shown.await.inspect_err(|problem| self.visit.take_note(problem));
            self.outcome.try_set(outcome.map_err(|problem| self.texts.problem(&problem)));
            self.busy.try_set(false);
        });
    }

    pub fn status(self) -> AnyView {
        view! {
            <p class="error" role="alert">{move || self.outcome.get().err()}</p>
            <p class="success" role="status">{move || self.outcome.get().ok().filter(|message| !message.is_empty())}</p>
        }
        .into_any()
    }

    pub fn button(
        self,
        class: &'static str,
        label: impl Into<String>,
        press: impl Fn() + 'static,
    ) -> AnyView {
        view! {
            <button type="button" class=class disabled=move || self.visit.is_waiting() on:click=move |_| press()>{label.into()}</button>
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
            <form class="form" method="post" aria-busy=move || self.busy.get().to_string() on:submit=submit>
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
