//! Bayesian TransR. With `f(h, r, t) = ‖hM_r + r - tM_r‖²`, a true fact should lie nearer than one
//! with a false tail of the same relation: `-ln sigmoid(f(h, r, t') - f(h, r, t))`.

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor, activation::log_sigmoid},
};
use rand::{rngs::SmallRng, seq::IndexedRandom};
use reelgraph_recommend::{Graph, Triple};

use crate::{device::rows, factors::penalty, math::Matrix};

/// Facts of one relation are projected together, this many at a time.
const TILE: usize = 64;
const L2_WEIGHT: f32 = 0.002;

pub struct Facts {
    nodes: usize,
    all: Vec<Triple>,
    by_relation: Vec<Vec<Triple>>,
}

pub struct Quadruples {
    /// One for each tile.
    relations: Vec<i32>,
    /// The heads, then the true tails, then the false ones.
    nodes: Vec<i32>,
}

impl Facts {
    pub fn of(graph: &Graph) -> Self {
        let (all, mut by_relation) =
            (Vec::from_iter(graph.facts()), vec![Vec::new(); graph.relation_count()]);
        all.iter().for_each(|&fact| by_relation[fact.relation as usize].push(fact));
        Self { nodes: graph.node_count(), all, by_relation }
    }

    pub fn sample(&self, count: usize, rng: &mut SmallRng) -> Quadruples {
        let pick =
            |facts: &[Triple], rng: &mut SmallRng| *facts.choose(rng).expect("there are facts");
        let relations: Vec<_> = (0..count.div_ceil(TILE).max(1))
            .map(|_| pick(&self.all, rng).relation as i32)
            .collect();
        let mut nodes = [(); 3].map(|()| Vec::new());
        for facts in relations
            .iter()
            .flat_map(|&relation| std::iter::repeat_n(&self.by_relation[relation as usize], TILE))
        {
            let (fact, other) = (pick(facts, rng), pick(facts, rng));
            nodes
                .iter_mut()
                .zip([fact.head, fact.tail, other.tail])
                .for_each(|(list, node)| list.push(node as i32));
        }
        Quadruples { relations, nodes: nodes.concat() }
    }
}

#[derive(Module, Debug)]
pub struct TransR {
    entities: Param<Tensor<2>>,
    shifts: Param<Tensor<2>>,
    /// `M_r`, a row for each relation.
    projections: Param<Tensor<2>>,
}

impl TransR {
    pub fn new(facts: &Facts, width: usize, rng: &mut SmallRng, device: &Device) -> Self {
        let relations = facts.by_relation.len();
        Self {
            entities: Matrix::random(facts.nodes, width, 0.01, rng).into_weights(device),
            shifts: Matrix::zeros(relations, width).into_weights(device),
            projections: Matrix::from_fn(relations, width * width, |_, cell| {
                f32::from(cell % (width + 1) == 0)
            })
            .into_weights(device),
        }
    }

    pub fn items(&self, count: usize) -> Tensor<2> {
        self.entities.val().narrow(0, 0, count)
    }

    pub fn loss(&self, Quadruples { relations, nodes }: Quadruples) -> Tensor<1> {
        let (tiles, width) = (relations.len(), self.entities.dims()[1]);
        let (size, vectors) = (nodes.len() / 3, rows(self.entities.val(), nodes));
        let projections =
            rows(self.projections.val(), relations.clone()).reshape([tiles, width, width]);
        let shifts = rows(self.shifts.val(), relations).reshape([tiles, 1, width]);
        let part = |number: usize| {
            vectors.clone().narrow(0, number * size, size).reshape([tiles, size / tiles, width])
        };
        let distance = |tails| {
            ((part(0) - part(tails)).matmul(projections.clone()) + shifts.clone())
                .square()
                .sum_dim(2)
        };
        -log_sigmoid(distance(2) - distance(1)).mean() + penalty(&vectors) * L2_WEIGHT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loss_matches_a_worked_case() {
        let table = |values: &[f32]| {
            Matrix { height: values.len(), width: 1, values: values.to_vec() }
                .into_weights(&Device::flex())
        };
        let model = TransR {
            entities: table(&[1.0, 1.5, 2.0]),
            shifts: table(&[0.5]),
            projections: table(&[2.0]),
        };
        // The true fact is at (2 + 0.5 - 3)², and the false one at (2 + 0.5 - 4)².
        let loss: f32 =
            model.loss(Quadruples { relations: vec![0], nodes: vec![0, 1, 2] }).into_scalar();
        assert!((loss - (0.25_f32 - 2.25).exp().ln_1p() - L2_WEIGHT * 7.25 / 3.0).abs() < 1e-6);
    }
}
