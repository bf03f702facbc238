//! Setting up one-time codes.

use leptos::prelude::*;
use reelgraph_api::{PasswordProof, TotpCode, TotpSetup, TotpState};

use crate::{
    language::texts,
    loading::{fetch, loaded},
    session::Visit,
    widgets::{Field, Form, Submitted},
};

#[component]
pub fn CodesPanel() -> impl IntoView {
    let (t, visit, setup) = (texts(), Visit::get(), RwSignal::new(None::<TotpSetup>));
    let state = fetch(|| (), |client, ()| async move { client.totp().await });
    let proof = |fields: Submitted| PasswordProof { password: fields.get("codes_password") };
    let begin = move |fields| async move {
        setup.try_set(Some(visit.client().begin_totp(&proof(fields)).await?));
        Ok(None)
    };
    let enable = move |fields: Submitted| async move {
        visit.client().enable_totp(&TotpCode { code: fields.get("one_time_code") }).await?;
        state.refetch();
        Ok(None)
    };
    let disable = move |fields| async move {
        visit.client().disable_totp(&proof(fields)).await?;
        setup.try_set(None);
        state.refetch();
        Ok(None)
    };
    let password = move || view! { <Field name="codes_password" label=t.confirm_with_password purpose="current-password" /> };
    let step = move |enabled: bool| {
        match setup.get() {
        _ if enabled => view! {
            <p>{t.codes_on}</p>
            <Form button=t.turn_off_codes send=disable>{password()}</Form>
        }
        .into_any(),
        Some(setup) => view! {
            <p>{t.codes_scan}</p>
            <a class="qr-code" href=setup.uri aria-label=t.codes_picture inner_html=setup.qr_svg></a>
            <p><code>{setup.secret}</code></p>
            <Form button=t.turn_on_codes send=enable>
                <Field name="one_time_code" label=t.one_time_code purpose="one-time-code" />
            </Form>
        }
        .into_any(),
        None => view! {
            <p>{t.codes_off}</p>
            <Form button=t.set_up_codes send=begin>{password()}</Form>
        }
        .into_any(),
    }
    };
    view! {
        <section class="panel">
            <h2>{t.one_time_codes}</h2>
            {loaded(state, move |TotpState { enabled }| move || step(enabled))}
        </section>
    }
}
