//! Past runs, and comparing them.

use std::collections::BTreeSet;

use leptos::prelude::*;
use reelgraph_api::{Epoch, Run, RunState};
use reelgraph_app::{language::fill, session::Visit, widgets::date_and_time};

use super::Watched;
use crate::{
    parts::{Panel, Task, badge, cells, grid, grouped, lines},
    words::translator,
};

pub fn table(watched: Watched) -> AnyView {
    let (t, task, visit) = (translator(), Task::new(), Visit::get());
    // A running run's curve grows twice a second, and the table should not be drawn again for that.
    let settled = |run: &Run| {
        if run.state == RunState::Running {
            Run { curve: Vec::new(), seconds: 0, ..run.clone() }
        } else {
            run.clone()
        }
    };
    let runs = Memo::new(move |_| {
        watched
            .state
            .with(|state| (state.runs.iter().map(settled).collect::<Vec<_>>(), state.lineup))
    });
    let compared = RwSignal::new(BTreeSet::<u64>::new());
    let publish = move |number| {
        task.run(|client| async move {
            client.publish_run(number).await?;
            watched.refresh().await;
            Ok(fill(t("Run {} now fills For you."), &[&number]))
        });
    };
    let table = move || {
        let (runs, lineup) = runs.get();
        let row = |run: Run| {
            let number = run.number;
            let toggle =
                move |_| compared.update(|all| _ = all.remove(&number) || all.insert(number));
            let pick = view! {
                <label class="check">
                    <input type="checkbox" aria-label=fill(t("Compare run {}"), &[&number]) disabled=move || visit.is_waiting() prop:checked=move || compared.read().contains(&number) on:change=toggle />
                    {number}
                </label>
            };
            let state = match run.state {
                RunState::Unproven if lineup.for_you != Some(number) => {
                    badge("", t("No better yet"))
                }
                _ if lineup.runs().any(|serving| serving == number) => badge("good", t("Serving")),
                RunState::Running if watched.fault.read().is_some() => badge("", t("Unknown")),
                RunState::Running => badge("", t("Running")),
                RunState::Trained | RunState::Unproven => badge("", t("Trained")),
                RunState::Regressed => badge("bad", t("Held back")),
                RunState::Failed => badge("bad", t("Failed")),
                RunState::Cancelled => badge("", t("Cancelled")),
            };
            let note = match run.state {
                RunState::Unproven => Some(
                    t("Your sales do not show that it picks better than the built-in rule.")
                        .to_owned(),
                ),
                _ => run.note,
            };
            let figure = |value: Option<f64>| value.map(|value| format!("{value:.3}"));
            cells![
                pick,
                run.model,
                view! { {state}{note.map(|note| view! { <small>{note}</small> })} },
                run.figures
                    .map(|found| format!("{:.3} ± {:.3}", found.ndcg, found.ndcg_standard_error)),
                figure(run.figures.and_then(|found| found.baseline_ndcg)),
                figure(run.figures.map(|found| found.popularity_ndcg)),
                figure(run.figures.and_then(|found| found.serving_ndcg)),
                view! { {date_and_time(run.started_at)}<small>{format!("{} s · {}", run.seconds, run.by)}</small> },
                (run.kept && lineup.for_you != Some(number)).then(|| task.button(
                    "button",
                    t("Publish"),
                    move || publish(number)
                )),
            ]
        };
        let headings = [
            t("Run"),
            t("Model"),
            t("State"),
            "NDCG@10",
            t("The built-in rule"),
            t("Popularity"),
            t("Then serving"),
            t("Started"),
            t("Action"),
        ];
        match runs.is_empty() {
            true => view! { <p>{t("Nothing has been trained yet.")}</p> }.into_any(),
            false => grid(t("Runs"), &headings, runs.into_iter().map(row)),
        }
    };
    let comparison = move || {
        let chosen: Vec<_> =
            runs.get().0.into_iter().filter(|run| compared.read().contains(&run.number)).collect();
        (!chosen.is_empty()).then(|| (curves(&chosen), differences(&chosen)))
    };
    view! {
        <Panel title=t("Runs")>
            <p class="hint">{t("NDCG@10 is how well a run guessed choices that were hidden from it: higher is better. Tick runs to compare them.")}</p>
            {task.status()}
            {table}
            {comparison}
        </Panel>
    }
    .into_any()
}

fn name(run: &Run) -> String {
    format!("{} #{}", run.model, run.number)
}

pub fn curves(runs: &[Run]) -> AnyView {
    let t = translator();
    let series = |value: fn(&Epoch) -> Option<f64>| {
        runs.iter().map(|run| (name(run), run.curve.iter().filter_map(value).collect())).collect()
    };
    view! {
        <div class="tiles">
            {lines(t("Loss by epoch"), series(|epoch| Some(epoch.loss.into())))}
            {lines(t("Validation by epoch"), series(|epoch| epoch.validation))}
        </div>
    }
    .into_any()
}

/// The runs' data and settings side by side.
fn differences(runs: &[Run]) -> AnyView {
    let t = translator();
    let row = |label: &str, value: &dyn Fn(&Run) -> String| {
        [label.to_owned()]
            .into_iter()
            .chain(runs.iter().map(value))
            .map(IntoAny::into_any)
            .collect()
    };
    let mut rows = vec![
        row(t("Data hash"), &|run| run.data.hash.clone()),
        row(t("Shoppers"), &|run| grouped(run.data.shoppers)),
        row(t("Ratings"), &|run| grouped(run.data.ratings)),
        row(t("Edges"), &|run| grouped(run.data.edges)),
        row(t("Shoppers validated on"), &|run| {
            run.figures.map(|found| grouped(found.shoppers)).unwrap_or_default()
        }),
        row("Recall@10", &|run| {
            run.figures.map(|found| format!("{:.3}", found.recall)).unwrap_or_default()
        }),
        row(t("Device"), &|run| run.device.clone().unwrap_or_default()),
        row("seed", &|run| run.seed.to_string()),
    ];
    fn settings(run: &Run) -> impl Iterator<Item = (&str, &str)> {
        run.settings.lines().filter_map(|line| line.split_once(" = "))
    }
    for key in runs.iter().flat_map(settings).map(|(key, _)| key).collect::<BTreeSet<_>>() {
        rows.push(row(key, &|run| {
            settings(run)
                .find(|setting| setting.0 == key)
                .map(|setting| setting.1.to_owned())
                .unwrap_or_default()
        }));
    }
    let names: Vec<_> = runs.iter().map(name).collect();
    let headings: Vec<_> =
        [t("Setting")].into_iter().chain(names.iter().map(String::as_str)).collect();
    grid(t("Comparison"), &headings, rows)
}
