//! The canvas with its pointer, its legend and its toolbar, and the same data as a table.

use std::collections::BTreeMap;

use leptos::{
    ev::{self, MouseEvent, PointerEvent, WheelEvent},
    prelude::*,
};
use reelgraph_app::language::fill;

use super::{
    Console, Selection, export,
    scene::{Point, Scene, colour},
};
use crate::parts::{cells, grid, grouped};

/// A press that moves less than this is a click.
const CLICK_PIXELS: f64 = 4.0;

#[derive(Clone)]
struct Press {
    on: Option<Selection>,
    last: Point,
    travelled: f64,
}

fn place(event: &MouseEvent) -> Point {
    [event.offset_x(), event.offset_y()].map(f64::from)
}

pub fn view(console: Console) -> AnyView {
    let (t, task, stage, as_table) = (console.t, console.task, console.stage, RwSignal::new(false));
    Effect::new(move || {
        console.selected.track();
        as_table.track();
        stage.redraw(console);
    });
    Effect::new(move || {
        let listener = window_event_listener(ev::resize, move |_| stage.redraw(console));
        on_cleanup(move || listener.remove());
    });
    let counts = Memo::new(move |_| {
        console.revision.track();
        console.scene.with_value(|scene| (scene.dots.len(), scene.lines.len()))
    });
    let count = move || {
        counts.with(|(dots, lines)| {
            fill(t("Nodes: {} · Edges: {}"), &[&grouped(dots), &grouped(lines)])
        })
    };
    let zoom = move |factor: f64| {
        console.scene.update_value(|scene| {
            scene.following = false;
            scene.camera.zoom_at([0.0; 2], [0.0; 2], factor);
        });
        stage.redraw(console);
    };
    let fit = move || {
        console.scene.write_value().following = true;
        stage.redraw(console);
    };
    let clear = move || {
        console.selected.set(None);
        console.change_scene(|scene| *scene = Scene::default());
    };
    let switch = move || {
        task.button(
            "chip",
            if as_table.get() { t("Show as a graph") } else { t("Show as a table") },
            move || as_table.update(|on| *on = !*on),
        )
    };
    view! {
        <div class="board">
            <div class="toolbar">
                <p class="count" role="status">{count}</p>
                {switch}
                {task.button("chip", t("Zoom in"), move || zoom(1.4))}
                {task.button("chip", t("Zoom out"), move || zoom(1.0 / 1.4))}
                {task.button("chip", t("Fit"), fit)}
                {task.button("chip", t("Clear"), clear)}
                {export::buttons(console)}
            </div>
            <div class="surface" hidden=as_table>
                {surface(console)}
                {move || (counts.get().0 == 0).then(|| view! { <p class="hint">{t("Find a film or a person to begin, or run a query.")}</p> })}
            </div>
            {move || as_table.get().then(|| table(console))}
            {legend(console)}
        </div>
    }
    .into_any()
}

fn surface(console: Console) -> AnyView {
    let (t, stage, press, tip) = (
        console.t,
        console.stage,
        StoredValue::new(None::<Press>),
        RwSignal::new(None::<(Point, String)>),
    );
    let under = move |at: Point| {
        console.scene.with_value(|scene| scene.hit(scene.camera.to_world(at, stage.size())))
    };
    let hover = move |at: Option<Point>| {
        let found = at.and_then(under);
        tip.set(at.zip(found.as_ref().map(|found| describe(console, found))));
        console.scene.write_value().hovered = found;
        stage.redraw(console);
    };
    let down = move |event: PointerEvent| {
        _ = stage
            .canvas
            .get_untracked()
            .map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        press.set_value(Some(Press {
            on: under(place(&event)),
            last: place(&event),
            travelled: 0.0,
        }));
    };
    let moved = move |event: PointerEvent| {
        let at = place(&event);
        let Some(Press { on, last, travelled }) = press.get_value() else { return hover(Some(at)) };
        let travelled = travelled + (at[0] - last[0]).hypot(at[1] - last[1]);
        press.set_value(Some(Press { on: on.clone(), last: at, travelled }));
        if travelled >= CLICK_PIXELS {
            tip.set(None);
            drag(console, on, last, at);
        }
    };
    let up = move |_| match press.write_value().take() {
        Some(press) if press.travelled < CLICK_PIXELS => console.selected.set(press.on),
        Some(_) => console.revision.update(|revision| *revision += 1),
        None => {}
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        console.scene.update_value(|scene| {
            scene.following = false;
            scene.camera.zoom_at(
                place(&event),
                stage.size(),
                (-event.delta_y().clamp(-150.0, 150.0) / 400.0).exp(),
            );
        });
        stage.redraw(console);
    };
    let expand = move |event: MouseEvent| {
        if let Some(Selection::Vertex(id)) = under(place(&event)) {
            super::inspector::expand(console, id, None);
        }
    };
    let tip = move || {
        tip.get().map(|([x, y], text)| {
            let left = (x + 14.0).min(stage.size()[0] - 240.0).max(0.0);
            view! { <p class="tip" style:left=format!("{left}px") style:top=format!("{}px", y + 14.0)>{text}</p> }
        })
    };
    view! {
        <canvas
            node_ref=stage.canvas
            role="img"
            aria-label=t("The graph. The table shows the same nodes and edges.")
            on:pointerdown=down
            on:pointermove=moved
            on:pointerup=up
            on:pointercancel=move |_| press.set_value(None)
            on:pointerleave=move |_| hover(None)
            on:wheel=wheel
            on:dblclick=expand
        ></canvas>
        {tip}
    }
    .into_any()
}

/// Moves a node, which pins it, or else the camera.
fn drag(console: Console, on: Option<Selection>, from: Point, to: Point) {
    let (stage, mut scene) = (console.stage, console.scene.write_value());
    let (camera, size) = (scene.camera, stage.size());
    scene.following = false;
    if let Some(Selection::Vertex(id)) = &on
        && let Some(dot) = scene.dot_mut(id)
    {
        (dot.at, dot.pinned) = (camera.to_world(to, size), true);
        return stage.stir(console, 0.2);
    }
    scene.camera.centre =
        [0, 1].map(|axis| camera.centre[axis] - (to[axis] - from[axis]) / camera.zoom);
    stage.redraw(console);
}

fn describe(console: Console, selection: &Selection) -> String {
    let (t, scene) = (console.t, console.scene.read_value());
    match selection {
        Selection::Edge(link) => {
            format!("{} —{}→ {}", scene.name(&link.film), link.relation, scene.name(&link.node))
        }
        Selection::Vertex(id) => scene.dot(id).map_or_else(String::new, |dot| {
            let (vertex, year) =
                (&dot.vertex, dot.vertex.year.map(|year| format!(" ({year})")).unwrap_or_default());
            format!(
                "{}{year}\n{} · {}",
                vertex.name,
                console.texts.term(&vertex.kind),
                fill(t("Edges: {}"), &[&grouped(vertex.degree)])
            )
        }),
    }
}

pub fn swatch(kind: &str) -> impl IntoView + use<> {
    view! { <svg class="swatch" viewBox="0 0 2 2" aria-hidden="true"><circle cx="1" cy="1" r="1" fill=colour(kind) /></svg> }
}

fn legend(console: Console) -> impl IntoView {
    let entries = move || {
        console.revision.track();
        let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
        console
            .scene
            .read_value()
            .dots
            .iter()
            .for_each(|dot| *kinds.entry(dot.vertex.kind.clone()).or_default() += 1);
        let entry = |(kind, count): (String, usize)| view! { <li>{swatch(&kind)}{format!("{} {}", console.texts.term(&kind), grouped(count))}</li> };
        kinds.into_iter().map(entry).collect_view()
    };
    view! { <ul class="legend">{entries}</ul> }
}

fn table(console: Console) -> AnyView {
    console.revision.track();
    let (t, scene) = (console.t, console.scene.read_value());
    let select = move |label: String, selection: Selection| {
        console.task.button("plain", label, move || console.selected.set(Some(selection.clone())))
    };
    let vertex = |id: &String| select(scene.name(id), Selection::Vertex(id.clone()));
    let dots = scene.dots.iter().map(|dot| {
        cells![
            vertex(&dot.vertex.id),
            console.texts.term(&dot.vertex.kind),
            grouped(dot.vertex.degree)
        ]
    });
    let lines = scene.lines.iter().map(|(link, ..)| {
        cells![
            scene.name(&link.film),
            select(link.relation.clone(), Selection::Edge(link.clone())),
            scene.name(&link.node)
        ]
    });
    let (dots, lines) = (
        grid(t("Nodes"), &[t("Name"), t("Kind"), t("Edges")], dots),
        grid(t("Edges"), &[t("Film"), t("Relation"), t("Node")], lines),
    );
    view! { <div class="tables">{dots}{lines}</div> }.into_any()
}
