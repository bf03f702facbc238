//! Forms that call the API and show its answer.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use reelgraph_api::Problem;
use web_sys::{FormData, HtmlFormElement};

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
    let (t, visit) = (texts(), Visit::get());
    let (busy, outcome) = (RwSignal::new(false), RwSignal::new(Ok::<Option<String>, String>(None)));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: HtmlFormElement = event_target(&event);
        let (false, Ok(fields)) = (busy.get(), FormData::new_with_form(&form)) else { return };
        busy.set(true);
        outcome.set(Ok(None));
        let call = send(Submitted(fields));
        spawn_local(async move {
            let answer = call.await.inspect_err(|problem| visit.take_note(problem));
            if matches!(answer, Ok(Some(_))) {
                form.reset();
            }
            // The form is gone by now if sending it led to another page.
            outcome.try_set(answer.map_err(|problem| t.problem(&problem)));
            busy.try_set(false);
        });
    };
    view! {
        <form class="form" method="post" aria-busy=move || busy.get().to_string() on:submit=submit>
            {children()}
            <p class="error" role="alert">{move || outcome.get().err()}</p>
            <p class="success" role="status">{move || outcome.get().ok().flatten()}</p>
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
    let hint_id = format!("{name}-hint");
    view! {
        <div class="field">
            <label for=name>{label}</label>
            <input
                id=name
                name=name
                type=if purpose.ends_with("password") { "password" } else { "text" }
                autocomplete=purpose
                autocapitalize="none"
                spellcheck="false"
                required
                aria-describedby=hint_id.clone()
                on:input:target=move |event| _ = typed.map(|typed| typed.set(event.target().value()))
            />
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
