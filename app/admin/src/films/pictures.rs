//! Uploading a film's poster and still.

use leptos::prelude::*;
use reelgraph_api::{EditableFilm, FilmId};
use reelgraph_app::{language::texts, session::Visit, widgets::ChosenFile};

use crate::{
    parts::{Panel, Task},
    words::translator,
};

const MEGABYTES: usize = 10;

pub fn picture_panels(shown: RwSignal<EditableFilm>) -> AnyView {
    let t = translator();
    let poster =
        Signal::derive(move || shown.with(|film| (Some(film.poster_url.clone()), film.has_poster)));
    let still = Signal::derive(move || {
        shown.with(|film| (film.still_url.clone(), film.still_url.is_some()))
    });
    view! {
        <Panel title=t("Poster")>{picture("poster", t("Upload a poster"), poster, shown)}</Panel>
        <Panel title=t("Still")>{picture("still", t("Upload a still"), still, shown)}</Panel>
    }
    .into_any()
}

/// `current` is the picture's address, and whether it is one that can be removed.
fn picture(
    kind: &'static str,
    label: &'static str,
    current: Signal<(Option<String>, bool)>,
    film: RwSignal<EditableFilm>,
) -> AnyView {
    let (t, texts, task, visit) = (translator(), texts(), Task::new(), Visit::get());
    let set = move |file: Option<ChosenFile>| {
        task.run(|client| async move {
            let id: FilmId = film.read_untracked().id.clone();
            let bytes = match file {
                Some(file) => Some(file.read(texts, MEGABYTES).await?),
                None => None,
            };
            film.set(client.set_picture(&id, kind, bytes).await?);
            Ok(t("Saved.").to_owned())
        });
    };
    view! {
        {move || current.get().0.map(|url| view! { <img class=format!("preview {kind}") alt="" src=url /> })}
        <label class="field">
            <span>{label}</span>
            <input
                type="file"
                accept="image/jpeg,image/png,image/webp"
                disabled=move || visit.is_waiting()
                on:change:target=move |event| _ = ChosenFile::take(&event.target()).map(|file| set(Some(file)))
            />
            <small>{t("JPEG, PNG or WebP, under 10 MB.")}</small>
        </label>
        {task.status()}
        {move || current.get().1.then(|| task.button("button", t("Remove"), move || set(None)))}
    }
    .into_any()
}
