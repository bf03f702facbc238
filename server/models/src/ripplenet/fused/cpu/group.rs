//! One group's way through the hops, and back.

use super::{Pass, add};
use crate::{
    math::{Rows, dot, exp_of_negative, in_lanes, multiply, softmax_columns},
    ripplenet::settings::ItemUpdate,
};

/// What one hop leaves for the backward pass. Each is a matrix, row after row.
#[derive(Clone, Default)]
struct Hop {
    /// `[size, dimension]`, both.
    keys: Vec<f32>,
    tails: Vec<f32>,
    /// `[size, width]`, so that the softmax runs down columns, many at once.
    attention: Vec<f32>,
    /// `[width, dimension]`: what the hop attends with, and that plus its response.
    query: Vec<f32>,
    sum: Vec<f32>,
}

/// Working memory, used again for each group.
pub struct Group<'a> {
    pass: &'a Pass<'a>,
    hops: Vec<Hop>,
    /// `[width, dimension]`, all of them.
    user: Vec<f32>,
    item: Vec<f32>,
    scratch: [Vec<f32>; 3],
    /// `[size, width]`
    slopes: Vec<f32>,
    logits: Vec<f32>,
}

impl<'a> Group<'a> {
    pub fn new(pass: &'a Pass<'a>) -> Self {
        let (batch, zeros) = (pass.batch, vec![0.0; pass.batch.width * pass.dimension]);
        let attention = vec![0.0; batch.size * batch.width];
        Self {
            pass,
            hops: vec![
                Hop { attention: attention.clone(), sum: zeros.clone(), ..Hop::default() };
                batch.hops
            ],
            user: zeros.clone(),
            item: Vec::new(),
            scratch: [zeros.clone(), zeros.clone(), zeros],
            slopes: attention,
            logits: Vec::new(),
        }
    }

    /// Returns the logits.
    pub fn forward(&mut self, group: usize) -> &[f32] {
        let Self { pass, hops, user, item, scratch: [response, ..], logits, .. } = self;
        let (batch, dimension, width) = (pass.batch, pass.dimension, pass.batch.width);
        item.clear();
        batch.nodes[group * width..][..width]
            .iter()
            .for_each(|&node| item.extend_from_slice(pass.entity(node)));
        user.fill(0.0);
        for (number, hop) in hops.iter_mut().enumerate() {
            hop.keys.clear();
            hop.tails.clear();
            for triple in pass.triples(group, number) {
                hop.keys.extend_from_slice(
                    &pass.keys[batch.head_places[triple] as usize * dimension..][..dimension],
                );
                hop.tails
                    .extend_from_slice(pass.entity(batch.nodes[batch.groups * width + triple]));
            }
            hop.query.clone_from(if number > 0 && pass.update == ItemUpdate::Replace {
                response
            } else {
                item
            });
            multiply(
                &mut hop.attention,
                false,
                hop.keys.rows(dimension),
                hop.query.rows(dimension).transpose(),
            );
            softmax_columns(&mut hop.attention, width);
            multiply(
                response,
                false,
                hop.attention.rows(width).transpose(),
                hop.tails.rows(dimension),
            );
            add(user, response);
            if pass.update == ItemUpdate::Transform {
                hop.sum.copy_from_slice(&hop.query);
                add(&mut hop.sum, response);
                multiply(item, false, hop.sum.rows(dimension), pass.transform.rows(dimension));
            }
        }
        logits.clear();
        logits.extend(
            user.chunks(dimension).zip(item.chunks(dimension)).map(|(user, item)| dot(user, item)),
        );
        logits
    }

    /// Follows `forward`, and returns the group's part of the loss. `gradients` must be zeros.
    pub fn backward(
        &mut self,
        signs: &[f32],
        example_weight: f32,
        triple_weight: f32,
        gradients: &mut [f32],
        of_transform: &mut [f32],
    ) -> f32 {
        let Self {
            pass,
            hops,
            user,
            item,
            scratch: [of_user, of_query, of_response],
            slopes,
            logits,
        } = self;
        let (dimension, width, size) = (pass.dimension, pass.batch.width, pass.batch.size);
        let (of_items, of_triples) = gradients.split_at_mut(width * dimension);
        let (of_tails, of_keys) = of_triples.split_at_mut(of_triples.len() / 2);
        let mut loss = 0.0;
        of_query.fill(0.0);
        let of_scored: &mut [f32] =
            if pass.update == ItemUpdate::Transform { of_query } else { of_items };
        for (candidate, (&sign, &logit)) in signs.iter().zip(&*logits).enumerate() {
            let (margin, row) = (sign * logit, candidate * dimension..(candidate + 1) * dimension);
            let small = (-margin.abs()).exp();
            loss += sign.abs() * example_weight * (small.ln_1p() - margin.min(0.0));
            let slope =
                -sign * example_weight * if margin > 0.0 { small } else { 1.0 } / (1.0 + small);
            of_user[row.clone()]
                .iter_mut()
                .zip(&item[row.clone()])
                .for_each(|(cell, value)| *cell = slope * value);
            of_scored[row.clone()]
                .iter_mut()
                .zip(&user[row])
                .for_each(|(cell, value)| *cell = slope * value);
        }

        let by_hop =
            of_tails.chunks_mut(size * dimension).zip(of_keys.chunks_mut(size * dimension));
        for (hop, (of_tails, of_keys)) in hops.iter().zip(by_hop).rev() {
            if pass.update == ItemUpdate::Transform {
                multiply(
                    of_transform,
                    true,
                    hop.sum.rows(dimension).transpose(),
                    of_query.rows(dimension),
                );
                multiply(
                    of_response,
                    false,
                    of_query.rows(dimension),
                    pass.transform.rows(dimension).transpose(),
                );
                of_query.copy_from_slice(of_response);
            } else {
                of_response.copy_from_slice(of_query);
                of_query.fill(0.0);
            }
            add(of_response, of_user);
            multiply(of_tails, false, hop.attention.rows(width), of_response.rows(dimension));
            multiply(
                slopes,
                false,
                hop.tails.rows(dimension),
                of_response.rows(dimension).transpose(),
            );
            through_softmax(slopes, &hop.attention, logits);
            multiply(of_query, true, slopes.rows(width).transpose(), hop.keys.rows(dimension));
            multiply(of_keys, false, slopes.rows(width), hop.query.rows(dimension));
            loss +=
                graph_term(hop, dimension, triple_weight, &mut slopes[..size], of_keys, of_tails);
        }
        add(of_items, of_query);
        loss
    }
}

/// Turns the gradient of the attention into that of its logits. `means` has room for one row.
fn through_softmax(slopes: &mut [f32], attention: &[f32], means: &mut [f32]) {
    means.fill(0.0);
    for (slopes, shares) in slopes.chunks(means.len()).zip(attention.chunks(means.len())) {
        means
            .iter_mut()
            .zip(slopes)
            .zip(shares)
            .for_each(|((mean, slope), share)| *mean += slope * share);
    }
    for (slopes, shares) in slopes.chunks_mut(means.len()).zip(attention.chunks(means.len())) {
        slopes
            .iter_mut()
            .zip(&*means)
            .zip(shares)
            .for_each(|((slope, mean), share)| *slope = (*slope - mean) * share);
    }
}

/// `-weight · Σ sigmoid(t·Rh)`, whose gradients it adds.
fn graph_term(
    hop: &Hop,
    dimension: usize,
    weight: f32,
    chances: &mut [f32],
    of_keys: &mut [f32],
    of_tails: &mut [f32],
) -> f32 {
    let triples = || hop.keys.chunks(dimension).zip(hop.tails.chunks(dimension));
    chances.iter_mut().zip(triples()).for_each(|(chance, (key, tail))| *chance = dot(key, tail));
    in_lanes(chances, |fit| {
        let small = exp_of_negative(-fit.abs());
        (if fit > 0.0 { 1.0 } else { small }) / (1.0 + small)
    });
    let gradients = of_keys.chunks_mut(dimension).zip(of_tails.chunks_mut(dimension));
    for (((key, tail), (of_key, of_tail)), chance) in triples().zip(gradients).zip(&*chances) {
        let slope = -weight * chance * (1.0 - chance);
        of_key.iter_mut().zip(tail).for_each(|(sum, value)| *sum += slope * value);
        of_tail.iter_mut().zip(key).for_each(|(sum, value)| *sum += slope * value);
    }
    -weight * chances.iter().sum::<f32>()
}
