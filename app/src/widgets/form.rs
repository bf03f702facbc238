//! Forms that call the API and show its answer.

use leptos::{ev::SubmitEvent, prelude::*};
use reelgraph_api::Problem;
use web_sys::{FormData, HtmlFormElement};

use super::Task;
use crate::{language::texts, session::Visit};

/// A form's fields as they were when it was sent. Reading them only then keeps what was typed, or
/// filled in by a password manager, before the page became interactive.
pub struct Submitted(FormData);

impl Submitted {
    pub fn get(&self, name: &str) -> String {
        self.0.get(name).as_string().unwrap_or_default()
    }
}

/// `send` may return a message to show. The form is then cleared for another use.
#[component]
pub fn Form<Call: Future<Output = Result<Option<String>, Problem>> + 'static>(
    button: &'static str,
    send: impl Fn(Submitted) -> Call + 'static,
    #[prop(optional)] dangerous: bool,
    children: Children,
) -> impl IntoView {
    let (visit, task) = (Visit::get(), Task::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: HtmlFormElement = event_target(&event);
        let Ok(fields) = FormData::new_with_form(&form) else { return };
        let call = send(Submitted(fields));
        task.run(|_| async move { Ok(call.await?.inspect(|_| form.reset()).unwrap_or_default()) });
    };
    view! {
        <form class="form" method="post" aria-busy=move || task.is_busy().to_string() on:submit=submit>
            {children()}
            {task.status()}
            <button
                class=if dangerous { "button danger" } else { "button primary" }
                disabled=move || visit.is_waiting()
            >
                {button}
            </button>
        </form>
    }
}

/// `hint` is shown under the field as it is typed in, with whether it is good news.
#[component]
pub fn Field(
    name: &'static str,
    label: &'static str,
    /// The field's `autocomplete` purpose, which also decides whether it hides what is typed.
    #[prop(default = "off")]
    purpose: &'static str,
    #[prop(optional)] typed: Option<RwSignal<String>>,
    #[prop(optional, into)] hint: Signal<Option<(bool, &'static str)>>,
) -> impl IntoView {
    let (t, visit, hint_id, revealed) =
        (texts(), Visit::get(), format!("{name}-hint"), RwSignal::new(false));
    let reveal = (purpose == "new-password").then(|| {
        view! {
            <button type="button" class="link reveal" aria-controls=name disabled=move || visit.is_waiting() on:click=move |_| revealed.update(|shown| *shown = !*shown)>
                {move || if revealed.get() { t.hide } else { t.show }}
            </button>
        }
    });
    view! {
        <div class="field">
            <label for=name>{label}</label>
            <input
                id=name
                name=name
                type=move || if purpose.ends_with("password") && !revealed.get() { "password" } else { "text" }
                autocomplete=purpose
                autocapitalize="none"
                spellcheck="false"
                required
                aria-describedby=hint_id.clone()
                on:input:target=move |event| _ = typed.map(|typed| typed.set(event.target().value()))
            />
            {reveal}
            <p
                id=hint_id
                aria-live="polite"
                class=move || if matches!(hint.get(), Some((true, _))) { "success" } else { "hint" }
            >
                {move || hint.get().map(|(_, text)| text)}
            </p>
        </div>
    }
}
