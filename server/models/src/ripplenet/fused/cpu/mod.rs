//! The operation on the CPU, a group at a time, so that nothing between the tables and the loss
//! leaves the cache.

mod group;

use burn::tensor::{Device, Tensor};
use rayon::prelude::*;

use self::group::Group;
use super::Weights;
use crate::{
    math::{Matrix, Rows, add_scaled, dot, multiply, with_values},
    ripplenet::{
        batch::{Batch, TILE},
        network::Network,
        settings::ItemUpdate,
    },
};

/// Sums are made over fixed runs of groups, so the result does not depend on the number of threads.
const GROUPS_PER_TASK: usize = 16;

struct Pass<'a> {
    batch: &'a Batch,
    entities: &'a [f32],
    relations: &'a [f32],
    transform: &'a [f32],
    dimension: usize,
    update: ItemUpdate,
    /// `Rh` for each tiled head.
    keys: Vec<f32>,
}

fn with_pass<T>(
    network: &Network,
    batch: &Batch,
    update: ItemUpdate,
    work: impl FnOnce(&Pass) -> T,
) -> T {
    let [_, dimension] = network.entities.val().dims();
    with_values(network.tables().map(|table| table.val()), |[entities, relations, transform]| {
        let mut pass =
            Pass { batch, entities, relations, transform, dimension, update, keys: Vec::new() };
        let mut keys = vec![0.0; batch.tile_relations.len() * TILE * dimension];
        keys.par_chunks_mut(TILE * dimension).enumerate().with_min_len(32).for_each_init(
            Vec::new,
            |heads, (tile, keys)| {
                pass.gather_heads(tile, heads);
                multiply(keys, false, heads.rows(dimension), pass.relation(tile).rows(dimension));
            },
        );
        pass.keys = keys;
        work(&pass)
    })
}

pub fn logits(network: &Network, batch: &Batch, update: ItemUpdate) -> Matrix {
    with_pass(network, batch, update, |pass| {
        let (mut logits, mut group) = (Matrix::zeros(batch.groups, batch.width), Group::new(pass));
        (0..batch.groups)
            .for_each(|number| logits.row_mut(number).copy_from_slice(group.forward(number)));
        logits
    })
}

pub fn step(
    network: &Network,
    batch: &Batch,
    update: ItemUpdate,
    signs: &[f32],
    weights: Weights,
) -> (Tensor<1>, [Tensor<2>; 3]) {
    let (loss, by_table) = with_pass(network, batch, update, |pass| pass.backward(signs, weights));
    let device = Device::flex();
    (Tensor::from_floats([loss], &device), by_table.map(|gradient| gradient.into_tensor(&device)))
}

impl Pass<'_> {
    fn entity(&self, node: i32) -> &[f32] {
        &self.entities[node as usize * self.dimension..][..self.dimension]
    }

    fn relation(&self, tile: usize) -> &[f32] {
        let cells = self.dimension * self.dimension;
        &self.relations[self.batch.tile_relations[tile] as usize * cells..][..cells]
    }

    fn heads(&self) -> &[i32] {
        &self.batch.nodes[self.batch.first_head()..]
    }

    fn gather_heads(&self, tile: usize, rows: &mut Vec<f32>) {
        rows.clear();
        self.heads()[tile * TILE..][..TILE]
            .iter()
            .for_each(|&head| rows.extend_from_slice(self.entity(head)));
    }

    /// Where a group's triples of one hop lie among the batch's.
    fn triples(&self, group: usize, hop: usize) -> std::ops::Range<usize> {
        let first = (hop * self.batch.groups + group) * self.batch.size;
        first..first + self.batch.size
    }

    fn backward(&self, signs: &[f32], weights: Weights) -> (f32, [Matrix; 3]) {
        let (&Batch { groups, width, hops, size, .. }, dimension) = (self.batch, self.dimension);
        // For each group, the gradients of its candidates, then of its tails, then of its keys.
        let block = (width + 2 * hops * size) * dimension;
        let mut blocks = vec![0.0; groups * block];
        let task = |(task, blocks): (usize, &mut [f32])| {
            let (mut group, mut loss, mut transform) =
                (Group::new(self), 0.0, vec![0.0; dimension * dimension]);
            for (number, gradients) in (task * GROUPS_PER_TASK..).zip(blocks.chunks_mut(block)) {
                group.forward(number);
                loss += group.backward(
                    &signs[number * width..][..width],
                    weights.example,
                    weights.triple,
                    gradients,
                    &mut transform,
                );
            }
            (loss, transform)
        };
        let parts: Vec<_> =
            blocks.par_chunks_mut(GROUPS_PER_TASK * block).enumerate().map(task).collect();
        let (mut loss, mut transform) = (0.0, Matrix::zeros(dimension, dimension));
        for (part, gradient) in parts {
            loss += part;
            add_scaled(&mut transform.values, 1.0, &gradient);
        }

        let l2_weight = weights.l2;
        let row =
            |group: usize, place: usize| &blocks[group * block + place * dimension..][..dimension];
        let through_heads = || {
            let mut keys = Matrix::zeros(self.heads().len(), dimension);
            for (group, hop) in (0..groups).flat_map(|group| (0..hops).map(move |hop| (group, hop)))
            {
                for (place, &key) in (width + (hops + hop) * size..)
                    .zip(&self.batch.head_places[self.triples(group, hop)])
                {
                    keys.row_mut(key as usize).copy_from_slice(row(group, place));
                }
            }
            self.through_relations(&keys, l2_weight)
        };
        let directly = || {
            let mut entities = Matrix::zeros(self.entities.len() / dimension, dimension);
            let (candidates, tails) = self.batch.nodes.split_at(groups * width);
            for group in 0..groups {
                let tails = (0..hops).flat_map(|hop| &tails[self.triples(group, hop)]);
                for (place, &node) in
                    candidates[group * width..][..width].iter().chain(tails).enumerate()
                {
                    add(entities.row_mut(node as usize), row(group, place));
                }
            }
            let mut uses = vec![0_u32; entities.height];
            self.batch.nodes.iter().for_each(|&node| uses[node as usize] += 1);
            let mut penalty = 0.0;
            for (node, &count) in uses.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let (vector, weight) = (self.entity(node as i32), l2_weight * count as f32);
                penalty += weight * dot(vector, vector);
                entities
                    .row_mut(node)
                    .iter_mut()
                    .zip(vector)
                    .for_each(|(sum, value)| *sum += 2.0 * weight * value);
            }
            (penalty, entities)
        };
        let ((penalty, mut entities), (relations_penalty, heads, relations)) =
            rayon::join(directly, through_heads);
        for (&head, gradient) in self.heads().iter().zip(heads.chunks(dimension)) {
            add(entities.row_mut(head as usize), gradient);
        }
        (loss + penalty + relations_penalty, [entities, relations, transform])
    }

    /// From the tiled keys' gradients: the relations' L2 term, and the heads' and relations' gradients.
    fn through_relations(&self, keys: &Matrix, l2_weight: f32) -> (f32, Vec<f32>, Matrix) {
        let (dimension, mut vectors, mut penalty) = (self.dimension, Vec::new(), 0.0);
        let mut relations =
            Matrix::zeros(self.relations.len() / (dimension * dimension), dimension * dimension);
        let mut heads = vec![0.0; keys.values.len()];
        for (tile, (heads, keys)) in
            heads.chunks_mut(TILE * dimension).zip(keys.values.chunks(TILE * dimension)).enumerate()
        {
            let (matrix, gradient) =
                (self.relation(tile), relations.row_mut(self.batch.tile_relations[tile] as usize));
            self.gather_heads(tile, &mut vectors);
            multiply(heads, false, keys.rows(dimension), matrix.rows(dimension).transpose());
            multiply(gradient, true, vectors.rows(dimension).transpose(), keys.rows(dimension));
            add_scaled(gradient, 2.0 * l2_weight, matrix);
            penalty += l2_weight * dot(matrix, matrix);
        }
        (penalty, heads, relations)
    }
}

#[inline(always)]
fn add(sum: &mut [f32], values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
