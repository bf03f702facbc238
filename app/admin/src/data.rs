//! Bringing data into the store, and taking it out.

use leptos::prelude::*;
use reelgraph_api::{
    DataSet, DateOrder, EnrichOrder, FetchOrder, ImportOptions, PREFIX, Training, UPLOAD_MEGABYTES,
};
use reelgraph_app::{
    language::texts,
    loading::{fetch, loaded},
    session::Visit,
    widgets::{ChosenFile, Heading},
};

use crate::{
    columns::Columns,
    parts::{Input, Panel, Select, Task},
    training::Watched,
    words::translator,
};

pub fn page() -> AnyView {
    let t = translator();
    let first = fetch(|| (), |client, ()| async move { client.training().await });
    let show = |first: Training| {
        let watched = Watched::new(first);
        view! {
            <div class="job">{watched.progress()}</div>
            <div class="tiles wide">{upload(watched)}{movielens(watched)}{enrich(watched)}{take_out()}</div>
        }
    };
    (view! { <Heading text=t("Data") /> }, loaded(first, show)).into_any()
}

fn options(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect()
}

/// `start` is told whether it is a dry run.
fn buttons(task: Task, label: &'static str, start: impl Fn(bool) + Copy + 'static) -> AnyView {
    let t = translator();
    view! {
        {task.status()}
        <div class="buttons">
            {task.button("button primary", label, move || start(false))}
            {task.button("button", t("Dry run"), move || start(true))}
        </div>
    }
    .into_any()
}

/// The job's progress is at the top of the page.
async fn started(watched: Watched) -> String {
    watched.refresh().await;
    window().scroll_to_with_x_and_y(0.0, 0.0);
    String::new()
}

fn upload(watched: Watched) -> AnyView {
    let (t, texts, task, visit) = (translator(), texts(), Task::new(), Visit::get());
    let [scale, dates, source] = ["5", "", ""].map(|text| RwSignal::new(text.to_owned()));
    let file = RwSignal::new(None::<ChosenFile>);
    let columns = Columns::new();
    let choose = move |chosen: ChosenFile| {
        task.run(|client| async move {
            file.set(None);
            let guesses = match chosen.name().to_lowercase().ends_with(".zip") {
                true => Vec::new(),
                false => {
                    client
                        .guess_columns(&chosen.name(), chosen.read(texts, UPLOAD_MEGABYTES).await?)
                        .await?
                }
            };
            columns.show(guesses);
            file.set(Some(chosen));
            Ok(String::new())
        });
    };
    let start = move |dry_run| {
        let Some(file) = file.get_untracked() else {
            return task.refuse(t("Choose a file first."));
        };
        let options = ImportOptions {
            dry_run,
            columns: Some(columns.as_option()),
            rating_scale: scale.get_untracked().parse().ok(),
            dates: match &*dates.get_untracked() {
                "day" => Some(DateOrder::DayFirst),
                "month" => Some(DateOrder::MonthFirst),
                _ => None,
            },
            source: Some(source.get_untracked()).filter(|source| !source.trim().is_empty()),
        };
        task.run(|client| async move {
            let bytes = file.read(texts, UPLOAD_MEGABYTES).await?;
            client.start_import(&file.name(), &options, bytes).await?;
            Ok(started(watched).await)
        });
    };
    let orders =
        [("", t("As the file shows")), ("day", t("Day first")), ("month", t("Month first"))];
    view! {
        <Panel title=t("Import your own files")>
            <p>{t("Films, facts or ratings, as an Excel workbook, CSV or JSON with named columns, or a zip of a MovieLens, RecBole or exported folder.")}</p>
            <label class="field">
                <span>{t("File, under 200 MB")}</span>
                <input
                    type="file"
                    disabled=move || visit.is_waiting()
                    on:change:target=move |event| _ = ChosenFile::take(&event.target()).map(choose)
                />
                <strong role="status">{move || file.get().map(|file| file.name())}</strong>
            </label>
            {columns.view()}
            <div class="row">
                <Select label=t("Ratings are out of") value=scale options=options(&[("5", "5"), ("10", "10"), ("100", "100")]) />
                <Select label=t("Dates") value=dates options=options(&orders) />
            </div>
            <Input label=t("Source, if these raters were imported before") value=source />
            {buttons(task, t("Import"), start)}
        </Panel>
    }
    .into_any()
}

fn movielens(watched: Watched) -> AnyView {
    let (t, task, chosen) = (translator(), Task::new(), RwSignal::new("small".to_owned()));
    let data_set = move || {
        if chosen.get() == "small" { DataSet::MovieLensSmall } else { DataSet::MovieLens1M }
    };
    let start = move |dry_run| {
        let order = FetchOrder { data_set: untrack(data_set), dry_run };
        task.run(|client| async move {
            client.start_fetch(&order).await?;
            Ok(started(watched).await)
        });
    };
    let sets = [
        ("small", t("Latest Small: 9,742 films, 100,000 ratings")),
        ("1m", t("1M: 3,883 films, a million ratings")),
    ];
    view! {
        <Panel title=t("Fetch MovieLens")>
            <p lang="en">{DataSet::TERMS}</p>
            <Select label=t("Data set") value=chosen options=options(&sets) />
            <a href=move || data_set().terms_url() rel="external noreferrer" target="_blank">{t("Read the full terms")}</a>
            {buttons(task, t("Download and import"), start)}
        </Panel>
    }
    .into_any()
}

fn enrich(watched: Watched) -> AnyView {
    let (t, task, key) = (translator(), Task::new(), RwSignal::new(String::new()));
    let start = move |dry_run| {
        let order = EnrichOrder { tmdb_key: Some(key.get_untracked()), dry_run };
        task.run(|client| async move {
            client.start_enriching(&order).await?;
            Ok(started(watched).await)
        });
    };
    view! {
        <Panel title=t("Enrich")>
            <p>{t("Fills in credits from Wikidata, and posters, stills, synopses and trailers from TMDB, for films with an IMDb or TMDB id. Your edits stay as they are.")}</p>
            <Input label=t("TMDB key, unless the server has one. It is not kept") value=key />
            {buttons(task, t("Enrich"), start)}
        </Panel>
    }
    .into_any()
}

fn take_out() -> AnyView {
    let t = translator();
    let link = |path: &str, label: &'static str| view! { <a class="button" href=format!("{PREFIX}/admin/{path}") download="">{label}</a> };
    view! {
        <Panel title=t("Export and back up")>
            <p>{t("An export holds the catalogue, its pictures and its ratings, with no names of shoppers.")}</p>
            <div class="buttons">
                {link("export?format=csv", "CSV")}
                {link("export?format=jsonl", "JSON Lines")}
                {link("export?format=recbole", "RecBole")}
            </div>
            <p>{t("A backup holds everything, with password hashes and the key that signs tokens. Keep it private.")}</p>
            {link("backup", t("Download a backup"))}
        </Panel>
    }
    .into_any()
}
