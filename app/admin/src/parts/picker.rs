//! Finds a film or node by name, as it is typed.

use leptos::{ev::KeyboardEvent, prelude::*, task::spawn_local};
use reelgraph_api::{Lookup, Vertex};
use reelgraph_app::{language::texts, session::Visit, widgets::Suggestions};

use super::grouped;

/// `typed` is the text in the box. With `new_names`, Enter on a name that is not picked from the
/// list gives a vertex with no id; otherwise it picks the first suggestion.
#[component]
pub fn Picker(
    id: &'static str,
    label: &'static str,
    #[prop(into, optional)] kind: Signal<Option<String>>,
    #[prop(optional)] typed: RwSignal<String>,
    #[prop(optional)] new_names: bool,
    choose: Callback<Vertex>,
) -> impl IntoView {
    let (texts, visit, suggestions) =
        (texts(), Visit::get(), Suggestions::<Vertex>::new(format!("{id}-list")));
    let suggest = move || match typed.get_untracked() {
        q if q.trim().is_empty() => suggestions.close(),
        q => {
            let lookup = Lookup { q, kind: kind.get_untracked() };
            suggestions.fetch(async move {
                visit.client().find_vertices(&lookup).await.unwrap_or_default()
            });
        }
    };
    let choose = Callback::new(move |vertex: Vertex| {
        suggestions.close();
        typed.set(vertex.name.clone());
        choose.run(vertex);
    });
    let unlisted = move || {
        let name = typed.get_untracked().trim().to_owned();
        (!name.is_empty()).then(|| Vertex {
            id: String::new(),
            kind: String::new(),
            name,
            year: None,
            degree: 0,
        })
    };
    let key = move |event: KeyboardEvent| {
        if event.key() != "Enter" || event.is_composing() {
            return suggestions.steer(&event, suggest);
        }
        event.prevent_default();
        if let Some(vertex) = suggestions.active().or_else(|| unlisted().filter(|_| new_names)) {
            return choose.run(vertex);
        }
        // The list on show may still be that of what was typed before.
        let Some(Vertex { name: q, .. }) = unlisted() else { return };
        let lookup = Lookup { q, kind: kind.get_untracked() };
        spawn_local(async move {
            match visit.client().find_vertices(&lookup).await {
                Ok(found)
                    if typed.try_get_untracked().is_some_and(|now| now.trim() == lookup.q) =>
                {
                    found.into_iter().take(1).for_each(|vertex| choose.run(vertex));
                }
                Ok(_) => {}
                Err(problem) => visit.complain(&problem),
            }
        });
    };
    let option = move |vertex: Vertex| {
        let detail = vertex.year.map_or_else(|| grouped(vertex.degree), |year| year.to_string());
        view! { <span>{vertex.name}</span><small>{format!("{} · {detail}", texts.term(&vertex.kind))}</small> }.into_any()
    };
    view! {
        <div class="field picker">
            <label for=id>{label}</label>
            <input
                id=id
                maxlength="200"
                disabled=move || visit.is_waiting()
                prop:value=typed
                on:input:target=move |event| {
                    typed.set(event.target().value());
                    suggest();
                }
                {..suggestions.attributes()}
                on:keydown=key
            />
            {suggestions.listbox(label, option, choose)}
        </div>
    }
}
