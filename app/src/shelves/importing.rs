//! Importing a history from Letterboxd or IMDb: a preview, the shopper's picks, and undo.

use std::collections::BTreeMap;

use leptos::prelude::*;
use reelgraph_api::{
    Candidate, Entry, HISTORY_MEGABYTES, HistoryQuery, HistoryReport, HistoryRow, Page, PastImport,
};

use crate::{
    language::{Texts, fill, texts},
    loading::{Fetched, fetch, loaded},
    session::Visit,
    widgets::{Choice, ChosenFile, Heading, Task, date},
};

/// Of each list but the ambiguous rows, all of which need an answer.
const ROWS_SHOWN: usize = 200;

#[derive(Clone, Copy)]
struct Upload {
    t: &'static Texts,
    task: Task,
    file: StoredValue<Option<ChosenFile>>,
    /// The film chosen for each ambiguous row.
    picks: RwSignal<BTreeMap<usize, String>>,
    preview: RwSignal<Option<HistoryReport>>,
    past: Fetched<Page<PastImport>>,
}

impl Upload {
    fn look_at(self, file: ChosenFile) {
        self.task.run(|client| async move {
            self.preview.set(None);
            self.picks.set(BTreeMap::new());
            let bytes = file.read(self.t, HISTORY_MEGABYTES).await?;
            let how = HistoryQuery { preview: true, name: Some(file.name()), picks: None };
            self.file.set_value(Some(file));
            self.preview.set(Some(client.import_history(&how, bytes).await?));
            Ok(String::new())
        });
    }

    fn confirm(self) {
        let Some(file) = self.file.get_value() else { return };
        let picks: Vec<_> =
            self.picks.get_untracked().iter().map(|(row, film)| format!("{row}:{film}")).collect();
        let how =
            HistoryQuery { preview: false, name: Some(file.name()), picks: Some(picks.join(",")) };
        self.task.run(|client| async move {
            let bytes = file.read(self.t, HISTORY_MEGABYTES).await?;
            let report = client.import_history(&how, bytes).await?;
            self.preview.set(None);
            self.past.refetch();
            Ok(fill(self.t.imported, &[&counts(self.t, &report.import)]))
        });
    }

    fn undo(self, id: String) {
        self.task.run(|client| async move {
            client.undo_import(&id).await?;
            self.past.refetch();
            Ok(self.t.import_undone.to_owned())
        });
    }
}

fn counts(t: &Texts, import: &PastImport) -> String {
    fill(t.import_counts, &[&import.rated, &import.wishlisted, &import.hidden])
}

#[component]
pub fn ImportPage() -> impl IntoView {
    let (t, visit) = (texts(), Visit::get());
    let upload = Upload {
        t,
        task: Task::new(),
        file: StoredValue::default(),
        picks: RwSignal::default(),
        preview: RwSignal::new(None),
        past: fetch(|| (), |client, ()| async move { client.past_imports().await }),
    };
    let done = move || {
        let message = upload.task.success()?;
        Some(view! { {message}" "<a href="/for-you">{t.see_my_list}</a> })
    };
    view! {
        <Heading text=t.import_history lead=t.import_lead />
        <div class="panels importing" aria-busy=move || upload.task.is_busy().to_string()>
            <section class="panel">
                <p>{t.from_letterboxd}</p>
                <p>{t.from_imdb}</p>
                <div class="field">
                    <label for="history">{t.history_file}</label>
                    <input
                        id="history"
                        type="file"
                        accept=".zip,.csv,.tsv,.txt"
                        disabled=move || visit.is_waiting() || upload.task.is_busy()
                        on:change:target=move |event| _ = ChosenFile::take(&event.target()).map(|file| upload.look_at(file))
                    />
                </div>
                {upload.task.error()}
                <p class="success" role="status">{done}</p>
            </section>
            {move || upload.preview.get().map(|report| preview(upload, report))}
            {loaded(upload.past, move |past| past_imports(upload, past))}
        </div>
    }
}

fn preview(upload: Upload, report: HistoryReport) -> AnyView {
    let (t, import) = (upload.t, &report.import);
    let changes_nothing = import.rated + import.wishlisted + import.hidden == 0;
    let (name, summary) = (import.name.clone(), fill(t.import_would, &[&counts(t, import)]));
    let counted =
        |text, count: usize| (count > 0).then(|| view! { <p>{fill(text, &[&count])}</p> });
    let plain = |row: &HistoryRow| line(named(&row.title, row.year), entry(t, row.entry));
    let invalid = report.invalid.iter().map(|row| line(row.place.clone(), row.cause.clone()));
    view! {
        <section class="panel">
            <h2>{name}</h2>
            <p>{summary}</p>
            {counted(t.import_replaces, report.ratings_replaced)}
            {counted(t.import_leaves, report.ratings_outdated)}
            {move || counted(t.import_picked, upload.picks.read().len())}
            {report.notes.iter().map(|note| view! { <p class="hint">{note.clone()}</p> }).collect_view()}
            {group(t.rows_ambiguous, true, report.ambiguous.len(), report.ambiguous.iter().map(|row| choice(upload, row)))}
            {group(t.rows_matched, false, report.matched.len(), report.matched.iter().take(ROWS_SHOWN).map(plain))}
            {group(t.rows_not_stocked, false, report.not_stocked.len(), report.not_stocked.iter().take(ROWS_SHOWN).map(plain))}
            {group(t.rows_invalid, false, report.invalid.len(), invalid.take(ROWS_SHOWN))}
            <button
                class="button primary"
                disabled=move || changes_nothing && upload.picks.read().is_empty()
                on:click=move |_| upload.confirm()
            >
                {t.import_now}
            </button>
        </section>
    }
    .into_any()
}

fn group(
    label: &'static str,
    open: bool,
    count: usize,
    rows: impl Iterator<Item = AnyView>,
) -> AnyView {
    let (t, rows) = (texts(), Vec::from_iter(rows));
    let more = (count > rows.len())
        .then(|| view! { <li class="hint">{fill(t.more_rows, &[&(count - rows.len())])}</li> });
    let list = view! {
        <details open=open>
            <summary>{fill(label, &[&count])}</summary>
            <ul>{rows}{more}</ul>
        </details>
    };
    (count > 0).then_some(list).into_any()
}

fn line(what: String, detail: String) -> AnyView {
    view! { <li><span>{what}</span><small>{detail}</small></li> }.into_any()
}

fn named(title: &str, year: Option<u16>) -> String {
    year.map_or_else(|| title.to_owned(), |year| format!("{title} ({year})"))
}

fn entry(t: &Texts, entry: Entry) -> String {
    match entry {
        Entry::Rated(stars) => format!("★ {stars}"),
        Entry::Wishlisted => t.wishlist.to_owned(),
        Entry::Watched => t.watched.to_owned(),
    }
}

fn choice(upload: Upload, row: &HistoryRow) -> AnyView {
    let (t, number) = (upload.t, row.row);
    let option = |film: &Candidate| {
        let director = film.director.as_ref().map(|name| format!(" · {name}")).unwrap_or_default();
        (film.id.to_string(), named(&film.title, film.year) + &director)
    };
    let options = [(String::new(), t.leave_out.to_owned())]
        .into_iter()
        .chain(row.films.iter().map(option))
        .collect();
    let choose = move |film: &str| match film {
        "" => _ = upload.picks.write().remove(&number),
        film => _ = upload.picks.write().insert(number, film.to_owned()),
    };
    let chosen =
        Signal::derive(move || upload.picks.read().get(&number).cloned().unwrap_or_default());
    let label = format!("{} · {}", named(&row.title, row.year), entry(t, row.entry));
    view! { <li><Choice label options chosen choose /></li> }.into_any()
}

fn past_imports(upload: Upload, past: Page<PastImport>) -> AnyView {
    let t = upload.t;
    let row = move |import: PastImport| {
        let (summary, id) = (counts(t, &import), import.id);
        view! {
            <li>
                <span>{import.name}" "{date(import.at)}<small>{summary}</small></span>
                {upload.task.button("button", t.undo, move || upload.undo(id.clone()))}
            </li>
        }
    };
    let panel = view! {
        <section class="panel">
            <h2>{t.past_imports}</h2>
            <ul>{past.items.into_iter().map(row).collect_view()}</ul>
        </section>
    };
    (past.total > 0).then_some(panel).into_any()
}
