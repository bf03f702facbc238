//! A query's rows, and the preview of a write.

use leptos::prelude::*;
use reelgraph_api::{Preview, QueryResult};
use reelgraph_app::language::fill;
use serde_json::Value;

use super::{Console, export};
use crate::{
    changes::edit_list,
    parts::{grid, grouped},
};

/// The heading and then the cells of each row. Rows that are not objects make one column.
fn tabulate(rows: &[Value]) -> Vec<Vec<String>> {
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut columns: Vec<String> = Vec::new();
    for key in rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys()) {
        if !columns.contains(key) {
            columns.push(key.clone());
        }
    }
    if columns.is_empty() || !rows.iter().all(Value::is_object) {
        return [vec!["value".to_owned()]]
            .into_iter()
            .chain(rows.iter().map(|row| vec![text(row)]))
            .collect();
    }
    let cells: Vec<_> =
        rows.iter().map(|row| columns.iter().map(|column| text(&row[column])).collect()).collect();
    [vec![columns], cells].concat()
}

pub fn view(console: Console, result: QueryResult, dismiss: impl Fn() + Copy + 'static) -> AnyView {
    let (t, task, shown) = (console.t, console.task, result.rows.len());
    let count =
        fill(t("Rows: {} · {} ms"), &[&grouped(result.total_rows), &grouped(result.milliseconds)]);
    let cut = (shown < result.total_rows).then(|| {
        let said = t("The result was cut: only the first {} of {} rows are here. Narrow the query, or page it with LIMIT.");
        view! { <p class="callout">{fill(said, &[&grouped(shown), &grouped(result.total_rows)])}</p> }
    });
    let (table, rows) = (StoredValue::new(tabulate(&result.rows)), StoredValue::new(result.rows));
    let open = RwSignal::new(result.graph.vertices.is_empty() && result.preview.is_none());
    let cells = move || {
        let table = table.read_value();
        let headings: Vec<_> = table[0].iter().map(String::as_str).collect();
        let row = |cells: &Vec<String>| cells.iter().map(|cell| cell.clone().into_any()).collect();
        (open.get() && shown > 0).then(|| grid(t("Rows"), &headings, table[1..].iter().map(row)))
    };
    let json = move || {
        export::save(
            "rows.json",
            &serde_json::to_string_pretty(&*rows.read_value()).expect("rows are JSON"),
        )
    };
    view! {
        <div class="toolbar">
            <p class="count" role="status">{count}</p>
            {move || task.button("chip", if open.get() { t("Hide rows") } else { t("Show rows") }, move || open.update(|open| *open = !*open))}
            {task.button("chip", t("Rows as CSV"), move || export::save("rows.csv", &export::csv(table.get_value())))}
            {task.button("chip", t("Rows as JSON"), json)}
        </div>
        {cut}
        {cells}
        {result.preview.map(|preview| previewed(console, preview, dismiss))}
    }
    .into_any()
}

fn previewed(
    console: Console,
    Preview { id, edits }: Preview,
    dismiss: impl Fn() + Copy + 'static,
) -> AnyView {
    let (t, task) = (console.t, console.task);
    if edits.total == 0 {
        return view! { <p class="callout">{t("This query would change nothing.")}</p> }.into_any();
    }
    let commit = move || {
        let id = id.clone();
        task.run(|client| async move {
            let edited = client.commit_preview(&id).await?;
            dismiss();
            console.after(&client, edited).await
        });
    };
    view! {
        <section class="preview-of-write">
            <h2>{fill(t("Nothing has changed yet. Records that this would touch: {}"), &[&grouped(edits.total)])}</h2>
            {edit_list(edits)}
            <div class="buttons">{task.button("button primary", t("Commit"), commit)}{task.button("button", t("Discard"), dismiss)}</div>
        </section>
    }
    .into_any()
}
