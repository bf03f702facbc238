//! Which runs serve, and which are kept.

use reelgraph_api::{Lineup, Run, RunState};
use reelgraph_store::{Lineups, Store};

use super::{DEFAULT, Models, RIPPLENET};
use crate::Result;

/// Besides the runs that serve or would after a rollback, the latest this many keep their weights.
const SPARE_RUNS: usize = 3;
const RECORDED_RUNS: usize = 200;

/// `lineup` with the run in each place that it can fill. It takes "For you" only if `leading`.
pub fn with_run(lineup: Lineup, run: &Run, leading: bool) -> Lineup {
    let place = |fits: bool, held: Option<u64>| if fits { Some(run.number) } else { held };
    Lineup {
        for_you: place(leading, lineup.for_you),
        ripples: place(run.model == RIPPLENET, lineup.ripples),
        fallback: place(run.model == DEFAULT, lineup.fallback),
        similar: place(run.model == DEFAULT, lineup.similar),
    }
}

/// `lineup` with the run in each place that the built-in rule cannot fill.
pub fn with_unproven_run(lineup: Lineup, run: &Run) -> Lineup {
    Lineup { fallback: lineup.fallback, ..with_run(lineup, run, false) }
}

/// What a rollback would restore, once `before` has been replaced.
pub fn replaced(before: Lineup, current: Lineup) -> Lineups {
    Lineups { current, previous: before.runs().next().map(|_| before) }
}

/// The models that keep a lineup up to date, the one for "For you" first.
pub fn models_of<'a>(lineup: Lineup, runs: &'a [Run], models: &dyn Models) -> Vec<&'a str> {
    let leader = runs
        .iter()
        .find(|run| Some(run.number) == lineup.for_you)
        .map_or(DEFAULT, |run| &run.model);
    let needs_fallback = models.kind(leader).is_none_or(|kind| !kind.live);
    let others = [(DEFAULT, needs_fallback), (RIPPLENET, leader != RIPPLENET)];
    [leader]
        .into_iter()
        .chain(others.into_iter().filter(|&(_, needed)| needed).map(|(name, _)| name))
        .collect()
}

/// Closes the records of runs that were cut short, and clears away what no run needs.
/// No training may be under way.
pub async fn mend(store: &Store) -> Result<()> {
    let lineups = store.lineups().await?;
    let needed: Vec<_> =
        lineups.current.runs().chain(lineups.previous.into_iter().flat_map(Lineup::runs)).collect();
    let mut spares = 0;
    for (age, mut run) in store.runs().await?.into_iter().enumerate() {
        if needed.contains(&run.number) {
            continue;
        }
        let cut_short = run.state == RunState::Running;
        spares += usize::from(run.kept);
        if cut_short || run.kept && spares > SPARE_RUNS {
            if cut_short {
                (run.state, run.note) =
                    (RunState::Failed, Some("the store stopped while it ran".to_owned()));
            }
            run.kept = false;
            store.put_run(&run).await?;
        }
        if !run.kept {
            store.clear_run(run.number).await?;
            if age >= RECORDED_RUNS {
                store.forget_run(run.number).await?;
            }
        }
    }
    Ok(())
}
