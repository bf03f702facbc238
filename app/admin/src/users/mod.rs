//! Finding and adding accounts, and gift codes.

mod account;
mod see_as;

use leptos::prelude::*;
use reelgraph_api::{Amount, Invitation, ListedAccount, Page, Role};
use reelgraph_app::{
    language::fill,
    loading::{fetch, loaded, use_page},
    widgets::{Heading, date, pager},
};

pub use self::account::one;
use crate::{
    films::use_lookup,
    parts::{Check, Input, Panel, Task, amount, badge, cells, grid, grouped, search_filter},
    words::translator,
};

pub fn list() -> AnyView {
    let (t, lookup, page) = (translator(), use_lookup(), use_page());
    let accounts = fetch(
        move || (lookup(), page()),
        |client, (lookup, page)| async move { client.accounts(&lookup, &page).await },
    );
    let row = move |ListedAccount { account, imported }| {
        let role = match (account.role, imported) {
            (Role::Admin, _) => badge("good", t("Admin")),
            (_, false) => badge("", t("Shopper")),
            (_, true) => badge("", t("Imported")),
        };
        let href = format!("/admin/users/{}", account.handle());
        cells![
            view! { <a href=href>{account.username}</a> },
            role,
            account.credit_cents.to_string(),
            date(account.created_at)
        ]
    };
    let show = move |page: Page<ListedAccount>| {
        let (pager, count) = (pager(&page), fill(t("Accounts: {}"), &[&grouped(page.total)]));
        let table = grid(
            t("Users"),
            &[t("Username"), t("Role"), t("Credit"), t("Joined")],
            page.items.into_iter().map(row),
        );
        (view! { <p class="count" role="status">{count}</p> }, table, pager)
    };
    let kinds = [
        ("", t("Everyone")),
        ("shopper", t("Shoppers")),
        ("admin", t("Admins")),
        ("imported", t("Imported raters")),
    ];
    view! {
        <Heading text=t("Users") />
        <div class="sided">
            <div>{search_filter(t("Find an account"), &kinds)}{loaded(accounts, show)}</div>
            <div class="panels">{invitation(move || accounts.refetch())}{gift_code()}</div>
        </div>
    }
    .into_any()
}

fn invitation(added: impl Fn() + Copy + 'static) -> AnyView {
    let (t, task, name, admin) =
        (translator(), Task::new(), RwSignal::new(String::new()), RwSignal::new(false));
    let invite = move || {
        let role = if admin.get_untracked() { Role::Admin } else { Role::Shopper };
        task.run(|client| async move {
            let given = client
                .invite(&Invitation { username: name.get_untracked().trim().to_owned(), role })
                .await?;
            name.set(String::new());
            admin.set(false);
            added();
            Ok(fill(
                t("{} can sign in once with this password, which is shown only now: {}"),
                &[&given.username, &given.password],
            ))
        });
    };
    let fields = view! { <Input label=t("Username") value=name required=true /><Check label=t("Make them an admin") value=admin /> };
    let form = task.form(t("Add account"), fields, invite);
    view! { <Panel title=t("Add an account")>{form}</Panel> }.into_any()
}

fn gift_code() -> AnyView {
    let (t, task, worth) = (translator(), Task::new(), RwSignal::new(String::new()));
    let issue = move || {
        task.run(|client| async move {
            let gift = client
                .issue_gift_code(&Amount { cents: amount(t, &worth.get_untracked())? })
                .await?;
            Ok(fill(t("Copy this code now, as it is shown only once: {}"), &[&gift.code]))
        });
    };
    let form = task.form(
        t("Issue a gift code"),
        view! { <Input label=t("Worth in dollars") value=worth required=true /> },
        issue,
    );
    view! { <Panel title=t("Gift codes")>{form}</Panel> }.into_any()
}
