//! Signing in and signing up.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Code, Credentials, PasswordStrength, SignIn, check_username};

use crate::{
    language::texts,
    location::{link, redirect, use_parameter, within_site},
    session::Visit,
    widgets::{Field, Form, Heading, Submitted},
};

/// The pause in typing after which the server is asked whether a name is free.
const TYPING_PAUSE: Duration = Duration::from_millis(250);

type Hint = Signal<Option<(bool, &'static str)>>;

fn credentials(fields: &Submitted) -> Credentials {
    Credentials {
        username: fields.get("username").trim().to_owned(),
        password: fields.get("password"),
    }
}

#[component]
pub fn SignInPage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let needs_code = RwSignal::new(false);
    let sign_in = move |fields: Submitted| async move {
        let Credentials { username, password } = credentials(&fields);
        let answer = visit
            .client()
            .sign_in(&SignIn { username, password, code: Some(fields.get("code")) })
            .await;
        if answer.as_ref().is_err_and(|problem| problem.code == Code::CodeNeeded) {
            needs_code.try_set(true);
        }
        visit.account.set(Some(answer?));
        Ok(None)
    };
    view! {
        <Gate title=t.sign_in other=(t.new_here, t.register, "/register")>
            <Form button=t.sign_in send=sign_in>
                <Field name="username" label=t.username purpose="username" />
                <Field name="password" label=t.password purpose="current-password" />
                <Show when=move || needs_code.get()>
                    <Field name="code" label=t.one_time_code purpose="one-time-code" />
                </Show>
            </Form>
        </Gate>
    }
}

#[component]
pub fn RegisterPage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let (username, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let (name_hint, password_hint) =
        (username_hint(username), strength_hint(password, username.into()));
    let register = move |fields: Submitted| async move {
        let (client, credentials) = (visit.client(), credentials(&fields));
        let registered = client.register(&credentials).await;
        if registered.as_ref().is_err_and(|problem| problem.code == Code::UsernameTaken) {
            // Has the hint ask again.
            username.notify();
        }
        registered?;
        let Credentials { username, password } = credentials;
        visit.account.set(Some(client.sign_in(&SignIn { username, password, code: None }).await?));
        Ok(None)
    };
    view! {
        <Gate title=t.register other=(t.have_account, t.sign_in, "/sign-in")>
            <Form button=t.register send=register>
                <Field name="username" label=t.username purpose="username" typed=username hint=name_hint />
                <Field name="password" label=t.password purpose="new-password" typed=password hint=password_hint />
            </Form>
        </Gate>
    }
}

/// Frames either form, and sends on whoever is signed in. `other` is a question, a label and the
/// path of the other form.
#[component]
fn Gate(
    title: &'static str,
    other: (&'static str, &'static str, &'static str),
    children: Children,
) -> impl IntoView {
    let (visit, next, (question, label, path)) = (Visit::get(), use_parameter("next"), other);
    let onward = move || {
        let account = visit.account.get()?;
        redirect(if account.must_choose_password {
            "/account".to_owned()
        } else {
            within_site(next.get_untracked())
        });
        Some(())
    };
    view! {
        <div class="gate panel">
            <Heading text=title />
            {children()}
            <p>{question}" "<a href=move || link(path, &[("next", &next.get().unwrap_or_default())])>{label}</a></p>
        </div>
        {onward}
    }
}

fn username_hint(typed: RwSignal<String>) -> Hint {
    let (t, visit, hint) = (texts(), Visit::get(), RwSignal::new(None));
    Effect::new(move || {
        let name = typed.read().trim().to_owned();
        if check_username(&name).is_err() {
            return hint.set((!name.is_empty()).then_some((false, t.bad_username)));
        }
        hint.set(None);
        let ask = async move {
            let answer = visit.client().availability(&name).await;
            if typed.try_get_untracked().is_some_and(|now| now.trim() == name) {
                hint.set(answer.ok().map(|name| {
                    (
                        name.available,
                        if name.available { t.username_free } else { t.username_taken },
                    )
                }));
            }
        };
        if let Ok(timer) = set_timeout_with_handle(move || spawn_local(ask), TYPING_PAUSE) {
            on_cleanup(move || timer.clear());
        }
    });
    hint.into()
}

pub fn strength_hint(typed: RwSignal<String>, username: Signal<String>) -> Hint {
    let t = texts();
    Signal::derive(move || {
        Some(match PasswordStrength::of(&typed.read(), username.read().trim()) {
            PasswordStrength::TooShort => (false, t.password_short),
            PasswordStrength::TooLong => (false, t.password_long),
            PasswordStrength::Guessable => (false, t.password_guessable),
            PasswordStrength::Fair => (true, t.password_fair),
            PasswordStrength::Strong => (true, t.password_strong),
        })
    })
}
