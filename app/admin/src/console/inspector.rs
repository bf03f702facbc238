//! The selected node or edge: its details, and what can be done with it.

use leptos::{prelude::*, task::spawn_local};
use reelgraph_api::{Count, Expansion, PageQuery, Subgraph, VertexDetails};
use reelgraph_app::{language::fill, session::Visit};

use super::{Console, Selection, canvas::swatch, forms};
use crate::parts::grouped;

const PAGE: usize = 100;

/// Adds the next page of a node's neighbours, by one relation or by all.
pub fn expand(console: Console, id: String, relation: Option<String>) {
    let t = console.t;
    console.task.run(|client| async move {
        let key = (id.clone(), relation.clone().unwrap_or_default());
        let page = PageQuery {
            limit: Some(PAGE),
            cursor: console.scene.write_value().cursors.remove(&key),
        };
        let found = client.neighbours(&id, &Expansion { relation }, &page).await?;
        let more = found.page.next.is_some().then(|| {
            fill(
                t("There are {} in all. Expand again for the next 100."),
                &[&grouped(found.page.total)],
            )
        });
        console.scene.write_value().cursors.extend(found.page.next.map(|next| (key, next)));
        let warning =
            console.show(Subgraph { vertices: found.page.items, links: found.links }, Some(&id));
        console.connect(&client).await?;
        Ok(if warning.is_empty() { more.unwrap_or_default() } else { warning })
    });
}

pub fn view(console: Console) -> AnyView {
    let (t, visit, details) = (console.t, Visit::get(), RwSignal::new(None::<VertexDetails>));
    let selected = Memo::new(move |_| console.selected.get());
    Effect::new(move || {
        console.edition.track();
        let Some(Selection::Vertex(id)) = selected.get() else { return details.set(None) };
        spawn_local(async move {
            let found = visit.client().vertex(&id).await;
            if selected.try_get_untracked() == Some(Some(Selection::Vertex(id))) {
                details.set(found.inspect_err(|problem| visit.complain(problem)).ok());
            }
        });
    });
    let content = move || {
        match (selected.get(), details.get()) {
        (Some(Selection::Edge(link)), _) => untrack(|| forms::edge_editor(console, link)),
        (Some(_), Some(details)) => untrack(|| vertex(console, details)),
        _ => view! {
            <p class="hint">{t("Click a node or an edge for its details. Double-click a node to expand it, drag it to pin it, and scroll to zoom.")}</p>
        }
        .into_any(),
    }
    };
    view! { <aside class="panel inspector" aria-label=t("Selection")>{content}</aside> }.into_any()
}

fn vertex(console: Console, VertexDetails { vertex, relations }: VertexDetails) -> AnyView {
    let (t, task, id) = (console.t, console.task, StoredValue::new(vertex.id.clone()));
    let relation = move |Count { name, count }| {
        let (label, name) = (console.texts.term(&name), StoredValue::new(name));
        let shown = Memo::new(move |_| {
            console.revision.track();
            console.scene.read_value().shown(&id.read_value(), &name.read_value())
        });
        view! {
            <li>
                <button data-repeats="" disabled=move || shown.get().ge(&count) on:click=move |_| expand(console, id.get_value(), Some(name.get_value()))>
                    <span>{label}</span>
                    <small>{move || fill(t("{} of {}"), &[&grouped(shown.get()), &grouped(count)])}</small>
                </button>
            </li>
        }
    };
    let pin = move || {
        console.revision.track();
        let pinned = console.scene.read_value().dot(&id.read_value()).is_some_and(|dot| dot.pinned);
        let toggle = move || {
            console.change_scene(|scene| {
                _ = scene.dot_mut(&id.read_value()).map(|dot| dot.pinned = !pinned)
            })
        };
        task.button("chip", if pinned { t("Unpin") } else { t("Pin") }, toggle)
    };
    let hide = move || {
        console.change_scene(|scene| scene.keep(|dot| dot.vertex.id != *id.read_value()));
        console.selected.set(None);
    };
    let form = (vertex.kind == "film").then(|| view! { <a class="chip" href=format!("/admin/films/{}", vertex.id)>{t("Open its form")}</a> });
    let facts = [Some(console.texts.term(&vertex.kind)), vertex.year.map(|year| year.to_string())];
    view! {
        <header>
            <h2>{vertex.name.clone()}</h2>
            <p class="hint">{swatch(&vertex.kind)}{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
            <code>{vertex.id.clone()}</code>
        </header>
        <ul class="relations" aria-label=t("Expand by relation")>{relations.into_iter().map(relation).collect_view()}</ul>
        <div class="chips">
            {task.button("chip", t("Collapse"), move || console.change_scene(|scene| scene.collapse(&id.read_value())))}
            {pin}
            {task.button("chip", t("Hide"), hide)}
            {form}
        </div>
        {forms::vertex_editor(console, vertex)}
    }
    .into_any()
}
