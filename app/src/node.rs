//! The page of a person, genre, studio or any other node.

use leptos::prelude::*;
use leptos_meta::Meta;
use reelgraph_api::{FilmQuery, NodeDetails, NodeId, Tally};

use crate::{
    browse::{counted_films, sort_choice},
    language::texts,
    loading::{fetch, loaded, use_page},
    location::{link, node_link, use_id, use_parameter, use_query},
    widgets::PageTitle,
};

#[component]
pub fn NodePage() -> impl IntoView {
    let id = use_id::<NodeId>();
    loaded(
        fetch(move || id.get(), |client, id| async move { client.node(&id).await }),
        node_with_films,
    )
}

fn node_with_films(NodeDetails { node, relations }: NodeDetails) -> impl IntoView {
    let (t, filter, page, chosen) =
        (texts(), use_query::<FilmQuery>(), use_page(), use_parameter("relation"));
    let id = node.id.to_string();
    let key =
        move || (filter.get().map(|filter| FilmQuery { node: Some(id.clone()), ..filter }), page());
    let films =
        fetch(key, |client, (filter, page)| async move { client.films(&filter?, &page).await });

    let tab = |Tally { name, film_count }: Tally| {
        let (href, label) = (
            link(&node_link(&node), &[("relation", &name)]),
            if name.is_empty() { t.all.to_owned() } else { t.term(&name) },
        );
        let current = move || (chosen.get().unwrap_or_default() == name).then_some("page");
        view! { <a class="chip" href=href aria-current=current>{label}" "<small>{film_count}</small></a> }
    };
    let kind = if let [only] = &relations[..]
        && node.kind == "person"
    {
        &only.name
    } else {
        &node.kind
    };
    let (kind, name) =
        (t.term(kind), if node.kind == "person" { node.name.clone() } else { t.term(&node.name) });
    let all = Tally { name: String::new(), film_count: node.film_count };
    let tabs = (relations.len() > 1)
        .then(|| std::iter::once(all).chain(relations).map(tab).collect_view());
    view! {
        <PageTitle text=name.clone() />
        <Meta name="description" content=format!("{name}: {}", t.film_count(node.film_count)) />
        <header class="page-head">
            <p class="eyebrow">{kind}</p>
            <h1>{name}</h1>
        </header>
        <div class="filters">
            <div class="chips">{tabs}</div>
            {sort_choice()}
        </div>
        {loaded(films, counted_films)}
    }
}
