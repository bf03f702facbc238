//! Cast, crew and the film's other links in the graph.

use leptos::prelude::*;
use reelgraph_api::{Credit, Node};

use crate::{language::texts, location::node_link};

/// The crew's usual order. Any other relation follows.
const ORDER: [&str; 10] = [
    "director",
    "writer",
    "producer",
    "cinematographer",
    "editor",
    "composer",
    "has_studio",
    "has_country",
    "has_language",
    "has_subgenre",
];

pub fn node_links(nodes: &[Node]) -> AnyView {
    let t = texts();
    let link = |(at, node): (usize, &Node)| {
        let name = if node.kind == "person" { node.name.clone() } else { t.term(&node.name) };
        view! { {(at > 0).then_some(t.list_separator)}<a href=node_link(node)>{name}</a> }
    };
    nodes.iter().enumerate().map(link).collect_view().into_any()
}

#[component]
pub fn Credits(mut credits: Vec<Credit>) -> impl IntoView {
    let t = texts();
    let mut take = |relation: &str| {
        credits
            .extract_if(.., |credit| credit.relation == relation)
            .next()
            .map(|credit| credit.nodes)
    };
    // Genres stand in the page's header.
    let (cast, categories, _) = (take("actor"), take("has_category"), take("has_genre"));
    credits.sort_by_key(|credit| {
        ORDER.iter().position(|&relation| relation == credit.relation).unwrap_or(ORDER.len())
    });

    let chips = |nodes: Vec<Node>| {
        let chip = |node: Node| view! { <li><a class="chip" href=node_link(&node)>{node.name.clone()}</a></li> };
        view! { <ul class="chips">{nodes.into_iter().map(chip).collect_view()}</ul> }
    };
    let row = |credit: &Credit| {
        view! {
            <div>
                <dt>{t.term(&credit.relation)}</dt>
                <dd>{node_links(&credit.nodes)}</dd>
            </div>
        }
    };
    let rows = (!credits.is_empty()).then(|| {
        view! {
            <section>
                <h2>{t.crew_and_details}</h2>
                <dl>{credits.iter().map(row).collect_view()}</dl>
            </section>
        }
    });
    view! {
        <div class="credits">
            <div>
                {cast.map(|cast| view! { <section><h2>{t.cast}</h2>{chips(cast)}</section> })}
                {categories.map(|nodes| view! { <details><summary>{t.categories}</summary>{chips(nodes)}</details> })}
            </div>
            {rows}
        </div>
    }
}
