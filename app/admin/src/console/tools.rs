//! Finding a node, a path between two, and a shopper's ripple sets.

use std::time::Duration;

use leptos::prelude::*;
use reelgraph_api::{PathQuery, Subgraph, Vertex};
use reelgraph_app::{language::fill, location::use_parameter};

use super::{
    Console, Selection,
    forms::{Chosen, plain_form},
    scene::Scene,
};
use crate::parts::{Input, Picker, grouped, whole};

const HOP_PAUSE: Duration = Duration::from_millis(900);

fn bring(console: Console, id: String) {
    console.task.run(|client| async move {
        let warning = console.show(
            Subgraph { vertices: vec![client.vertex(&id).await?.vertex], links: Vec::new() },
            None,
        );
        console.selected.set(Some(Selection::Vertex(id)));
        console.connect(&client).await.map(|()| warning)
    });
}

pub fn finding(console: Console) -> AnyView {
    let (t, linked) = (console.t, use_parameter("node"));
    Effect::new(move || {
        if let Some(id) = linked.get() {
            untrack(|| bring(console, id.clone()));
        }
    });
    view! { <Picker id="find" label=t("Find a film, a person or anything else") choose=Callback::new(move |found: Vertex| bring(console, found.id)) /> }.into_any()
}

pub fn path(console: Console) -> AnyView {
    let (t, from, to, hub) =
        (console.t, Chosen::new(), Chosen::new(), RwSignal::new("100".to_owned()));
    let find = move || {
        console.task.run(|client| async move {
            let hub_edges = whole(t, t("Avoid nodes with more edges than"), &hub.get_untracked())?
                .or(Some(u32::MAX as usize));
            let path =
                client.path(&PathQuery { from: from.id(t)?, to: to.id(t)?, hub_edges }).await?;
            if path.vertices.is_empty() {
                return Ok(t("No path avoids the hubs. Raise the limit, or clear it.").to_owned());
            }
            let names: Vec<_> = path.vertices.iter().map(|vertex| vertex.name.as_str()).collect();
            let route = names.join(" → ");
            console.scene.write_value().marked = path.links.iter().cloned().collect();
            Ok(format!("{route} {}", console.show(path, None)))
        });
    };
    let fields = view! {
        {from.picker("path-from", t("From"), None.into())}
        {to.picker("path-to", t("To"), None.into())}
        <Input label=t("Avoid nodes with more edges than") value=hub />
    };
    plain_form(t("Find the shortest path"), fields, find)
}

pub fn ripples(console: Console) -> AnyView {
    let (t, linked, name) = (console.t, use_parameter("shopper"), RwSignal::new(String::new()));
    let draw = move || {
        console.task.run(|client| async move {
            let ripples = client.ripples_of(name.get_untracked().trim()).await?;
            let shown = ripples.hops.first().map_or(0, |seeds| seeds.vertices.len());
            console.selected.set(None);
            console.change_scene(|scene| *scene = Scene::default());
            for (ring, hop) in ripples.hops.into_iter().enumerate() {
                if ring > 0 {
                    let (done, paused) = futures::channel::oneshot::channel();
                    set_timeout(move || _ = done.send(()), HOP_PAUSE);
                    _ = paused.await;
                }
                console.show(hop, None);
                console.scene.write_value().dots.iter_mut().for_each(|dot| _ = dot.ring.get_or_insert(ring));
            }
            let said = t("The inner ring has {} of their {} liked films. Each ring further out is a sample of the next hop.");
            Ok(fill(said, &[&shown, &grouped(ripples.seed_count)]))
        });
    };
    Effect::new(move || {
        if let Some(shopper) = linked.get() {
            name.set(shopper);
            untrack(draw);
        }
    });
    plain_form(
        t("Draw their ripple sets"),
        view! { <Input label=t("Username") value=name required=true /> },
        draw,
    )
}
