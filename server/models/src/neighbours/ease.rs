//! EASE (Steck, "Embarrassingly Shallow Autoencoders for Sparse Data", WWW 2019).
//!
//! The weights `B` that best rebuild each history from itself, with no item voting for itself:
//! `P = (XᵀX + λI)⁻¹` and `B_ij = -P_ij / P_jj`.

use std::cmp::Reverse;

use rayon::prelude::*;
use reelgraph_recommend::{Item, ScoreError, Split, Taste};

use super::{Dense, Links, Votes, links::places, weighted};
use crate::{
    Error, Trained,
    math::{Matrix, Products, Sparse, add_scaled},
    run::Run,
    settings::settings,
};

settings! {
    ridge: f64 = 500.0, 0.001..=1e9;
    /// What a rating under 4 counts for, where a like counts 1.
    dislike_weight: f64 = 0.7, 0.0..=1.0;
    /// Only the most rated items get weights, as the matrix is dense.
    most_items: usize = 6000, 1..=20_000;
}

pub struct Recipe<'a> {
    pub ridge: f32,
    /// Each item's ridge grows by this share of its own count.
    pub popularity_ridge: f32,
    /// A user counts in inverse proportion to this power of their history's length.
    pub activity_damping: f32,
    pub dislike_weight: f32,
    pub most_items: usize,
    /// Items' features, and as how many users each feature counts.
    pub features: Option<(&'a Sparse, f32)>,
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let Settings { ridge, dislike_weight, most_items } = run.settings()?;
    let recipe = Recipe {
        ridge: ridge as f32,
        popularity_ridge: 0.0,
        activity_damping: 0.0,
        dislike_weight: dislike_weight as f32,
        most_items,
        features: None,
    };
    run.solve(split, |feedback| {
        let weights = recipe.solve(&feedback.tastes(), feedback.item_count())?;
        Ok(Votes::new(Links::Dense(weights), recipe.dislike_weight, feedback))
    })
}

impl Recipe<'_> {
    pub fn solve(&self, tastes: &[Taste], item_count: usize) -> Result<Dense, ScoreError> {
        let mut counts = vec![0; item_count];
        tastes.iter().flat_map(Taste::ratings).for_each(|entry| counts[entry.item as usize] += 1);
        let mut items: Vec<_> =
            (0..item_count as Item).filter(|&item| counts[item as usize] > 0).collect();
        items.sort_by_key(|&item| Reverse(counts[item as usize]));
        items.truncate(self.most_items);

        let mut gram = self.gram(tastes, &places(&items, item_count), items.len());
        if let Some((features, weight)) = self.features {
            let features = features.select_rows(&items);
            add_scaled(
                &mut gram.values,
                weight,
                &features.times_sparse(&features.transposed()).values,
            );
        }
        (0..items.len())
            .for_each(|at| gram[(at, at)] += self.ridge + self.popularity_ridge * gram[(at, at)]);

        let mut weights = gram.inverse()?;
        let diagonal: Vec<_> = (0..items.len()).map(|at| weights[(at, at)]).collect();
        weights.values.par_chunks_mut(items.len()).enumerate().for_each(|(at, row)| {
            row.iter_mut().zip(&diagonal).for_each(|(cell, diagonal)| *cell /= -diagonal);
            row[at] = 0.0;
        });
        Ok(Dense::new(items, item_count, weights))
    }

    fn gram(&self, tastes: &[Taste], places: &[Option<u32>], size: usize) -> Matrix {
        let length = |taste: &Taste| taste.ratings().len().max(1) as f32;
        let total = |power| tastes.iter().map(|taste| length(taste).powf(power)).sum::<f32>();
        // The average rating goes on counting 1.
        let level = total(1.0) / total(1.0 - self.activity_damping);
        let row = |taste| {
            let scale = (level * length(taste).powf(-self.activity_damping)).sqrt();
            let cells = weighted(taste, self.dislike_weight).into_iter();
            cells.filter_map(move |(item, weight)| Some((places[item as usize]?, weight * scale)))
        };
        let histories = Sparse::from_rows(size, tastes.iter().map(row));
        histories.transposed().times_sparse(&histories)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_match_a_worked_case() {
        // XᵀX + I is [[4, 2], [2, 3]], whose inverse is [[3, -2], [-2, 4]] / 8.
        let tastes = [&[0, 1][..], &[0, 1], &[0]].map(Taste::of_likes);
        let recipe = Recipe {
            ridge: 1.0,
            popularity_ridge: 0.0,
            activity_damping: 0.0,
            dislike_weight: 0.0,
            most_items: 9,
            features: None,
        };
        let links = Links::Dense(recipe.solve(&tastes, 3).unwrap());
        assert!(
            (links.between(0, 1) - 0.5).abs() < 1e-6
                && (links.between(1, 0) - 2.0 / 3.0).abs() < 1e-6
        );
        assert_eq!((links.between(0, 0), links.between(0, 2)), (0.0, 0.0));

        let capped = Recipe { most_items: 1, ..recipe }.solve(&tastes, 3).unwrap();
        assert_eq!((capped.items, capped.weights.values.len()), (vec![0], 1));
    }
}
