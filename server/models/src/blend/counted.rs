//! The parts of the blend that are worked out in one go.

use reelgraph_recommend::{Baseline, Feedback, ScoreError, Taste, When};
use serde::{Deserialize, Serialize};

use super::{returning::Returning, sessions::Sessions, settings::Settings, unrated};
use crate::{
    math::{Matrix, Sparse},
    neighbours::{Links, ease::Recipe, graph_features::unit_features, likes_matrix, strongest},
    run::Run,
};

pub const DISLIKE_WEIGHT: f32 = 0.4;
pub const PRIORS: usize = 3;
const LIKED_TOGETHER: usize = 100;
/// A pair that few users like is taken for chance, as if each item had this many more fans.
const SHRINKAGE: f32 = 8.0;

#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub looks_ahead: bool,
    pub baseline: Baseline,
    pub ease: Option<Links>,
    pub content: Links,
    pub sessions: Option<Sessions>,
    pub returning: Option<Returning>,
    /// For each item, the cosines of its fans with those of the items that share most of them.
    pub liked_together: Sparse,
    /// A row each for every item's likes, ratings and mean stars, each near 0 on average.
    pub priors: Matrix,
    pub unrated: Vec<u32>,
}

impl Counted {
    pub fn of(
        feedback: &Feedback,
        run: &Run,
        settings: &Settings,
        looks_ahead: bool,
    ) -> Result<Self, ScoreError> {
        let (tastes, items) = (feedback.tastes(), feedback.item_count());
        let (graph, baseline) = (run.graph(), run.baseline(feedback));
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
        let ease = settings.ease.then(|| {
            unrated::extend(recipe.solve(&tastes, items)?, run.knowledge, &ratings, settings)
        });
        Ok(Self {
            looks_ahead,
            ease: ease.transpose()?.map(Links::Dense),
            content: Links::Graph(baseline.content().clone()),
            baseline,
            returning: looks_ahead.then(|| Returning::of(&tastes, &feedback.like_counts())),
            liked_together: liked_together(feedback),
            sessions: (settings.sessions && feedback.is_timed())
                .then(|| Sessions::of(&tastes, items)),
            priors,
            unrated: (0..items as u32).filter(|&item| ratings[item as usize] == 0.0).collect(),
        })
    }

    /// Feedback with no times cannot tell one visit from another.
    pub fn when(&self, taste: &Taste) -> When {
        if self.looks_ahead { taste.when() } else { When::Later }
    }
}

fn liked_together(feedback: &Feedback) -> Sparse {
    let likes = likes_matrix(feedback);
    let fans = likes.transposed();
    let lengths: Vec<_> = fans.rows().map(|fans| (fans.len() as f32 + SHRINKAGE).sqrt()).collect();
    strongest(fans.height(), LIKED_TOGETHER, |item, shared| {
        likes.add_rows(fans.row(item), shared);
        // One user in common says nothing of the two items.
        shared
            .iter_mut()
            .zip(&lengths)
            .for_each(|(shared, length)| *shared = (*shared - 1.0) / (length * lengths[item]));
    })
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
