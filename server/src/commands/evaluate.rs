//! `evaluate`: splits a data set, trains, and compares.

use std::{sync::Arc, time::Instant};

use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_import::atomic::Dataset;
use reelgraph_models::{Knowledge, Model, Plan};
use reelgraph_recommend::{Graph, Protocol, Task, mean_and_deviation};
use serde::Serialize;

use super::experiments::{check_writable, knowledge};
use crate::cli::{Evaluate, GraphChoice};

#[derive(Serialize)]
struct Outcome {
    protocol: &'static str,
    model: &'static str,
    seeds: Vec<u64>,
    measures: Vec<Measure>,
}

#[derive(Serialize)]
struct Measure {
    name: String,
    mean: f64,
    /// The sample standard deviation over the seeds.
    spread: f64,
    values: Vec<f64>,
}

pub fn evaluate(options: Evaluate) -> Result<()> {
    let dataset = super::experiments::read_dataset(&options.dataset, None)?;
    options.out.as_deref().map(check_writable).transpose()?;
    let mut knowledge = knowledge(&dataset, &options.model)?;
    knowledge.graph = match options.graph {
        GraphChoice::True => knowledge.graph,
        GraphChoice::Shuffled => Arc::new(
            knowledge.graph.shuffled(&mut SmallRng::seed_from_u64(options.training.seed.into())),
        ),
        GraphChoice::None => {
            Arc::new(Graph::new(dataset.feedback.item_count(), dataset.relations.len(), &[]))
        }
    };
    let mut protocols = Vec::new();
    for &protocol in
        if options.protocol.is_empty() { &Protocol::ALL[..] } else { &options.protocol }
    {
        match Task::new(protocol, &dataset.feedback, &dataset.candidates, 0) {
            Ok(_) => protocols.push(protocol),
            Err(cause) if options.protocol.is_empty() => {
                eprintln!("Leaving out {}: {cause}", protocol.name())
            }
            Err(cause) => {
                return Err(cause).with_context(|| format!("cannot run {}", protocol.name()));
            }
        }
    }

    let mut outcomes = Vec::new();
    for protocol in protocols {
        let first = outcomes.len();
        for &model in &options.model {
            outcomes.push(over_seeds(&options, &dataset, &knowledge, protocol, model)?);
        }
        if !options.json {
            println!("{}", table(&outcomes[first..]));
        }
    }
    let json = serde_json::to_string_pretty(&outcomes)?;
    if options.json {
        println!("{json}");
    }
    let write =
        |path| std::fs::write(path, json + "\n").with_context(|| format!("cannot write {path:?}"));
    options.out.as_ref().map_or(Ok(()), write)
}

fn over_seeds(
    options: &Evaluate,
    dataset: &Dataset,
    knowledge: &Knowledge,
    protocol: Protocol,
    model: Model,
) -> Result<Outcome> {
    let plan = options.training.plan(model)?;
    let seeds: Vec<_> = (plan.seed..plan.seed + options.seeds).collect();
    let depths: Vec<_> = options.top.iter().map(|depth| depth.get()).collect();
    let mut runs = Vec::new();
    for &seed in &seeds {
        let (task, started) =
            (Task::new(protocol, &dataset.feedback, &dataset.candidates, seed)?, Instant::now());
        let cut_down =
            task.catalogue().map(|kept| knowledge.with_only(kept, dataset.feedback.item_count()));
        let trained = reelgraph_models::train(
            &Plan { seed, ..plan.clone() },
            cut_down.as_ref().unwrap_or(knowledge),
            task.split(seed),
            &|_| {},
        )?;
        let mut measures =
            task.judge(&*trained.scorer, &trained.assessment.calibration, &depths)?;
        eprintln!(
            "{}, {model}, seed {seed}: {} {:.4}",
            protocol.name(),
            measures[0].0,
            measures[0].1
        );
        measures.push(("seconds".to_owned(), started.elapsed().as_secs_f64()));
        runs.push(measures);
    }
    let measure = |(place, (name, _)): (usize, &(String, f64))| {
        let values: Vec<_> = runs.iter().map(|run| run[place].1).collect();
        let (mean, spread) = mean_and_deviation(&values);
        Measure { name: name.clone(), mean, spread, values }
    };
    let measures = runs[0].iter().enumerate().map(measure).collect();
    Ok(Outcome { protocol: protocol.name(), model: model.name, seeds, measures })
}

/// One protocol's outcomes, in Markdown that lines up in a terminal too.
fn table(outcomes: &[Outcome]) -> String {
    let cell = |measure: &Measure| match (&*measure.name, measure.values.len()) {
        ("seconds", _) => format!("{:.1}", measure.mean),
        (_, 1) => format!("{:.4}", measure.mean),
        _ => format!("{:.4} ± {:.4}", measure.mean, measure.spread),
    };
    let row = |first: &str, rest: Vec<String>| [vec![first.to_owned()], rest].concat();
    let names = outcomes[0].measures.iter().map(|measure| measure.name.clone());
    let mut rows = vec![row(outcomes[0].protocol, names.collect())];
    rows.extend(
        outcomes
            .iter()
            .map(|outcome| row(outcome.model, outcome.measures.iter().map(cell).collect())),
    );
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    rows.iter().map(line).collect()
}
