//! KGCN's weights and forward pass.

use burn::{
    module::{Module, Param},
    tensor::{
        Device, Tensor,
        activation::{relu, softmax},
    },
};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Graph};

use super::{Aggregator, Settings, field::Field};
use crate::{
    device::{indices, rows},
    factors::{Factors, penalty},
    math::{Layer, Matrix},
};

#[derive(Module, Debug)]
pub struct Network {
    users: Param<Tensor<2>>,
    entities: Param<Tensor<2>>,
    relations: Param<Tensor<2>>,
    biases: Param<Tensor<2>>,
    layers: Vec<Layer>,
}

impl Network {
    pub fn new(
        feedback: &Feedback,
        graph: &Graph,
        settings: &Settings,
        rng: &mut SmallRng,
        device: &Device,
    ) -> Self {
        let (dimension, likes) = (settings.dimension, feedback.like_counts());
        let mut table = |height| Matrix::random(height, dimension, 0.05, rng).into_weights(device);
        let inputs =
            if settings.aggregator == Aggregator::Concat { 2 * dimension } else { dimension };
        let mean_likes = likes.iter().sum::<u32>() as f32 / likes.len() as f32;
        Self {
            users: table(feedback.user_count()),
            entities: table(graph.node_count()),
            relations: table(graph.self_relation() as usize + 1),
            // Against evenly drawn negatives, this is the log-odds of a like before anything is learned.
            biases: Matrix::from_fn(likes.len(), 1, |item, _| {
                ((likes[item] as f32 + 1.0) / (mean_likes + 1.0)).ln()
            })
            .into_weights(device),
            layers: (0..settings.layers)
                .map(|_| Layer::new(inputs, dimension, rng, device))
                .collect(),
        }
    }

    pub fn device(&self) -> Device {
        self.users.device()
    }

    /// With the users of [`Factors`], which has one more for a stranger.
    pub fn with_users(self, users: Matrix) -> Self {
        let vectors =
            Matrix::from_fn(users.height, users.width - 1, |user, column| users[(user, column)]);
        Self { users: vectors.into_weights(&self.device()), ..self }
    }

    /// `[pairs, 1]`, and the penalty on the vectors that were used.
    pub fn logits(
        &self,
        field: &Field,
        aggregator: Aggregator,
        users: Vec<i32>,
        items: Vec<i32>,
    ) -> (Tensor<2>, Tensor<1>) {
        let (users, biases) =
            (rows(self.users.val(), users), rows(self.biases.val(), items.clone()));
        let (items, used) = self.convolve(field, aggregator, users.clone(), items);
        ((users.clone() * items).sum_dim(1) + biases, penalty(&users) + used)
    }

    /// With a user vector of 0, every neighbour weighs the same.
    pub fn even(&self, field: &Field, settings: &Settings, items: usize) -> Factors {
        let (device, all) = (self.device(), Vec::from_iter(0..items as i32));
        let convolve = |items: &[i32]| {
            self.convolve(
                field,
                settings.aggregator,
                Tensor::zeros([items.len(), settings.dimension], &device),
                items.to_vec(),
            )
            .0
        };
        let vectors =
            Tensor::cat(all.chunks(settings.pairs_per_batch()).map(convolve).collect(), 0);
        let users = Tensor::cat(
            vec![self.users.val(), Tensor::zeros([self.users.dims()[0], 1], &device)],
            1,
        );
        Factors::new(users.into(), Tensor::cat(vec![vectors, self.biases.val()], 1).into(), 0.0)
    }

    /// Each item's vector as its user sees it.
    fn convolve(
        &self,
        field: &Field,
        aggregator: Aggregator,
        users: Tensor<2>,
        items: Vec<i32>,
    ) -> (Tensor<2>, Tensor<1>) {
        let ([pairs, dimension], device) = (users.dims(), users.device());
        let affinities = users.matmul(self.relations.val().transpose());
        let (mut hops, mut weights) = (vec![items], Vec::new());
        for hop in 0..self.layers.len() {
            let (neighbours, relations) = field.around(&hops[hop]);
            let (groups, per_pair) = (hops[hop].len(), neighbours.len() / pairs);
            let scores = affinities
                .clone()
                .gather(1, indices(relations, &device).reshape([pairs, per_pair]));
            weights.push(
                softmax(scores.reshape([groups, field.size]), 1).reshape([groups, field.size, 1]),
            );
            hops.push(neighbours);
        }
        // One look-up, because each one's backward pass allocates a whole table.
        let all = rows(self.entities.val(), hops.concat());
        let mut vectors = all.clone().split_with_sizes(hops.iter().map(Vec::len).collect(), 0);
        for (number, layer) in self.layers.iter().enumerate() {
            let aggregate = |(pair, weights): (&[Tensor<2>], &Tensor<3>)| {
                let (own, groups) = (pair[0].clone(), pair[0].dims()[0]);
                let near = (pair[1].clone().reshape([groups, field.size, dimension])
                    * weights.clone())
                .sum_dim(1)
                .reshape([groups, dimension]);
                let joined = layer.forward(match aggregator {
                    Aggregator::Sum => own + near,
                    Aggregator::Concat => Tensor::cat(vec![own, near], 1),
                    Aggregator::Neighbour => near,
                });
                if number + 1 == self.layers.len() { joined.tanh() } else { relu(joined) }
            };
            vectors = vectors.windows(2).zip(&weights).map(aggregate).collect();
        }
        (vectors.remove(0), penalty(&all.clone().narrow(0, 0, pairs)) + penalty(&all))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use reelgraph_recommend::Triple;

    use super::*;
    use crate::kgcn::field::Sampling;

    #[test]
    fn each_aggregator_matches_a_worked_case() {
        let device = Device::flex();
        let table = |values: &[f32]| {
            Matrix { height: values.len(), width: 1, values: values.to_vec() }.into_weights(&device)
        };
        let graph = Graph::new(
            3,
            2,
            &[Triple { head: 0, relation: 0, tail: 1 }, Triple { head: 0, relation: 1, tail: 2 }],
        );
        let field = Field::new(&graph, 2, Sampling::Uniform, &mut SmallRng::seed_from_u64(1));
        // The user is 2, so the relations weigh 3 to 1, and the neighbours sum to 0.75·0.4 + 0.25·0.8.
        for (aggregator, layer, joined) in [
            (Aggregator::Sum, &[0.5][..], 0.3),
            (Aggregator::Concat, &[2.0, 0.5], 0.45),
            (Aggregator::Neighbour, &[0.5], 0.25_f32),
        ] {
            let network = Network {
                users: table(&[2.0]),
                entities: table(&[0.1, 0.4, 0.8]),
                relations: table(&[3_f32.ln() / 2.0, 0.0, 0.0, 0.0, 0.0]),
                biases: table(&[1.0]),
                layers: vec![Layer { weights: table(layer), bias: table(&[0.1]) }],
            };
            let logit =
                Matrix::from(network.logits(&field, aggregator, vec![0], vec![0]).0).values[0];
            assert!((logit - (2.0 * (joined + 0.1).tanh() + 1.0)).abs() < 1e-5, "{aggregator:?}");
        }
    }
}
