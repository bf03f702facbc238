//! What admins have set on a film, which imports leave alone.

use leptos::prelude::*;
use reelgraph_api::{EditableFilm, Override};
use reelgraph_app::language::{fill, texts};

use crate::{
    parts::{Panel, Task},
    words::{Translator, translator},
};

fn label(t: Translator, held: &Override) -> String {
    let field = match &*held.field {
        "title" => t("Title"),
        "alternative_titles" => t("Other titles"),
        "year" => t("Year"),
        "runtime_minutes" => t("Minutes"),
        "price_cents" => t("Price"),
        "summary" => t("Synopsis"),
        "trailer_url" => t("Trailer link"),
        "watch_url" => t("Watch link"),
        "withdrawn" => t("Withdrawn"),
        "poster" => t("Poster"),
        "still" => t("Still"),
        other => &texts().term(other),
    };
    match &held.name {
        Some(name) => fill(
            if held.removed { t("{}: {} is removed") } else { t("{}: renamed to {}") },
            &[&field, name],
        ),
        None => field.to_owned(),
    }
}

pub fn overrides_panel(film: RwSignal<EditableFilm>) -> AnyView {
    let (t, task) = (translator(), Task::new());
    let row = move |held: Override| {
        let label = label(t, &held);
        let release = move || {
            let key = held.key.clone();
            task.run(|client| async move {
                film.set(client.release_override(&film.get_untracked().id, &key).await?);
                Ok(t("The next import may change it.").to_owned())
            });
        };
        view! { <li><span>{label}</span>{task.button("button", t("Release"), release)}</li> }
    };
    let about = move || match film.read().overrides.is_empty() {
        true => t("Imports may change all of this film. Whatever you edit here, they leave alone."),
        false => t("These were set here, so imports leave them alone."),
    };
    view! {
        <Panel title=t("Kept from imports")>
            <p>{about}</p>
            <ul class="overrides">{move || film.get().overrides.into_iter().map(row).collect_view()}</ul>
            {task.status()}
        </Panel>
    }
    .into_any()
}
