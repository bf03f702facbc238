//! The query editor, with its examples, history, saved queries and the schema.

use leptos::{ev::KeyboardEvent, html, prelude::*, task::spawn_local};
use reelgraph_api::{GraphQuery, NamedQuery, Notebook, QueryLanguage, QueryResult};
use reelgraph_app::{session::Visit, widgets::Choice};

use super::{Console, canvas::swatch, forms::plain_form, results, scene::Scene};
use crate::{
    parts::{Check, Input, Task, grouped},
    words::Translator,
};

fn examples(t: Translator) -> Vec<NamedQuery> {
    use QueryLanguage::{Gql, SurrealQl};
    let examples = [
        (
            t("Films and their directors"),
            Gql,
            "MATCH (f:film)-[:director]->(p:person)\nRETURN f, p LIMIT 50",
        ),
        (
            t("Who has acted with Tom Hanks"),
            Gql,
            "MATCH (a:person {name: 'Tom Hanks'})<-[:actor]-(f:film)-[:actor]->(b:person)\nRETURN f, b",
        ),
        (
            t("The busiest directors"),
            Gql,
            "MATCH (f:film)-[:director]->(p:person)\nRETURN p.name AS director, count(*) AS films\nGROUP BY p.name ORDER BY films DESC LIMIT 20",
        ),
        (
            t("Films with no director"),
            SurrealQl,
            "SELECT id, title, year FROM film\nWHERE array::len(->director) = 0",
        ),
        (
            t("Titles that hold a word"),
            SurrealQl,
            "SELECT id, title, ->has_genre->genre.name AS genres FROM film\nWHERE string::lowercase(title) CONTAINS 'star'",
        ),
        (
            t("Reprice old films (a write)"),
            SurrealQl,
            "UPDATE film SET price_cents = 199 WHERE year AND year < 1940 RETURN id, title",
        ),
    ];
    examples
        .into_iter()
        .map(|(name, language, query)| NamedQuery {
            name: name.to_owned(),
            language,
            query: query.to_owned(),
        })
        .collect()
}

/// The UTF-16 offset in `query` of the first `[line:column]` in an error.
fn position(error: &str, query: &str) -> Option<u32> {
    let (line, column) = error.split_once("--> [")?.1.split_once(']')?.0.split_once(':')?;
    let mut lines = query.split_inclusive('\n');
    let before: usize = lines
        .by_ref()
        .take(line.parse::<usize>().ok()?.checked_sub(1)?)
        .map(|line| line.encode_utf16().count())
        .sum();
    let within: usize = lines
        .next()?
        .chars()
        .take(column.parse::<usize>().ok()?.checked_sub(1)?)
        .map(char::len_utf16)
        .sum();
    u32::try_from(before + within).ok()
}

#[derive(Clone, Copy)]
struct Editor {
    text: RwSignal<String>,
    language: RwSignal<QueryLanguage>,
    notebook: RwSignal<Notebook>,
    visit: Visit,
}

impl Editor {
    fn read_notebook(self) {
        spawn_local(async move {
            _ = self.visit.client().notebook().await.map(|notebook| self.notebook.try_set(notebook))
        });
    }
}

pub fn editor(console: Console) -> AnyView {
    let (t, visit, task, area) =
        (console.t, Visit::get(), Task::new(), NodeRef::<html::Textarea>::new());
    let editor = Editor {
        text: RwSignal::new(examples(t).remove(0).query),
        language: RwSignal::default(),
        notebook: RwSignal::new(Notebook { saved: Vec::new(), history: Vec::new() }),
        visit,
    };
    let (write, result) = (RwSignal::new(false), RwSignal::new(None::<QueryResult>));
    Effect::new(move || editor.read_notebook());
    let run = move || {
        task.run(|client| async move {
            let query = GraphQuery {
                language: editor.language.get_untracked(),
                query: editor.text.get_untracked(),
                write: write.get_untracked(),
            };
            result.set(None);
            let answer = client.run_query(&query).await;
            editor.read_notebook();
            let at =
                answer.as_ref().err().and_then(|problem| position(&problem.detail, &query.query));
            if let Some((area, at)) = area.get_untracked().zip(at) {
                _ = area.focus().and(area.set_selection_range(at, at + 1));
            }
            let (answer, mut warning) = (answer?, String::new());
            if !answer.graph.vertices.is_empty() {
                console.selected.set(None);
                console.change_scene(|scene| *scene = Scene::default());
                warning = console.show(answer.graph.clone(), None);
            }
            result.set(Some(answer));
            Ok(warning)
        });
    };
    let run_on_enter = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            run();
        }
    };
    let cancel = move || spawn_local(async move { _ = visit.client().cancel_query().await });
    let languages = vec![
        ("gql".to_owned(), "GQL".to_owned()),
        ("surrealql".to_owned(), "SurrealQL".to_owned()),
    ];
    let language = Signal::derive(move || {
        if editor.language.get() == QueryLanguage::Gql { "gql" } else { "surrealql" }.to_owned()
    });
    let choose = move |name: &str| {
        editor.language.set(if name == "gql" {
            QueryLanguage::Gql
        } else {
            QueryLanguage::SurrealQl
        })
    };
    view! {
        <div class="query">
            <label class="field">
                <span>{t("Query (Ctrl+Enter runs it)")}</span>
                <textarea node_ref=area rows="4" spellcheck="false" autocapitalize="none" bind:value=editor.text on:keydown=run_on_enter></textarea>
            </label>
            <div class="row">
                {task.button("button primary", t("Run"), run)}
                {move || task.is_busy().then(|| task.button("button", t("Cancel"), cancel))}
                <Choice label=t("Language") options=languages chosen=language choose />
                <Check label=t("Allow writing") value=write />
            </div>
            {task.status()}
            {move || task.is_busy().then(|| view! { <p class="hint">{t("Running. The first query takes longer, as it copies the catalogue.")}</p> })}
            {move || result.get().map(|answer| untrack(|| results::view(console, answer, move || result.set(None))))}
            {shelves(console, editor)}
        </div>
    }
    .into_any()
}

fn shelves(console: Console, editor: Editor) -> AnyView {
    let (t, task, name) = (console.t, console.task, RwSignal::new(String::new()));
    let opener = move |query: NamedQuery| {
        let label =
            if query.name.is_empty() { format!("{:.160}", query.query) } else { query.name };
        task.button("plain", label, move || {
            editor.text.set(query.query.clone());
            editor.language.set(query.language);
        })
    };
    let list = move |queries: Vec<NamedQuery>| {
        queries.into_iter().map(|query| view! { <li>{opener(query)}</li> }).collect_view()
    };
    let save = move || {
        let query = NamedQuery {
            name: name.get_untracked(),
            language: editor.language.get_untracked(),
            query: editor.text.get_untracked(),
        };
        task.run(|client| async move {
            client
                .save_query(&query)
                .await
                .map(|()| editor.read_notebook())
                .map(|()| t("Saved.").to_owned())
        });
    };
    let saved = move |query: NamedQuery| {
        let name = query.name.clone();
        let forget = move || {
            let name = name.clone();
            task.run(|client| async move {
                client
                    .forget_query(&name)
                    .await
                    .map(|()| editor.read_notebook())
                    .map(|()| String::new())
            });
        };
        view! { <li>{opener(query)}{task.button("link", t("Delete"), forget)}</li> }
    };
    let schema = move || {
        let schema = console.schema.get();
        let kinds = schema.kinds.into_iter().map(|kind| {
            let fields = if kind.name == "film" { schema.film_fields.join(", ") } else { "id, name".to_owned() };
            view! { <li><p>{swatch(&kind.name)}<code>{kind.name}</code>" "<small>{fields}</small></p><small>{grouped(kind.count)}</small></li> }
        });
        let relations = schema.relations.into_iter().map(|relation| {
            view! { <li><code>{format!("(:film)-[:{}]->(:{})", relation.name, relation.kind)}</code><small>{grouped(relation.count)}</small></li> }
        });
        (kinds.collect_view(), relations.collect_view())
    };
    view! {
        <div class="shelves">
            <details name="shelf"><summary>{t("Examples")}</summary><ul>{list(examples(t))}</ul></details>
            <details name="shelf"><summary>{t("Schema")}</summary><ul>{schema}</ul></details>
            <details name="shelf"><summary>{t("History")}</summary><ul>{move || list(editor.notebook.get().history)}</ul></details>
            <details name="shelf">
                <summary>{t("Saved queries")}</summary>
                <ul>{move || editor.notebook.get().saved.into_iter().map(saved).collect_view()}</ul>
                {plain_form(t("Save"), view! { <Input label=t("Save this query as") value=name required=true /> }, save)}
            </details>
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_errors_line_and_column_become_a_place_in_the_box() {
        assert_eq!(position("Parse error\n --> [2:3]\n", "a😀\né😀x"), Some(7));
        assert_eq!(position("no place", "a"), None);
        assert_eq!(position("--> [9:1]", "a"), None);
    }
}
