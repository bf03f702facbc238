//! The account page: credit, password, data, and leaving.

mod codes;
mod signing_in;

use leptos::prelude::*;
use reelgraph_api::{
    AccountDeletion, GiftCode, LedgerEntry, LedgerKind, PREFIX, Page, PasswordChange,
};

pub use self::signing_in::{RegisterPage, SignInPage};
use self::{codes::CodesPanel, signing_in::strength_hint};
use crate::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    session::Visit,
    widgets::{Field, Form, Heading, Submitted, Task, date, table},
};

/// A fresh page load leaves nothing of the account in memory.
fn leave() {
    _ = window().location().assign("/");
}

#[component]
pub fn AccountPage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let username =
        visit.account.get_untracked().map(|account| account.username).unwrap_or_default();
    // An admin may have granted credit since the visit began.
    Effect::new(move || visit.refresh());
    let task = Task::new();
    let sign_out = move || {
        task.run(|client| async move {
            client.sign_out().await?;
            leave();
            Ok(String::new())
        });
    };
    let must_choose = Memo::new(move |_| visit.must_choose_password());
    let panels = {
        let username = username.clone();
        move || match must_choose.get() {
            true => view! {
                <p class="callout">{t.must_choose_password}</p>
                <PasswordPanel username=username.clone() first=true />
            }
            .into_any(),
            false => view! {
                <CreditPanel />
                <PasswordPanel username=username.clone() first=false />
                {untrack(|| visit.is_admin()).then(|| view! { <CodesPanel /> })}
                <DataPanels />
            }
            .into_any(),
        }
    };
    view! {
        <Heading text=t.account />
        <div class="panels">
            <div class="panel who">
                <p>{fill(t.signed_in_as, &[&username])}</p>
                {move || (!must_choose.get()).then(|| task.button("button", t.sign_out, sign_out))}
                {task.error()}
            </div>
            {panels}
        </div>
    }
}

#[component]
fn CreditPanel() -> impl IntoView {
    let (t, visit, page) = (texts(), Visit::get(), use_page());
    let credit = Memo::new(move |_| {
        visit.account.read().as_ref().map(|account| account.credit_cents.to_string())
    });
    let ledger = fetch(
        move || (page(), credit.get()),
        |client, (page, _)| async move { client.ledger(&page).await },
    );
    let redeem = move |fields: Submitted| async move {
        let amount = visit.client().redeem(&GiftCode { code: fields.get("code") }).await?;
        visit.refresh();
        Ok(Some(fill(t.credit_added, &[&amount.cents])))
    };
    let cells = move |entry: LedgerEntry| {
        let what = match entry.kind {
            LedgerKind::Welcome => t.welcome_credit.to_owned(),
            LedgerKind::Grant => t.granted_credit.to_owned(),
            LedgerKind::Deduction => t.deducted_credit.to_owned(),
            LedgerKind::GiftCode => t.gift_code.to_owned(),
            LedgerKind::Purchase => entry.title.unwrap_or_default(),
        };
        [date(entry.at), what.into_any(), entry.cents.to_string().into_any()]
    };
    let entries = move |page: Page<LedgerEntry>| {
        (page.total > 0).then(|| table([t.date, t.entry, t.amount], page, cells))
    };
    view! {
        <section class="panel">
            <h2>{t.your_credit}</h2>
            <p class="balance">{credit}</p>
            <Form button=t.redeem send=redeem>
                <Field name="code" label=t.gift_code />
            </Form>
            {loaded(ledger, entries)}
        </section>
    }
}

/// The `first` password of an account's own replaces a one-time one, which is not asked for again.
#[component]
fn PasswordPanel(username: String, first: bool) -> impl IntoView {
    let (t, visit, typed) = (texts(), Visit::get(), RwSignal::new(String::new()));
    let change = move |fields: Submitted| async move {
        let change = PasswordChange {
            current_password: fields.get("current_password"),
            new_password: fields.get("new_password"),
        };
        visit.client().change_password(&change).await?;
        typed.try_set(String::new());
        if first {
            visit.notice.set(Some(t.password_changed.to_owned()));
            visit.refresh();
        }
        Ok(Some(t.password_changed.to_owned()))
    };
    let hint = strength_hint(typed, username.clone().into());
    view! {
        <section class="panel">
            <h2>{t.password}</h2>
            <Form button=t.change_password send=change>
                <input hidden autocomplete="username" value=username />
                <Show when=move || !first>
                    <Field name="current_password" label=t.current_password purpose="current-password" />
                </Show>
                <Field name="new_password" label=t.new_password purpose="new-password" typed hint />
            </Form>
        </section>
    }
}

#[component]
fn DataPanels() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let delete = move |fields: Submitted| async move {
        visit
            .client()
            .delete_account(&AccountDeletion { password: fields.get("password") })
            .await?;
        leave();
        Ok(None)
    };
    view! {
        <section class="panel">
            <h2>{t.your_data}</h2>
            <p>{t.export_text}</p>
            <a class="button" href=format!("{PREFIX}/me/export") download="">{t.export}</a>
            <a class="button" href="/import">{t.import_instead}</a>
        </section>
        <section class="panel">
            <h2>{t.delete_account}</h2>
            <p>{t.delete_text}</p>
            <Form button=t.delete_for_good send=delete dangerous=true>
                <Field name="password" label=t.confirm_with_password purpose="current-password" />
            </Form>
        </section>
    }
}
