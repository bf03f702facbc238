//! `rank` and `score`, which train on a data set and need no store.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use reelgraph_import::atomic::Dataset;
use reelgraph_models::{Knowledge, Model, Trained};
use reelgraph_recommend::{Feedback, Request, Split, every_list};
use reelgraph_shop::jobs::Event;

use crate::{
    cli::{DatasetOptions, Experiment, Rank, Score},
    progress::{Display, event},
};

pub fn read_dataset(options: &DatasetOptions, candidates: Option<&Path>) -> Result<Dataset> {
    let dataset = Dataset::read(&options.folder, candidates, options.rating_scale)?;
    dataset.notes.iter().for_each(|note| eprintln!("{note}"));
    Ok(dataset)
}

pub fn knowledge(dataset: &Dataset, models: &[Model]) -> Result<Knowledge> {
    let reads_posters = models.iter().any(|model| model.reads_posters);
    Ok(Knowledge {
        graph: Arc::new(dataset.graph.clone()),
        relations: dataset.relations.clone(),
        summaries: dataset.summaries.clone(),
        posters: if reads_posters {
            dataset.read_posters(Knowledge::POSTER_SIDE)?
        } else {
            Vec::new()
        },
        friends: dataset.friends.clone(),
    })
}

fn train(
    experiment: &Experiment,
    dataset: &Dataset,
    validation: Option<Feedback>,
    display: &Display,
) -> Result<Trained> {
    check_writable(&experiment.out)?;
    let plan = experiment.training.plan(experiment.model)?;
    let split = match validation {
        Some(validation) => Split::new(dataset.feedback.clone(), &validation, plan.seed),
        None => Split::set_aside(&dataset.feedback, experiment.validate, plan.seed),
    };
    let knowledge = knowledge(dataset, &[plan.model])?;
    Ok(reelgraph_models::train(&plan, &knowledge, split, &|progress| {
        display.show(event(progress))
    })?)
}

pub fn rank(Rank { experiment, top, candidates, when }: Rank) -> Result<()> {
    let (dataset, display) =
        (read_dataset(&experiment.dataset, candidates.as_deref())?, Display::new());
    let Trained { scorer, .. } = train(&experiment, &dataset, None, &display)?;
    let Dataset { users, items, feedback, candidates, .. } = &dataset;
    let mut progress = |done| display.show(Event::step("Ranking", done, feedback.user_count()));
    let lists = every_list(&*scorer, feedback, candidates, top.get(), when, &mut progress)?;
    let rows = lists.iter().enumerate().flat_map(|(user, list)| {
        list.iter().map(move |pick| (users.name(user), items.name(pick.item as usize), pick.score))
    });
    write_rows(&experiment.out, rows)
}

pub fn score(Score { experiment, pairs, valid }: Score) -> Result<()> {
    let dataset = read_dataset(&experiment.dataset, None)?;
    let pairs = dataset.read_pairs(&pairs)?;
    let validation = valid.map(|path| dataset.read_validation(&path)).transpose()?;
    let Trained { scorer, assessment } = train(&experiment, &dataset, validation, &Display::new())?;

    // One request for each user, and one more for all who are not known.
    let mut requests: Vec<_> = (0..=dataset.feedback.user_count())
        .map(|user| Request { taste: dataset.feedback.taste(user), items: Vec::new() })
        .collect();
    pairs.iter().for_each(|pair| requests[pair.user].items.push(pair.item));
    let mut scores: Vec<_> = scorer.score(&requests)?.into_iter().map(Vec::into_iter).collect();
    let rows = pairs.iter().map(|pair| {
        let score = scores[pair.user].next().expect("there is a score for each item asked");
        (&*pair.user_id, &*pair.item_id, assessment.calibration.apply(score))
    });
    write_rows(&experiment.out, rows)
}

/// Finds a bad path before training rather than after, and leaves an earlier result as it is.
pub fn check_writable(path: &Path) -> Result<()> {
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
