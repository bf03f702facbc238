//! A factorization machine over meta-graphs (after Zhao et al., "Meta-Graph Based Recommendation
//! Fusion over Heterogeneous Information Networks", KDD 2017), with a text CNN and a mean term.
//!
//! Each meta-graph gives a matrix of users by items, which FunkSVD turns into a group of features
//! for each side. The CNN adds one more. The machine predicts stars from all groups, and group
//! lasso drops those that do not help.
//!
//! The machine is fitted on ratings that the features were not made from. On their own ratings the
//! features look far better than they are, and it would trust them too much.

mod cnn;
mod machine;
mod meta_graph;
mod nmapg;

use rand::Rng;
use reelgraph_recommend::{Feedback, Interaction, Scale, Split};

use self::{
    cnn::TextCnn,
    machine::{Features, Machine},
    meta_graph::MetaGraph,
};
use crate::{
    Error, Progress, Trained,
    descent::Descent,
    factors::{Factors, funk_svd},
    run::Run,
    settings::settings,
};

settings! {
    /// Empty for a choice made from the data's own relations.
    meta_graphs: Vec<String> = Vec::new();
    cnn: bool = true;
    mean_term: bool = true;
    /// F, the features in each group.
    rank: usize = 10, 1..=128;
    /// K, the length of the machine's vectors.
    dimension: usize = 16, 1..=128;
    lasso_weight: f64 = 0.008, 0.0..=100.0;
    iterations: usize = 300, 1..=100_000;
    /// For each FunkSVD and for the CNN.
    epochs: usize = 30, 1..=10_000;
    ridge: f64 = 12.0, 0.0..=1e6;
}

/// The share of the ratings that the machine is fitted on.
const MACHINE_SHARE: f64 = 0.15;
/// A meta-graph's matrix is smooth, and takes few passes.
const META_GRAPH_EPOCHS: usize = 5;

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.require_stars(split.training())?;
    let (training, mut rng) = (split.training(), run.rng());
    let meta_graphs = MetaGraph::all(&settings.meta_graphs, run)?;
    let part = |user| {
        training
            .history(user)
            .iter()
            .partition::<Vec<Interaction>, _>(|_| !rng.random_bool(MACHINE_SHARE))
    };
    let parts: (Vec<_>, Vec<_>) = (0..training.user_count()).map(part).unzip();
    let [for_features, for_machine] =
        [parts.0, parts.1].map(|part| Feedback::new(Scale::Stars, run.item_count, part));

    let svd = funk_svd::Settings {
        dimension: settings.rank,
        epochs: settings.epochs,
        ridge: settings.ridge,
        ..Default::default()
    };
    let (quiet, inner) =
        (run.quiet(), Split::new(for_features.clone(), &for_machine, run.plan.seed));
    let mut groups: Vec<(String, Factors)> = Vec::new();
    for meta_graph in &meta_graphs {
        (run.progress)(Progress::Note(format!("Factorising {}", meta_graph.name)));
        let matrix = Split::new(
            meta_graph.matrix(&for_features, run),
            &Feedback::new(Scale::Stars, run.item_count, Vec::new()),
            0,
        );
        let brief = funk_svd::Settings {
            epochs: META_GRAPH_EPOCHS.min(svd.epochs),
            learning_rate: 0.02,
            ridge: 1.0,
            ..svd.clone()
        };
        groups.push((meta_graph.name.clone(), Descent::fit(&quiet, &matrix, &brief)?.1));
    }
    let cnn = TextCnn::new(&svd, run);
    let (by_cnn, cnn_group) =
        settings.cnn.then(|| Descent::fit(&quiet, &inner, &cnn)).transpose()?.unzip();
    let (by_ratings, ratings_group) = Descent::fit(run, &inner, &svd)?;

    let features = |ratings: Factors, cnn: Option<Factors>, feedback: &Feedback| {
        let learned =
            [Some(("ratings".to_owned(), ratings)), cnn.map(|cnn| ("the CNN".to_owned(), cnn))];
        Features::new(
            learned.into_iter().flatten().chain(groups.iter().cloned()).collect(),
            feedback,
            settings.mean_term,
        )
    };
    let first = features(ratings_group, cnn_group, &for_features);
    let machine = Machine::fit(&first, &for_machine, &settings, &mut rng, &run.device()?)?;
    (run.progress)(Progress::Note(machine.survivors(&first)));
    run.conclude(split, machine.factors(&first), |_, whole| {
        // Training goes on from the same weights, so each feature keeps its meaning.
        let cnn = by_cnn.map(|descent| descent.close(whole)).transpose()?;
        Ok(machine.factors(&features(by_ratings.close(whole)?, cnn, whole)))
    })
}

#[cfg(test)]
#[test]
fn each_switch_changes_the_scores() {
    let switches = [
        ("cnn", "false"),
        ("mean_term", "false"),
        ("lasso_weight", "1.0"),
        ("meta_graphs", "['likes genre']"),
    ];
    crate::behaviour::assert_each_changes_the_scores("hin-fm", &switches);
}
