//! Weights from item to item, in whichever form keeps them small.

use std::sync::Arc;

use rayon::prelude::*;
use reelgraph_recommend::{Content, Item, Ranked, best};
use serde::{Deserialize, Serialize};

use crate::math::{Matrix, Sparse, add_scaled};

#[derive(Serialize, Deserialize)]
pub enum Links {
    Dense(Dense),
    /// Each row in the order of its columns.
    Sparse(Sparse),
    /// The products of the items' features.
    Graph(Arc<Content>),
}

/// Weights among some of the items.
#[derive(Serialize, Deserialize)]
pub struct Dense {
    /// The item of each column. The first of them are the items of the rows.
    pub items: Vec<Item>,
    /// Each item's column.
    places: Vec<Option<u32>>,
    pub weights: Matrix,
}

impl Dense {
    pub fn new(items: Vec<Item>, item_count: usize, weights: Matrix) -> Self {
        Self { places: places(&items, item_count), items, weights }
    }

    fn row(&self, item: Item) -> Option<&[f32]> {
        let place = self.places[item as usize]? as usize;
        (place < self.weights.height).then(|| self.weights.row(place))
    }
}

pub fn places(items: &[Item], item_count: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; item_count];
    items.iter().zip(0..).for_each(|(&item, place)| places[item as usize] = Some(place));
    places
}

impl Links {
    pub fn of_features(features: Sparse) -> Self {
        Self::Graph(Arc::new(Content::of_features(features)))
    }

    /// Adds the weighted links from `seeds` to each item's sum.
    pub fn add(&self, seeds: &[(Item, f32)], sums: &mut [f32]) {
        match self {
            Self::Dense(dense) => {
                let mut columns = vec![0.0; dense.items.len()];
                for (row, weight) in
                    seeds.iter().filter_map(|&(seed, weight)| Some((dense.row(seed)?, weight)))
                {
                    add_scaled(&mut columns, weight, row);
                }
                dense.items.iter().zip(columns).for_each(|(&item, sum)| sums[item as usize] += sum);
            }
            Self::Sparse(links) => links.add_rows(seeds, sums),
            Self::Graph(content) => content.add(seeds, sums),
        }
    }

    pub fn between(&self, seed: Item, item: Item) -> f32 {
        match self {
            Self::Dense(dense) => dense
                .row(seed)
                .zip(dense.places[item as usize])
                .map_or(0.0, |(row, place)| row[place as usize]),
            Self::Sparse(links) => links.at(seed as usize, item),
            Self::Graph(content) => content.between(seed, item),
        }
    }
}

/// A square matrix that keeps the `kept` largest positive cells of each row, off the diagonal.
/// `fill` is given a row's number and its cells, all 0.
pub fn strongest(size: usize, kept: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Sparse {
    let row = |cells: &mut Vec<f32>, row: usize| {
        cells.fill(0.0);
        fill(row, cells);
        cells[row] = 0.0;
        let positive = (0..).zip(cells.iter()).filter(|&(_, &score)| score > 0.0);
        let mut top = best(positive.map(|(item, &score)| Ranked { item, score }), kept);
        top.sort_unstable_by_key(|pick| pick.item);
        top.into_iter().map(|pick| (pick.item, pick.score))
    };
    let rows: Vec<_> = (0..size).into_par_iter().map_init(|| vec![0.0; size], row).collect();
    Sparse::from_rows(size, rows)
}
