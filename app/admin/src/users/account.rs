//! One account, and what an admin can do with it.

use leptos::prelude::*;
use reelgraph_api::{Account, Amount, Role, ShopperView};
use reelgraph_app::{
    history::History,
    language::fill,
    loading::{fetch, loaded},
    location::link,
    session::Visit,
    widgets::Heading,
};

use super::see_as::see_as;
use crate::{
    parts::{Input, Panel, Task, amount},
    words::translator,
};

pub fn one(username: String) -> AnyView {
    let t = translator();
    let shopper =
        fetch(move || username.clone(), |client, name| async move { client.see_as(&name).await });
    loaded(shopper, move |shopper: ShopperView| {
        let (name, account) =
            (shopper.account.username.clone(), RwSignal::new(shopper.account.clone()));
        view! {
            <div class="head">
                <Heading text=name.clone() />
                <a class="button" href=link("/admin/graph", &[("shopper", &shopper.account.handle())])>{t("Draw their ripple sets")}</a>
            </div>
            <div class="sided">
                {see_as(shopper)}
                <div class="panels">{credit(account)}{access(account)}</div>
            </div>
        }
    })
}

fn credit(account: RwSignal<Account>) -> AnyView {
    let (t, task, visit, typed) =
        (translator(), Task::new(), Visit::get(), RwSignal::new(String::new()));
    let adjust = move |grants: bool| {
        task.run(|client| async move {
            let amount = Amount { cents: amount(t, &typed.get_untracked())? };
            let handle = account.get_untracked().handle();
            let granted = match grants {
                true => client.grant_credit(&handle, &amount).await?,
                false => client.deduct_credit(&handle, &amount).await?,
            };
            let message = fill(t("{} now has {}."), &[&granted.username, &granted.credit_cents]);
            account.set(granted);
            typed.set(String::new());
            visit.refresh();
            Ok(message)
        });
    };
    let form = task.form(
        t("Grant credit"),
        view! { <Input label=t("Amount in dollars") value=typed required=true /> },
        move || adjust(true),
    );
    let take_back = task.button("button", t("Take this amount back"), move || adjust(false));
    view! {
        <Panel title=t("Credit")>
            <p class="balance">{move || account.read().credit_cents.to_string()}</p>
            {form}
            {take_back}
        </Panel>
    }
    .into_any()
}

fn access(account: RwSignal<Account>) -> AnyView {
    let (t, task, visit, history) = (translator(), Task::new(), Visit::get(), History::get());
    let name = move || account.get_untracked().handle();
    let confirmed = move |question| {
        window().confirm_with_message(&fill(question, &[&account.get_untracked().username]))
            == Ok(true)
    };
    let set_role = move |role| {
        let is_own =
            visit.account.get_untracked().is_some_and(|own| own.id == account.read_untracked().id);
        if is_own
            && !confirmed(t("{} is you. Give up being an admin? Only another admin can undo that."))
        {
            return;
        }
        task.run(|client| async move {
            account.set(client.set_role(&name(), role).await?);
            visit.refresh();
            Ok(t("Saved.").to_owned())
        });
    };
    let reset = move || {
        if confirmed(t("Sign {} out everywhere, and replace their password?")) {
            task.run(|client| async move {
                let given = client.reset_password(&name()).await?;
                Ok(fill(
                    t("{} can sign in once with this password, which is shown only now: {}"),
                    &[&given.username, &given.password],
                ))
            });
        }
    };
    let delete = move || {
        if confirmed(t("Delete {}, with their library, credit and ratings? This cannot be undone."))
        {
            task.run(|client| async move {
                client.remove_account(&name()).await?;
                visit.refresh();
                history.replace("/admin/users");
                Ok(String::new())
            });
        }
    };
    let role = move || match account.read().role {
        Role::Admin => task.button("button", t("Make a shopper"), move || set_role(Role::Shopper)),
        Role::Shopper => task.button("button", t("Make an admin"), move || set_role(Role::Admin)),
    };
    let (reset, delete) = (
        task.button("button", t("Reset password"), reset),
        task.button("button danger", t("Delete account"), delete),
    );
    view! {
        <Panel title=t("Access")>
            <div class="buttons">{role}{reset}{delete}</div>
            {task.status()}
        </Panel>
    }
    .into_any()
}
