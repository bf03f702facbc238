//! How to bring films into the store.

use leptos::prelude::*;
use reelgraph_app::widgets::Heading;

use crate::words::translator;

pub fn page() -> AnyView {
    let t = translator();
    view! {
        <Heading text=t("Data") />
        <div class="panels">
            <section class="panel">
                <h2>{t("Import films and ratings")}</h2>
                <p>{t("Give the server a folder in the MovieLens layout, and then train. The store keeps serving meanwhile.")}</p>
                <pre tabindex="0">"reelgraph import --data DIR path/to/movielens\nreelgraph train --data DIR"</pre>
                <p>{t("To look around first, start the store with its demo catalogue.")}</p>
                <pre tabindex="0">"reelgraph serve --data DIR --demo"</pre>
            </section>
            <section class="panel">
                <h2>{t("One film at a time")}</h2>
                <p><a class="button" href="/admin/films/new">{t("Add a film")}</a></p>
            </section>
        </div>
    }
    .into_any()
}
