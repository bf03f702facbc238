//! The admin's page.

use http::StatusCode;
use leptos::prelude::*;
use reelgraph_api::{Amount, Cents, Code, Problem};

use crate::{
    language::{fill, texts},
    location::set_status,
    session::Visit,
    widgets::{Empty, Field, Form, Heading, Submitted},
};

#[component]
pub fn AdminPage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let heading = view! { <Heading text=t.admin /> };
    if !visit.is_admin() {
        set_status(StatusCode::FORBIDDEN);
        return (heading, view! { <Empty title=t.admins_only text=t.admins_only_text /> })
            .into_any();
    }
    let amount = move |typed: String| {
        let cents = typed.parse().ok().filter(|cents: &Cents| cents.0 > 0);
        cents.map(|cents| Amount { cents }).ok_or_else(|| Problem::new(Code::Invalid, t.bad_amount))
    };
    let grant = move |fields: Submitted| async move {
        let account = visit
            .client()
            .grant_credit(fields.get("username").trim(), &amount(fields.get("grant"))?)
            .await?;
        visit.refresh();
        Ok(Some(fill(t.credit_granted, &[&account.username, &account.credit_cents])))
    };
    let issue = move |fields: Submitted| async move {
        let gift = visit.client().issue_gift_code(&amount(fields.get("gift"))?).await?;
        Ok(Some(fill(t.gift_code_issued, &[&gift.code])))
    };
    view! {
        {heading}
        <div class="panels">
            <section class="panel">
                <h2>{t.grant_credit}</h2>
                <Form button=t.grant_credit send=grant>
                    <Field name="username" label=t.username />
                    <Field name="grant" label=t.amount_in_dollars />
                </Form>
            </section>
            <section class="panel">
                <h2>{t.issue_gift_code}</h2>
                <Form button=t.issue_gift_code send=issue>
                    <Field name="gift" label=t.worth_in_dollars />
                </Form>
            </section>
            <ImportGuide />
        </div>
    }
    .into_any()
}

#[component]
pub fn ImportGuide() -> impl IntoView {
    let t = texts();
    view! {
        <section class="panel">
            <h2>{t.add_films}</h2>
            <p>{t.import_text}</p>
            <pre>"reelgraph import --data DIR path/to/movielens\nreelgraph train --data DIR"</pre>
            <p>{t.import_demo_text}</p>
            <pre>"reelgraph serve --data DIR --demo"</pre>
        </section>
    }
}
