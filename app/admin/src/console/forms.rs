//! Forms that add, change, merge and delete nodes, edges and relations.

use leptos::{ev::SubmitEvent, prelude::*};
use reelgraph_api::{Code, GraphEdit, Link, Problem, Vertex};
use reelgraph_app::session::Visit;

use super::Console;
use crate::{
    parts::{Input, Picker, Select},
    words::Translator,
};

/// A node that is picked by name. Typing over the name unpicks it.
#[derive(Clone, Copy)]
pub struct Chosen {
    typed: RwSignal<String>,
    /// Its id and name.
    picked: RwSignal<Option<(String, String)>>,
}

impl Chosen {
    pub fn new() -> Self {
        Self { typed: RwSignal::default(), picked: RwSignal::new(None) }
    }

    fn of(id: &str, name: String) -> Self {
        Self {
            typed: RwSignal::new(name.clone()),
            picked: RwSignal::new(Some((id.to_owned(), name))),
        }
    }

    pub fn id(self, t: Translator) -> Result<String, Problem> {
        let picked =
            self.picked.get_untracked().filter(|(_, name)| *name == self.typed.get_untracked());
        picked.map(|(id, _)| id).ok_or_else(|| {
            Problem::new(Code::Invalid, t("Pick each name from the list that opens as you type."))
        })
    }

    pub fn picker(
        self,
        id: &'static str,
        label: &'static str,
        kind: Signal<Option<String>>,
    ) -> AnyView {
        let choose =
            Callback::new(move |found: Vertex| self.picked.set(Some((found.id, found.name))));
        view! { <Picker id label kind typed=self.typed choose /> }.into_any()
    }
}

/// Its outcome is shown in the console's one place for that.
pub fn plain_form(
    button: &'static str,
    fields: impl IntoAny,
    send: impl Fn() + 'static,
) -> AnyView {
    let visit = Visit::get();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        send();
    };
    view! {
        <form class="row" on:submit=submit>
            {fields.into_any()}
            <button class="button" disabled=move || visit.is_waiting()>{button}</button>
        </form>
    }
    .into_any()
}

fn edit_form(
    console: Console,
    button: &'static str,
    fields: impl IntoAny,
    read: impl Fn() -> Result<GraphEdit, Problem> + 'static,
) -> AnyView {
    plain_form(button, fields, move || match read() {
        Ok(edit) => console.edit(edit),
        Err(problem) => console.task.refuse(problem.detail),
    })
}

/// A choice among names from the schema, which follows it as it changes.
fn schema_choice(
    console: Console,
    label: &'static str,
    value: RwSignal<String>,
    name: fn(&reelgraph_api::RelationShown) -> &String,
) -> AnyView {
    let names = Memo::new(move |_| {
        console
            .schema
            .read()
            .relations
            .iter()
            .map(name)
            .cloned()
            .collect::<std::collections::BTreeSet<_>>()
    });
    Effect::new(move || {
        if !names.read().contains(&value.get_untracked()) {
            value.set(names.read().first().cloned().unwrap_or_default());
        }
    });
    (move || view! { <Select label value options=names.get().into_iter().map(|name| (name.clone(), name)).collect() /> }).into_any()
}

/// The fields of an edge, and a way to read them.
fn edge_fields(
    console: Console,
    ids: [&'static str; 2],
    start: Option<&Link>,
) -> (AnyView, impl Fn() -> Result<Link, Problem> + use<>) {
    let t = console.t;
    let end = |id: Option<&String>| {
        id.map_or_else(Chosen::new, |id| Chosen::of(id, console.scene.read_value().name(id)))
    };
    let (film, node) = (end(start.map(|link| &link.film)), end(start.map(|link| &link.node)));
    let relation = RwSignal::new(start.map(|link| link.relation.clone()).unwrap_or_default());
    let kind = Signal::derive(move || {
        console
            .schema
            .read()
            .relations
            .iter()
            .find(|known| known.name == relation.get())
            .map(|known| known.kind.clone())
    });
    let fields = (
        film.picker(ids[0], t("Film"), Some("film".to_owned()).into()),
        schema_choice(console, t("Relation"), relation, |relation| &relation.name),
        node.picker(ids[1], t("Node"), kind),
    );
    (fields.into_any(), move || {
        Ok(Link { film: film.id(t)?, relation: relation.get_untracked(), node: node.id(t)? })
    })
}

pub fn adding(console: Console) -> AnyView {
    let t = console.t;
    let [kind, name, relation, target] = [(); 4].map(|()| RwSignal::new(String::new()));
    let node_fields = (
        schema_choice(console, t("Kind"), kind, |relation| &relation.kind),
        view! { <Input label=t("Name") value=name required=true /> },
    );
    let (edge_fields, edge) = edge_fields(console, ["new-film", "new-node"], None);
    // Two people may share a name, so one that stayed in the box would be added again by Enter.
    Effect::watch(move || console.edition.get(), move |_, _, _| name.set(String::new()), false);
    let relation_fields = view! {
        <Input label=t("New relation") value=relation required=true placeholder="filmed_in" />
        <Input label=t("Leads to the kind") value=target required=true placeholder="city" />
    };
    (
        edit_form(console, t("Add node"), node_fields, move || {
            Ok(GraphEdit::AddNode { kind: kind.get_untracked(), name: name.get_untracked() })
        }),
        edit_form(console, t("Add edge"), edge_fields, move || {
            Ok(GraphEdit::AddEdge { edge: edge()? })
        }),
        edit_form(console, t("Add relation"), relation_fields, move || {
            Ok(GraphEdit::AddRelation {
                name: relation.get_untracked(),
                kind: target.get_untracked(),
            })
        }),
    )
        .into_any()
}

pub fn edge_editor(console: Console, link: Link) -> AnyView {
    let (t, (fields, changed), edge) = (
        console.t,
        edge_fields(console, ["edge-film", "edge-node"], Some(&link)),
        StoredValue::new(link),
    );
    view! {
        <h2>{t("Edge")}</h2>
        {edit_form(console, t("Change edge"), fields, move || Ok(GraphEdit::ChangeEdge { edge: edge.get_value(), to: changed()? }))}
        {console.task.button("button danger", t("Delete edge"), move || console.edit(GraphEdit::DeleteEdge { edge: edge.get_value() }))}
    }
    .into_any()
}

pub fn vertex_editor(console: Console, vertex: Vertex) -> AnyView {
    let (t, id, name, into) =
        (console.t, StoredValue::new(vertex.id), RwSignal::new(vertex.name), Chosen::new());
    let rename =
        move || Ok(GraphEdit::RenameNode { id: id.get_value(), name: name.get_untracked() });
    let merge = (vertex.kind != "film").then(|| {
        let fields = into.picker("merge-into", t("Merge into"), Some(vertex.kind).into());
        edit_form(console, t("Merge"), fields, move || {
            Ok(GraphEdit::MergeNodes { id: id.get_value(), into: into.id(t)? })
        })
    });
    view! {
        <details>
            <summary>{t("Edit")}</summary>
            {edit_form(console, t("Rename"), view! { <Input label=t("Name") value=name required=true /> }, rename)}
            {merge}
            {console.task.button("button danger", t("Delete, with its edges"), move || console.edit(GraphEdit::DeleteNode { id: id.get_value() }))}
        </details>
    }
    .into_any()
}
