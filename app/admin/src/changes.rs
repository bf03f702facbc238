//! The audit log.

use leptos::prelude::*;
use reelgraph_api::{Action, AuditEntry, EditShown, Edits, Page};
use reelgraph_app::{
    language::{fill, texts},
    loading::{fetch, loaded, use_page},
    widgets::{Empty, Heading, date_and_time, pager},
};

use crate::{
    parts::{Task, badge, grouped},
    words::translator,
};

pub fn page() -> AnyView {
    let (t, task) = (translator(), Task::new());
    let log = fetch(use_page(), |client, page| async move { client.changes(&page).await });
    let undo = move |number| {
        task.run(|client| async move {
            client.undo(number).await?;
            log.refetch();
            Ok(fill(t("Change {} is undone."), &[&number]))
        });
    };
    let entry = move |entry: AuditEntry| {
        let AuditEntry { number, .. } = entry;
        let undone = entry.undone_by.map(|later| fill(t("Undone by change {}"), &[&later]));
        let details = (entry.edits.total > 0).then(|| {
            view! {
                <details>
                    <summary>{fill(t("Records touched: {}"), &[&grouped(entry.edits.total)])}</summary>
                    {edit_list(entry.edits)}
                </details>
            }
        });
        view! {
            <li>
                <div>
                    <p>{entry.summary}</p>
                    <small>{format!("#{number} · {} · ", entry.by)}{date_and_time(entry.at)}</small>
                    {details}
                </div>
                {entry.can_undo.then(|| task.button("button", t("Undo"), move || undo(number)))}
                {undone.map(|text| view! { <small>{text}</small> })}
            </li>
        }
    };
    let show = move |page: Page<AuditEntry>| {
        match page.total {
        0 => view! { <Empty title=t("No changes yet") text=t("Every edit to a film or the graph is listed here, and can be undone.") /> }.into_any(),
        _ => {
            let pager = pager(&page);
            view! { <ul class="log">{page.items.into_iter().map(entry).collect_view()}</ul>{pager} }.into_any()
        }
    }
    };
    view! {
        <Heading text=t("Changes") />
        <div class="pinned-status">{task.status()}</div>
        {loaded(log, show)}
    }
    .into_any()
}

pub fn edit_list(edits: Edits) -> AnyView {
    let (t, texts) = (translator(), texts());
    let left_out = edits.total - edits.shown.len();
    let edit = |edit: EditShown| {
        let action = match edit.action {
            Action::Added => badge("good", t("Added")),
            Action::Changed => badge("", t("Changed")),
            Action::Removed => badge("bad", t("Removed")),
        };
        let fields = edit.fields.into_iter().map(|change| {
            view! { <p><code>{change.field}</code>" "<del>{change.before}</del>" "<ins>{change.after}</ins></p> }
        });
        view! { <li>{action}" "<small>{texts.term(&edit.kind)}</small>" "{edit.name}{fields.collect_view()}</li> }
    };
    view! {
        <ul class="edits" tabindex="0">{edits.shown.into_iter().map(edit).collect_view()}</ul>
        {(left_out > 0).then(|| view! { <p class="hint">{fill(t("{} more are not listed."), &[&grouped(left_out)])}</p> })}
    }
    .into_any()
}
