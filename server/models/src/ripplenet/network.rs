//! RippleNet's weights, forward pass and loss, the same on every device.

use burn::{
    module::{Module, Param},
    tensor::{
        Device, Tensor, TensorData,
        activation::{log_sigmoid, sigmoid, softmax},
    },
};
use rand::Rng;
use reelgraph_recommend::Graph;

use super::{
    batch::{Batch, TILE},
    settings::{GraphLoss, ItemUpdate, Settings},
};
use crate::{
    device::{indices, is_cpu, look_up},
    math::Matrix,
};

#[derive(Module, Debug)]
pub struct Network {
    /// `[nodes, dimension]`
    pub entities: Param<Tensor<2>>,
    /// `[relations, dimension²]`
    pub relations: Param<Tensor<2>>,
    /// `W`, `[dimension, dimension]`
    pub transform: Param<Tensor<2>>,
}

/// A batch as vectors.
pub struct Embedded {
    /// `[groups, width, dimension]`
    items: Tensor<3>,
    /// `Rh` for each hop, `[groups, size, dimension]`
    keys: Vec<Tensor<3>>,
    /// `t` for each hop, `[groups, size, dimension]`
    tails: Vec<Tensor<3>>,
    /// The rows of both tables that the batch uses.
    looked_up: [Tensor<2>; 2],
}

impl Network {
    pub fn new(graph: &Graph, dimension: usize, rng: &mut impl Rng, device: &Device) -> Self {
        let mut table = |rows, columns| Matrix::glorot(rows, columns, rng).into_weights(device);
        Self {
            entities: table(graph.node_count(), dimension),
            relations: table(graph.self_relation() as usize + 1, dimension * dimension),
            transform: table(dimension, dimension),
        }
    }

    pub fn tables(&self) -> [&Param<Tensor<2>>; 3] {
        [&self.entities, &self.relations, &self.transform]
    }

    pub fn is_on_cpu(&self) -> bool {
        is_cpu(&self.entities.val().without_autodiff().device())
    }

    /// Each table is looked up once, because each look-up's backward pass allocates a whole table.
    pub fn embed(&self, batch: Batch) -> Embedded {
        let Batch { groups, width, hops, size, .. } = batch;
        let entities = self.entities.val();
        let ([_, dimension], device) = (entities.dims(), entities.device());
        let indices = |values| indices(values, &device);
        let (candidates, triples) = (groups * width, hops * groups * size);
        let tiles = batch.tile_relations.len();

        let vectors = look_up(entities, indices(batch.nodes));
        let matrices = look_up(self.relations.val(), indices(batch.tile_relations));
        let heads = vectors.clone().narrow(0, candidates + triples, tiles * TILE);
        let tiled_keys = (heads.reshape([tiles, TILE, dimension]))
            .matmul(matrices.clone().reshape([tiles, dimension, dimension]))
            .reshape([tiles * TILE, dimension]);
        let by_hop =
            |rows: Tensor<2>| rows.reshape([hops * groups, size, dimension]).chunk(hops, 0);
        Embedded {
            items: vectors.clone().narrow(0, 0, candidates).reshape([groups, width, dimension]),
            keys: by_hop(look_up(tiled_keys, indices(batch.head_places))),
            tails: by_hop(vectors.clone().narrow(0, candidates, triples)),
            looked_up: [vectors, matrices],
        }
    }

    /// `u·v` for each candidate, `[groups, width]`.
    pub fn logits(&self, batch: &Embedded, update: ItemUpdate) -> Tensor<2> {
        self.attend(batch, update, |_| {})
    }

    /// The logits. `observe` sees each hop's `p`, `[groups, width, size]`.
    pub fn attend(
        &self,
        batch: &Embedded,
        update: ItemUpdate,
        mut observe: impl FnMut(&Tensor<3>),
    ) -> Tensor<2> {
        let [groups, width, dimension] = batch.items.dims();
        let mut query = batch.items.clone();
        let mut responses = Vec::new();
        for (keys, tails) in batch.keys.iter().zip(&batch.tails) {
            let attention = softmax(query.clone().matmul(keys.clone().transpose()), 2);
            observe(&attention);
            let response = attention.matmul(tails.clone());
            query = match update {
                ItemUpdate::Replace => response.clone(),
                ItemUpdate::Transform => ((query + response.clone())
                    .reshape([groups * width, dimension]))
                .matmul(self.transform.val())
                .reshape([groups, width, dimension]),
            };
            responses.push(response);
        }
        let user = responses.into_iter().reduce(|a, b| a + b).expect("there is at least one hop");
        let item = match update {
            ItemUpdate::Replace => batch.items.clone(),
            ItemUpdate::Transform => query,
        };
        (user * item).sum_dim(2).reshape([groups, width])
    }

    /// Mean cross-entropy plus the graph and L2 terms. `signs` is 1 for a like, -1 for a negative
    /// example and 0 for padding.
    pub fn loss(&self, batch: Batch, signs: Vec<f32>, settings: &Settings) -> Tensor<1> {
        let examples = signs.iter().filter(|&&sign| sign != 0.0).count();
        let signs = TensorData::new(signs, [batch.groups, batch.width]);
        let batch = self.embed(batch);
        let signs = Tensor::<2>::from_data(signs, &batch.items.device());

        let margins = self.logits(&batch, settings.item_update) * signs.clone();
        let mut loss = (log_sigmoid(margins) * signs.abs()).sum() / -(examples as f32);
        if settings.graph_weight > 0.0 {
            for (keys, tails) in batch.keys.into_iter().zip(batch.tails) {
                loss = loss + graph_loss(keys, tails, settings.graph_loss) * settings.graph_weight;
            }
        }
        if settings.l2_weight > 0.0 {
            for rows in batch.looked_up {
                loss = loss + rows.square().sum() * settings.l2_weight;
            }
        }
        loss
    }

    /// Every item's logit, less a constant for each group, if attention were spread evenly. That
    /// is linear in the item, so it takes one product with the item table. `[groups, items]`
    pub fn even_attention_logits(
        &self,
        batch: Embedded,
        items: usize,
        update: ItemUpdate,
    ) -> Tensor<2> {
        let hops = batch.tails.len();
        let mut user = Tensor::cat(batch.tails, 1).mean_dim(1).squeeze_dim::<2>(1);
        if update == ItemUpdate::Transform {
            for _ in 0..hops {
                user = user.matmul(self.transform.val().transpose());
            }
        }
        user.matmul(self.entities.val().narrow(0, 0, items).transpose())
    }
}

fn graph_loss(keys: Tensor<3>, tails: Tensor<3>, kind: GraphLoss) -> Tensor<1> {
    let plausibility = |tails: Tensor<3>| (keys.clone() * tails).sum_dim(2);
    match kind {
        GraphLoss::Sigmoid => -sigmoid(plausibility(tails)).mean(),
        GraphLoss::Squared => {
            // Another group's tails make the false triples.
            let false_tails = tails.clone().flip([0, 1]);
            (plausibility(tails) - 1.0).square().mean() + plausibility(false_tails).square().mean()
        }
    }
}

#[cfg(test)]
mod tests;
