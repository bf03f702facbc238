//! The graph console.

mod canvas;
mod drawing;
mod export;
mod forms;
mod inspector;
mod motion;
mod query;
mod results;
mod scene;
mod tools;

use leptos::prelude::*;
use reelgraph_api::{Client, Edited, GraphEdit, Link, Problem, Schema, Subgraph};
use reelgraph_app::{
    language::{Texts, fill, texts},
    loading::{fetch, loaded},
    session::Visit,
    widgets::Heading,
};

use self::scene::{MOST_DOTS, Scene};
use crate::{
    parts::{Task, grouped},
    words::{Translator, translator},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    Vertex(String),
    Edge(Link),
}

/// What the console's parts share.
#[derive(Clone, Copy)]
pub struct Console {
    t: Translator,
    texts: &'static Texts,
    /// It changes at every frame, so it is no signal.
    scene: StoredValue<Scene>,
    /// Moves on when nodes or edges come or go.
    revision: RwSignal<u32>,
    /// Moves on when the graph itself has been edited.
    edition: RwSignal<u32>,
    selected: RwSignal<Option<Selection>>,
    schema: RwSignal<Schema>,
    task: Task,
    /// The change that Undo would undo.
    last_change: RwSignal<Option<u64>>,
    stage: motion::Stage,
}

impl Console {
    fn change_scene<T>(self, change: impl FnOnce(&mut Scene) -> T) -> T {
        let result = change(&mut self.scene.write_value());
        self.revision.update(|revision| *revision += 1);
        self.stage.stir(self, 0.6);
        result
    }

    /// Adds to the canvas, around the node `from` if there is one. Gives a warning if it is full.
    fn show(self, graph: Subgraph, from: Option<&str>) -> String {
        let t = self.t;
        match self.change_scene(|scene| scene.add(graph, from)) {
            0 => String::new(),
            left_out => fill(
                t("The canvas holds {} nodes, so {} were left out."),
                &[&grouped(MOST_DOTS), &grouped(left_out)],
            ),
        }
    }

    /// Makes the canvas agree with the graph: every edge among its nodes, and none that has gone.
    async fn connect(self, client: &Client) -> Result<(), Problem> {
        let asked = self.scene.read_value().ids();
        let current = client.subgraph(&asked).await?;
        self.change_scene(|scene| scene.agree_with(&asked, current));
        if self
            .selected
            .get_untracked()
            .is_some_and(|selected| !self.scene.read_value().holds(&selected))
        {
            self.selected.set(None);
        }
        Ok(())
    }

    fn edit(self, edit: GraphEdit) {
        self.task.run(|client| async move {
            let edited = client.edit_graph(&edit).await?;
            if let GraphEdit::AddEdge { edge } | GraphEdit::ChangeEdge { to: edge, .. } = edit {
                self.show(client.subgraph(&[edge.film.clone(), edge.node.clone()]).await?, None);
                self.selected.set(Some(Selection::Edge(edge)));
            }
            self.after(&client, edited).await
        });
    }

    async fn after(self, client: &Client, edited: Edited) -> Result<String, Problem> {
        let t = self.t;
        self.last_change.set(edited.change);
        if let Some(vertex) = edited.vertex {
            let selected = Selection::Vertex(vertex.id.clone());
            self.show(Subgraph { vertices: vec![vertex], links: Vec::new() }, None);
            self.selected.set(Some(selected));
        }
        self.connect(client).await?;
        self.schema.set(client.schema().await?);
        self.edition.update(|edition| *edition += 1);
        Ok(edited.change.map_or(t("Nothing was changed.").to_owned(), |change| {
            fill(t("Saved as change {}."), &[&change])
        }))
    }

    fn undo(self, change: u64) {
        let t = self.t;
        self.task.run(|client| async move {
            self.after(&client, client.undo(change).await?).await?;
            self.last_change.set(None);
            Ok(fill(t("Change {} is undone."), &[&change]))
        });
    }
}

pub fn page() -> AnyView {
    let t = translator();
    let schema = fetch(|| (), |client, ()| async move { client.schema().await });
    (view! { <Heading text=t("Graph") /> }, loaded(schema, workspace)).into_any()
}

fn workspace(schema: Schema) -> AnyView {
    let (t, visit, task) = (translator(), Visit::get(), Task::new());
    let console = Console {
        t,
        texts: texts(),
        scene: StoredValue::new(Scene::default()),
        revision: RwSignal::new(0),
        edition: RwSignal::new(0),
        selected: RwSignal::new(None),
        schema: RwSignal::new(schema),
        task,
        last_change: RwSignal::new(None),
        stage: motion::Stage::new(),
    };
    let tool = RwSignal::new(0);
    let tools = [
        (t("Find"), tools::finding(console)),
        (t("Query"), query::editor(console)),
        (t("Path"), tools::path(console)),
        (t("Ripples"), tools::ripples(console)),
        (t("Add"), forms::adding(console)),
    ];
    let (tabs, panels): (Vec<_>, Vec<_>) = (tools.into_iter().zip(0..))
        .map(|((label, panel), number)| {
            let pressed = move || (tool.get() == number).to_string();
            (
                view! { <button class="chip" aria-pressed=pressed disabled=move || visit.is_waiting() on:click=move |_| tool.set(number)>{label}</button> },
                view! { <div hidden=move || tool.get() != number>{panel}</div> },
            )
        })
        .unzip();
    let undo = move || {
        console.last_change.get().map(|change| {
            task.button("link", fill(t("Undo change {}"), &[&change]), move || console.undo(change))
        })
    };
    view! {
        <div class="console">
            <div class="panel tools">
                <div class="chips" role="group" aria-label=t("Tools")>{tabs}</div>
                {panels}
            </div>
            <div class="console-status">{task.status()}{undo}</div>
            <div class="stage">{canvas::view(console)}{inspector::view(console)}</div>
        </div>
    }
    .into_any()
}
