//! The training job.

use std::time::Instant;

use parking_lot::Mutex;
use reelgraph_api::{Code, Epoch, Lineup, Run, RunFigures, RunState, TrainingOrder};
use reelgraph_recommend::Lead;
use reelgraph_store::Store;

use super::{
    DEFAULT, Models, Task, Trained,
    lineup::{mend, models_of, replaced, with_run, with_unproven_run},
    snapshot::{Snapshot, Taken},
    verdict::{regression, unproven},
};
use crate::{
    Error, Result,
    background::in_background,
    jobs::{Chunks, Event, Watch},
    now,
};

const LISTS_PER_WRITE: usize = 500;

pub(super) fn check(order: &TrainingOrder, models: &dyn Models) -> Result<()> {
    match &order.model {
        Some(name) if models.kind(name).is_none() => {
            Err(Error::in_field(Code::Invalid, "model", "is the name of no model"))
        }
        None if !order
            .settings
            .iter()
            .all(|setting| setting.split('=').next().is_some_and(|key| key.contains('.'))) =>
        {
            Err(Error::in_field(
                Code::Invalid,
                "settings",
                "must name their model, as in ripplenet.epochs=5, unless one is chosen",
            ))
        }
        _ => Ok(()),
    }
}

/// Trains each model in turn, and publishes those that pass. A failure stops none of the others.
/// With `only_if_changed`, a model that was last trained on the same data is passed over.
pub(crate) async fn train(
    store: &Store,
    models: &dyn Models,
    order: TrainingOrder,
    only_if_changed: bool,
    watch: Watch<'_>,
) -> Result<String> {
    check(&order, models)?;
    mend(store).await?;
    let (before, earlier) = (store.lineups().await?.current, store.runs().await?);
    let mut names = order
        .model
        .as_deref()
        .map_or_else(|| models_of(before, &earlier, models), |name| vec![name]);
    if before.fallback.is_none()
        && models.kind(names[0]).is_some_and(|kind| !kind.live)
        && !names.contains(&DEFAULT)
    {
        names.push(DEFAULT);
    }
    (watch.listener)(Event::Line("Reading the store".to_owned()));
    let reads_posters =
        names.iter().any(|name| models.kind(name).is_some_and(|kind| kind.reads_posters));
    let taking = Snapshot::take(store.clone(), reads_posters);
    // A worker has no requests to give way to.
    let taken = if store.is_shared() { taking.await? } else { in_background(taking).await? };
    if taken.shoppers.is_empty() {
        return Ok(
            "There is nothing to learn from yet, as nobody has bought, wishlisted or liked a film."
                .to_owned(),
        );
    }

    let (mut lines, mut failed, mut lineup) = (Vec::new(), false, before);
    for (number, (place, name)) in
        (earlier.first().map_or(1, |run| run.number + 1)..).zip(names.into_iter().enumerate())
    {
        let serving = earlier
            .iter()
            .find(|run| run.model == name && before.runs().any(|number| number == run.number));
        if only_if_changed && serving.is_some_and(|run| run.data.hash == taken.data.hash) {
            lines.push(format!("The data is as it was when {name} was last trained."));
            continue;
        }
        // Settings that the admin chose for a model hold until they choose that model again.
        let kept = serving
            .filter(|_| order.model.is_none())
            .map(|run| run.overrides.clone())
            .unwrap_or_default();
        let own = |setting: &&String| {
            setting.split_once('=').and_then(|(key, _)| key.split_once('.')).is_none_or(
                |(owner, _)| owner.trim() == name || models.kind(owner.trim()).is_none(),
            )
        };
        let mut run = Run {
            number,
            model: name.to_owned(),
            state: RunState::Running,
            note: None,
            by: watch.by.to_owned(),
            started_at: now(),
            seconds: 0,
            device: None,
            seed: order.seed,
            settings: String::new(),
            overrides: [kept, order.settings.iter().filter(own).cloned().collect()].concat(),
            data: taken.data.clone(),
            curve: Vec::new(),
            figures: None,
            kept: false,
        };
        let lead = perform(store, models, &order, &taken, &mut run, watch).await?;
        if let Some(figures) = &mut run.figures {
            let rival = serving.or(earlier.iter().find(|run| Some(run.number) == before.for_you));
            figures.serving_ndcg = rival.and_then(|run| run.figures).map(|figures| figures.ndcg);
        }
        let leads = place == 0;
        let doubt = unproven(lead).filter(|_| leads || name == DEFAULT);
        match (serving.and_then(|serving| regression(&run, serving)), doubt) {
            _ if !run.kept => {}
            (Some(shortfall), _) => (run.state, run.note) = (RunState::Regressed, Some(shortfall)),
            (None, Some(doubt)) => {
                (run.state, run.note) = (RunState::Unproven, Some(doubt.to_owned()))
            }
            (None, None) => {}
        }
        store.put_run(&run).await?;
        // An admin who published an unproven run has chosen its model, and that holds.
        let is_chosen = order.model.is_none()
            && serving.is_some_and(|run| {
                run.state == RunState::Unproven && before.for_you == Some(run.number)
            });
        let is_published = match run.state {
            _ if order.hold || !run.kept => false,
            RunState::Unproven => order.force || is_chosen,
            state => order.force || state == RunState::Trained,
        };
        let held = lineup;
        if is_published {
            lineup = with_run(lineup, &run, leads);
        } else if run.state == RunState::Unproven && !order.hold {
            // If the same training no longer beats the rule, its older run would only grow stale.
            if order.model.is_none() && order.settings.is_empty() {
                let stays = |place: Option<u64>| {
                    place.filter(|&number| serving.is_none_or(|run| run.number != number))
                };
                lineup = Lineup {
                    for_you: stays(lineup.for_you),
                    fallback: stays(lineup.fallback),
                    ..lineup
                };
            }
            lineup = with_unproven_run(lineup, &run);
        }
        if lineup != held {
            store.set_lineups(replaced(before, lineup)).await?;
        }
        failed |= !is_published && !matches!(run.state, RunState::Trained | RunState::Unproven);
        lines.push(outcome(&run, is_published, lineup));
        if run.state == RunState::Cancelled {
            break;
        }
    }
    mend(store).await?;
    if failed { Err(Error::Fault(lines.join("\n"))) } else { Ok(lines.join("\n")) }
}

/// Trains and stores one run, and writes in `run` how that went. Returns its lead over the built-in rule.
async fn perform(
    store: &Store,
    models: &dyn Models,
    order: &TrainingOrder,
    taken: &Taken,
    run: &mut Run,
    watch: Watch<'_>,
) -> Result<Option<Lead>> {
    store.put_run(run).await?;
    (watch.listener)(Event::Line(format!("Run {}: {}", run.number, run.model)));
    let task = Task {
        model: run.model.clone(),
        device: order.device,
        seed: run.seed,
        settings: run.overrides.clone(),
    };
    let (started, number) = (Instant::now(), run.number);
    let record = Mutex::new(&mut *run);
    let listener = |event: Event| {
        note(&mut record.lock(), &event);
        (watch.listener)(event);
    };
    let trained = tokio::select! {
        trained = models.train(task, &taken.snapshot, &listener) => Some(trained),
        () = watch.cancelled() => None,
    };
    let mut lead = None;
    match trained {
        None => run.state = RunState::Cancelled,
        Some(Err(cause)) => (run.state, run.note) = (RunState::Failed, Some(cause)),
        Some(Ok(Trained { weights, lists, figures })) => {
            let mut stored = postcard::to_stdvec(&taken.legend).map_err(Error::fault)?;
            stored.extend_from_slice(&weights);
            drop(weights);
            store.put_weights(number, stored.into()).await?;
            let mut chunks = Chunks::new("Storing lists", lists.len(), store, watch);
            for (shoppers, lists) in
                taken.shoppers.chunks(LISTS_PER_WRITE).zip(lists.chunks(LISTS_PER_WRITE))
            {
                let lists: Vec<_> = shoppers.iter().cloned().zip(lists.iter().cloned()).collect();
                chunks
                    .write(lists.len(), |store| async move { store.add_lists(number, lists).await })
                    .await?;
            }
            chunks.finish().await?;
            (run.state, run.kept) = (RunState::Trained, true);
            lead = figures.map(|found| found.lead);
            run.figures = figures.map(|found| RunFigures {
                shoppers: found.model.users,
                ndcg: found.model.ndcg,
                ndcg_standard_error: found.model.ndcg_standard_error,
                recall: found.model.recall,
                popularity_ndcg: found.popularity.ndcg,
                baseline_ndcg: Some(found.baseline.ndcg),
                serving_ndcg: None,
            });
        }
    }
    run.seconds = started.elapsed().as_secs();
    Ok(lead)
}

/// Adds to a run's record what its training has said.
pub fn note(run: &mut Run, event: &Event) {
    match event {
        Event::Settings(settings) => run.settings.clone_from(settings),
        Event::Note(note) => run.note = Some(note.clone()),
        Event::Started { device, .. } => run.device = Some(device.clone()),
        &Event::Epoch { loss, validation, .. } => run.curve.push(Epoch { loss, validation }),
        Event::Step { .. } | Event::Line(_) => {}
    }
}

fn outcome(run: &Run, is_published: bool, lineup: Lineup) -> String {
    let Run { number, model, data, .. } = run;
    let figures = run.figures.map(|found| {
        format!(
            " Validation NDCG@10 is {:.3}, the built-in rule's {:.3}, and popularity's {:.3}.",
            found.ndcg,
            found.baseline_ndcg.unwrap_or_default(),
            found.popularity_ndcg
        )
    });
    let (note, figures) = (run.note.as_deref().unwrap_or_default(), figures.unwrap_or_default());
    match run.state {
        _ if is_published => {
            format!("Published {} lists from {model}, run {number}.{figures}", data.shoppers)
        }
        RunState::Trained => {
            format!("Trained {model} as run {number}, and did not publish it.{figures}")
        }
        RunState::Unproven => {
            let kept =
                lineup.for_you.map_or("the built-in rule".to_owned(), |run| format!("run {run}"));
            format!("Run {number} of {model} was not published: {note}. For you stays with {kept}.")
        }
        RunState::Regressed => format!(
            "Run {number} of {model} was not published: {note}. An admin may publish it all the same."
        ),
        RunState::Cancelled => format!("Run {number} of {model} was cancelled."),
        RunState::Failed | RunState::Running => {
            format!("Run {number} of {model} failed, and what serves is unchanged: {note}")
        }
    }
}
