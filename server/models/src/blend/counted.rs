//! The parts of the blend that are worked out in one go.

use reelgraph_recommend::{Feedback, Graph, ScoreError, Taste};
use serde::{Deserialize, Serialize};

use super::{sessions::Sessions, settings::Settings, unrated};
use crate::{
    math::Matrix,
    neighbours::{Links, ease::Recipe, graph_features::unit_features},
};

pub const DISLIKE_WEIGHT: f32 = 0.4;
pub const PRIORS: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub looks_ahead: bool,
    pub ease: Option<Links>,
    pub graph: Links,
    pub sessions: Option<Sessions>,
    /// A row each for every item's likes, ratings and mean stars, each near 0 on average.
    pub priors: Matrix,
    pub unrated: Vec<u32>,
}

impl Counted {
    pub fn of(
        feedback: &Feedback,
        graph: &Graph,
        settings: &Settings,
        looks_ahead: bool,
    ) -> Result<Self, ScoreError> {
        let (tastes, items) = (feedback.tastes(), feedback.item_count());
        let features = unit_features(graph, items);
        let (priors, ratings) = priors(&tastes, items);
        let recipe = Recipe {
            ridge: settings.ridge as f32,
            popularity_ridge: 0.5,
            activity_damping: 0.5,
            dislike_weight: DISLIKE_WEIGHT,
            most_items: settings.most_items,
            features: Some((&features, settings.graph_users as f32)),
        };
        let ease = settings
            .ease
            .then(|| unrated::extend(recipe.solve(&tastes, items)?, graph, &ratings, settings));
        Ok(Self {
            looks_ahead,
            ease: ease.transpose()?.map(Links::Dense),
            graph: Links::of_features(features),
            sessions: (settings.sessions && feedback.is_timed())
                .then(|| Sessions::of(&tastes, items)),
            priors,
            unrated: (0..items as u32).filter(|&item| ratings[item as usize] == 0.0).collect(),
        })
    }
}

/// Also gives each item's number of ratings.
fn priors(tastes: &[Taste], items: usize) -> (Matrix, Vec<f32>) {
    let [mut likes, mut ratings, mut stars] = [(); 3].map(|()| vec![0.0_f32; items]);
    for taste in tastes {
        for entry in taste.ratings() {
            let (item, liked) = (entry.item as usize, f32::from(entry.is_like()));
            likes[item] += liked;
            ratings[item] += 1.0;
            stars[item] += entry.value;
        }
    }
    let mean = stars.iter().sum::<f32>() / ratings.iter().sum::<f32>().max(1.0);
    let mut priors = Matrix::from_fn(PRIORS, items, |row, item| match row {
        0 => likes[item].ln_1p(),
        1 => ratings[item].ln_1p(),
        _ => (stars[item] + 5.0 * mean) / (ratings[item] + 5.0),
    });
    priors.centre_rows();
    (priors, ratings)
}
