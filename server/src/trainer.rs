//! Trains in a child process, so that a driver's crash cannot take the store down. A snapshot goes
//! in on its standard input. Lines of JSON come out, and after the last of them the result.

use std::{
    io::{Read, Write},
    pin::Pin,
    process::Stdio,
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use reelgraph_api::Device;
use reelgraph_models::{DeviceChoice, Knowledge, Model, Plan};
use reelgraph_recommend::{Item, Scorer, SetAside, Split, When, every_list};
use reelgraph_shop::{
    jobs::{Event, Listener},
    training::{ModelKind, Models, Snapshot, StoredList, Task, Trained},
};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::{child, cli::overrides, progress::event};

pub const DEVICES: [(Device, DeviceChoice); 3] = [
    (Device::Auto, DeviceChoice::Auto),
    (Device::Cpu, DeviceChoice::Cpu),
    (Device::Gpu, DeviceChoice::Gpu),
];

pub struct ChildTrainer;

#[derive(Serialize, Deserialize)]
enum Output {
    Progress(Event),
    Failed(String),
    /// The result follows, in this many bytes.
    Finished(usize),
}

impl Models for ChildTrainer {
    fn all(&self) -> Vec<ModelKind> {
        let kind = |model: &Model| ModelKind {
            name: model.name,
            live: model.is_live(),
            reads_posters: model.reads_posters,
        };
        Model::ALL.iter().map(kind).collect()
    }

    fn train<'a>(
        &'a self,
        task: Task,
        snapshot: &'a Snapshot,
        listener: Listener<'a>,
    ) -> Pin<Box<dyn Future<Output = Result<Trained, String>> + Send + 'a>> {
        Box::pin(async move {
            in_child(task, snapshot, listener).await.map_err(|error| format!("{error:#}"))
        })
    }

    fn restore(&self, model: &str, weights: &[u8]) -> Result<Arc<dyn Scorer>, String> {
        let model = Model::named(model).ok_or("there is no such model")?;
        model.restore(weights).map(Arc::from).map_err(|error| error.to_string())
    }
}

async fn in_child(task: Task, snapshot: &Snapshot, listener: Listener<'_>) -> Result<Trained> {
    let input = postcard::to_stdvec(&(task, snapshot))?;
    let mut command = child::own_binary()?;
    command.arg("trainer").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().context("cannot start the training process")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    // If the child has died, its exit status says more than a broken pipe would.
    _ = stdin.write_all(&input).await;
    drop((stdin, input));

    let mut lines = BufReader::new(stdout).lines();
    while let Some(line) = lines.next_line().await? {
        match serde_json::from_str(&line) {
            Ok(Output::Progress(event)) => listener(event),
            Ok(Output::Failed(cause)) => bail!(cause),
            Ok(Output::Finished(length)) => {
                let mut result = vec![0; length];
                lines
                    .get_mut()
                    .read_exact(&mut result)
                    .await
                    .context("the training process ended early")?;
                return Ok(postcard::from_bytes(&result)?);
            }
            // A graphics driver may print too.
            Err(_) => tracing::info!("the training process said: {line:.200}"),
        }
    }
    bail!("the training process ended early ({})", child.wait().await?)
}

pub fn child_main() -> Result<()> {
    child::give_way();
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let (task, snapshot) = postcard::from_bytes(&input)?;
    drop(input);
    match train(task, snapshot) {
        Err(error) => say(Output::Failed(format!("{error:#}"))),
        Ok(trained) => {
            let (result, mut output) = (postcard::to_stdvec(&trained)?, std::io::stdout().lock());
            say(Output::Finished(result.len()));
            output.write_all(&result).and_then(|()| output.flush())?;
        }
    }
    Ok(())
}

fn train(task: Task, snapshot: Snapshot) -> Result<Trained> {
    let model = Model::named(&task.model).context("there is no such model")?;
    let plan = Plan {
        model,
        device: DEVICES
            .iter()
            .find(|(device, _)| *device == task.device)
            .map(|pair| pair.1)
            .unwrap_or_default(),
        seed: task.seed.into(),
        overrides: overrides(model, &task.settings)?,
        measure_ranking: true,
    };
    let Snapshot { graph, relations, feedback, summaries, posters } = snapshot;
    let thumbnails = posters
        .iter()
        .map(|poster| reelgraph_import::picture::thumbnail(poster, Knowledge::POSTER_SIDE));
    let knowledge = Knowledge {
        graph: Arc::new(graph),
        relations,
        summaries,
        posters: thumbnails.collect(),
        friends: Vec::new(),
    };
    let split = Split::set_aside(&feedback, SetAside::Latest, plan.seed);
    let trained = reelgraph_models::train(&plan, &knowledge, split, &|progress| {
        say(Output::Progress(event(progress)))
    })?;

    let films: Vec<Item> = (0..feedback.item_count() as Item).collect();
    let mut progress =
        |done| say(Output::Progress(Event::step("Ranking", done, feedback.user_count())));
    let lists = every_list(
        &*trained.scorer,
        &feedback,
        &films,
        StoredList::LENGTH,
        When::Later,
        &mut progress,
    )?;
    Ok(Trained {
        weights: trained.scorer.save().unwrap_or_default().into(),
        lists: lists
            .iter()
            .enumerate()
            .map(|(user, list)| StoredList::write(&feedback.taste(user), list))
            .collect(),
        figures: trained.assessment.ranking,
    })
}

/// With the parent gone there is nobody to train for.
fn say(output: Output) {
    let line = serde_json::to_string(&output).expect("output serialises");
    if writeln!(std::io::stdout(), "{line}").is_err() {
        std::process::exit(1);
    }
}
