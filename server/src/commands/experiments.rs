//! `rank` and `score`, which train on a data set and need no store.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use reelgraph_import::atomic::Dataset;
use reelgraph_models::Plan;
use reelgraph_recommend::{Request, Split, best_unseen};

use crate::{
    cli::{Rank, Score},
    progress::{Display, Event},
};

pub fn rank(Rank { experiment, top, candidates }: Rank) -> Result<()> {
    let Dataset { users, items, feedback, graph, candidates } =
        Dataset::read(&experiment.dataset, candidates.as_deref())?;
    check_writable(&experiment.out)?;
    let (plan, display) = (Plan::from(experiment.model), Display::new());
    let split = Split::set_aside(&feedback, experiment.validate, plan.seed);
    let scorer = reelgraph_models::train(&plan, &Arc::new(graph), &split, &mut |progress| {
        display.show(progress.into())
    })?;

    let mut progress = |done| display.show(Event::step("Ranking", done, feedback.user_count()));
    let lists = best_unseen(&*scorer, &feedback, &candidates, top.get(), &mut progress)?;
    let (users, items) = (&users, &items);
    let rows = lists.iter().enumerate().flat_map(|(user, list)| {
        list.iter().map(move |pick| (users.name(user), items.name(pick.item as usize), pick.score))
    });
    write_rows(&experiment.out, rows)
}

pub fn score(Score { experiment, pairs, valid }: Score) -> Result<()> {
    let dataset = Dataset::read(&experiment.dataset, None)?;
    let pairs = dataset.read_pairs(&pairs)?;
    let validation = valid.map(|path| dataset.read_validation(&path)).transpose()?;
    check_writable(&experiment.out)?;
    let (plan, display) = (Plan::from(experiment.model), Display::new());
    let Dataset { feedback, graph, .. } = dataset;
    let split = match validation {
        Some(validation) => Split::new(feedback.clone(), &validation, plan.seed),
        None => Split::set_aside(&feedback, experiment.validate, plan.seed),
    };
    let scorer = reelgraph_models::train(&plan, &Arc::new(graph), &split, &mut |progress| {
        display.show(progress.into())
    })?;

    // One request for each user, and one more for all who are not known.
    let mut requests: Vec<_> = (0..=feedback.user_count())
        .map(|user| Request { seeds: feedback.likes(user), items: Vec::new() })
        .collect();
    pairs.iter().for_each(|pair| requests[pair.user].items.push(pair.item));
    let calibration = split.calibrate(&*scorer)?;
    let mut scores: Vec<_> = scorer.score(&requests)?.into_iter().map(Vec::into_iter).collect();
    let rows = pairs.iter().map(|pair| {
        let score = scores[pair.user].next().expect("there is a score for each item asked");
        (&*pair.user_id, &*pair.item_id, calibration.apply(score))
    });
    write_rows(&experiment.out, rows)
}

/// Finds a bad path before training rather than after, and leaves an earlier result as it is.
fn check_writable(path: &Path) -> Result<()> {
    let existed = path.exists();
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .with_context(|| format!("cannot write {}", path.display()))?;
    if !existed {
        std::fs::remove_file(path)?;
    }
    Ok(())
}

fn write_rows<'a>(
    path: &Path,
    mut rows: impl Iterator<Item = (&'a str, &'a str, impl std::fmt::Display)>,
) -> Result<()> {
    let written = File::create(path).map(BufWriter::new).and_then(|mut file| {
        rows.try_for_each(|(user, item, score)| writeln!(file, "{user}\t{item}\t{score}"))?;
        file.flush()
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}
