//! The trained network, in main memory.

use rayon::prelude::*;
use reelgraph_recommend::{Item, ScoreError, Scorer, Taste, When};
use serde::{Deserialize, Serialize};

use super::{channels, length_inputs};
use crate::math::{Matrix, Rows, add_scaled, dot, multiply};

const TASTES_AT_ONCE: usize = 8;
const ITEMS_AT_ONCE: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct TasteModel {
    pub(super) looks_ahead: bool,
    /// Items by dimensions.
    pub(super) vectors: Matrix,
    pub(super) offsets: Vec<f32>,
    /// `W`, `H` and `O`.
    pub(super) layers: [Matrix; 3],
}

impl TasteModel {
    fn when(&self, taste: &Taste) -> When {
        if self.looks_ahead { taste.when() } else { When::Later }
    }

    /// `x` and `relu(xH)`, each as one row.
    fn activations(&self, taste: &Taste) -> (Matrix, Matrix) {
        let (history, dimension) = (taste.ratings(), self.vectors.width);
        let mut inputs = Matrix::zeros(1, self.layers[0].height);
        let (sums, lengths) =
            inputs.values.split_last_chunk_mut().expect("there are length inputs");
        *lengths = length_inputs(history.len(), self.when(taste));
        for (sum, channel) in
            sums.chunks_mut(dimension).zip(channels(history, self.looks_ahead, self.when(taste)))
        {
            for (place, weight) in channel {
                add_scaled(sum, weight, self.vectors.row(history[place].item as usize));
            }
        }
        let mut hidden = Matrix::product(inputs.view(), self.layers[1].view());
        hidden.values.iter_mut().for_each(|value| *value = value.max(0.0));
        (inputs, hidden)
    }

    fn user(&self, taste: &Taste) -> Vec<f32> {
        let (inputs, hidden) = self.activations(taste);
        let mut user = Matrix::product(inputs.view(), self.layers[0].view());
        add_scaled(
            &mut user.values,
            1.0,
            &Matrix::product(hidden.view(), self.layers[2].view()).values,
        );
        user.values
    }

    /// Tastes by items. A few tastes share each block of vectors while it is in the cache. One
    /// product for all would round differently from that for one, and a live list must equal a stored one.
    pub fn logits(&self, tastes: &[Taste]) -> Matrix {
        let (items, dimension) = (self.offsets.len(), self.vectors.width);
        let mut values = self.offsets.repeat(tastes.len());
        let tasks =
            values.par_chunks_mut(TASTES_AT_ONCE * items).zip(tastes.par_chunks(TASTES_AT_ONCE));
        tasks.for_each(|(rows, tastes)| {
            let users: Vec<_> = tastes.iter().map(|taste| self.user(taste)).collect();
            for (number, block) in self.vectors.values.chunks(ITEMS_AT_ONCE * dimension).enumerate()
            {
                for (row, user) in rows.chunks_mut(items).zip(&users) {
                    let logits = &mut row[number * ITEMS_AT_ONCE..][..block.len() / dimension];
                    multiply(logits, true, block.rows(dimension), user.rows(1));
                }
            }
        });
        Matrix { height: tastes.len(), width: items, values }
    }

    /// What each rating adds to each item's logit. With the units that are on held so, the network
    /// is linear in the history, and these add up exactly.
    pub fn contributions(&self, taste: &Taste, items: &[Item]) -> Matrix {
        let ([direct, into_hidden, from_hidden], history) = (&self.layers, taste.ratings());
        let (hidden, dimension) = (self.activations(taste).1, self.vectors.width);
        let wanted = Matrix::from_fn(items.len(), dimension, |at, column| {
            self.vectors[(items[at] as usize, column)]
        });
        let mut by_unit = Matrix::product(wanted.view(), from_hidden.view().transpose());
        for row in by_unit.values.chunks_mut(hidden.width) {
            row.iter_mut()
                .zip(&hidden.values)
                .for_each(|(cell, &unit)| *cell *= f32::from(unit > 0.0));
        }
        let mut by_input = Matrix::product(wanted.view(), direct.view().transpose());
        add_scaled(
            &mut by_input.values,
            1.0,
            &Matrix::product(by_unit.view(), into_hidden.view().transpose()).values,
        );

        let mut contributions = Matrix::zeros(history.len(), items.len());
        for (number, channel) in
            channels(history, self.looks_ahead, self.when(taste)).into_iter().enumerate()
        {
            for (place, weight) in channel {
                let vector = self.vectors.row(history[place].item as usize);
                for (at, cell) in contributions.row_mut(place).iter_mut().enumerate() {
                    *cell +=
                        weight * dot(vector, &by_input.row(at)[number * dimension..][..dimension]);
                }
            }
        }
        contributions
    }
}

impl Scorer for TasteModel {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        ScoreError::unless_finite(self.logits(tastes).into_rows())
    }
}
