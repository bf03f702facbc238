use burn::{optim::GradientsParams, tensor::DeviceKind};
use rand::{SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{Item, Triple, sample_ripple_set};

use super::*;
use crate::{behaviour::two_tastes, descent::differentiated, ripplenet::fused};

const DIMENSION: usize = 8;
const SIZE: usize = 20;
const CANDIDATES: [&[Item]; 4] = [&[3, 25, 7], &[30, 1, 1], &[12, 39], &[8]];
const SIGNS: [f32; 12] = [1.0, -1.0, 1.0, 1.0, -1.0, -1.0, -1.0, 1.0, 0.0, -1.0, 0.0, 0.0];

struct Case {
    dimension: usize,
    graph: Graph,
    groups: Vec<(Vec<Triple>, &'static [Item])>,
}

impl Case {
    fn new() -> Self {
        let (graph, _) = two_tastes();
        let mut rng = SmallRng::seed_from_u64(3);
        let groups =
            std::iter::zip([[0, 1, 2], [20, 21, 39], [5, 25, 30], [9, 10, 33]], CANDIDATES)
                .map(|(seeds, items)| (sample_ripple_set(&graph, &seeds, 2, SIZE, &mut rng), items))
                .collect();
        Self { dimension: DIMENSION, graph, groups }
    }

    fn batch(&self) -> Batch {
        Batch::new(&self.graph, 2, &self.groups)
    }

    /// Larger weights than a fresh network has, so that attention is far from even.
    fn network(&self, device: &Device) -> Network {
        let fresh =
            Network::new(&self.graph, self.dimension, &mut SmallRng::seed_from_u64(4), device);
        let enlarged = |table: Param<Tensor<2>>| Param::from_tensor((table.val() * 4.0).detach());
        Network {
            entities: enlarged(fresh.entities),
            relations: enlarged(fresh.relations),
            ..fresh
        }
    }
}

fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    assert_eq!(found.len(), expected.len());
    let largest = expected.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
    assert!(largest > 1e-4, "nothing to compare");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= 1e-4 * largest, "{found} is not {expected}");
    }
}

/// The formula for one candidate, in plain loops.
fn written_out(network: &Network, ripples: &[Triple], item: Item, update: ItemUpdate) -> f32 {
    let [entities, relations, transform] = network.tables().map(|table| values(table.val()));
    let entity = |node: u32| entities[node as usize * DIMENSION..][..DIMENSION].to_vec();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let sum = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>();
    let times = |vector: &[f32], matrix: &[f32]| -> Vec<f32> {
        let column = |j| (0..DIMENSION).map(|i| vector[i] * matrix[i * DIMENSION + j]).sum();
        (0..DIMENSION).map(column).collect()
    };

    let (mut query, mut user) = (entity(item), vec![0.0; DIMENSION]);
    for hop in ripples.chunks(SIZE) {
        let weight = |triple: &Triple| {
            let matrix = &relations[triple.relation as usize * DIMENSION * DIMENSION..];
            dot(&query, &times(&entity(triple.head), matrix)).exp()
        };
        let total: f32 = hop.iter().map(weight).sum();
        let response: Vec<f32> = (0..DIMENSION)
            .map(|i| hop.iter().map(|triple| weight(triple) / total * entity(triple.tail)[i]).sum())
            .collect();
        user = sum(&user, &response);
        query = match update {
            ItemUpdate::Replace => response,
            ItemUpdate::Transform => times(&sum(&query, &response), &transform),
        };
    }
    dot(&user, &if update == ItemUpdate::Replace { entity(item) } else { query })
}

#[test]
fn batched_logits_equal_the_formula() {
    let case = Case::new();
    let network = case.network(&Device::flex());
    for update in [ItemUpdate::Transform, ItemUpdate::Replace] {
        let logits = values(network.logits(&network.embed(case.batch()), update));
        for (row, (ripples, items)) in logits.chunks(3).zip(&case.groups) {
            let expected: Vec<_> =
                items.iter().map(|&item| written_out(&network, ripples, item, update)).collect();
            assert_close(&row[..items.len()], &expected);
        }
    }
}

/// Logits, loss, and the gradient of each table that the settings use.
fn step(case: &Case, settings: &Settings, device: Device) -> Vec<Vec<f32>> {
    let network = case.network(&device.autodiff());
    let logits = network.logits(&network.embed(case.batch()), settings.item_update);
    let loss = network.loss(case.batch(), SIGNS.to_vec(), settings);
    outcome(&network, values(logits), differentiated(loss, &network))
}

fn outcome(
    network: &Network,
    logits: Vec<f32>,
    (loss, gradients): (Tensor<1>, GradientsParams),
) -> Vec<Vec<f32>> {
    let gradients =
        network.tables().into_iter().filter_map(|table| gradients.get::<2>(table.id)).map(values);
    [logits, values(loss)].into_iter().chain(gradients).collect()
}

/// Runs on the best adapter there is. With no GPU that is Mesa's software one.
#[test]
fn wgpu_gives_the_scores_and_gradients_of_the_cpu() {
    let case = Case::new();
    let released = Settings { l2_weight: 1e-4, ..Settings::default() };
    let paper = Settings {
        item_update: ItemUpdate::Replace,
        graph_loss: GraphLoss::Squared,
        ..released.clone()
    };
    for (settings, tables) in [(released, 3), (paper, 2)] {
        let on_cpu = step(&case, &settings, Device::flex());
        let on_wgpu = step(&case, &settings, Device::wgpu(DeviceKind::DefaultDevice));
        assert_eq!((on_cpu.len(), on_wgpu.len()), (2 + tables, 2 + tables));
        for (found, expected) in on_wgpu.iter().zip(&on_cpu) {
            assert_close(found, expected);
        }
    }
}

#[test]
fn each_fused_kernel_gives_the_scores_and_gradients_of_the_tensor_code() {
    let devices = [Device::flex(), Device::wgpu(DeviceKind::DefaultDevice)];
    // A GPU's loops over 35 values are not unrolled.
    let kinds = [(ItemUpdate::Transform, 8), (ItemUpdate::Replace, 8), (ItemUpdate::Transform, 35)];
    for (device, (item_update, dimension)) in
        devices.iter().flat_map(|device| kinds.map(|kind| (device, kind)))
    {
        let case = Case { dimension, ..Case::new() };
        let settings =
            Settings { l2_weight: 1e-4, graph_weight: 0.3, item_update, ..Settings::default() };
        let (network, batch) = (case.network(&device.clone().autodiff()), case.batch());
        assert!(fused::fits(&network, &batch));
        let huge = Batch { groups: 1 << 32, ..case.batch() };
        assert_eq!(fused::fits(&network, &huge), network.is_on_cpu());
        let logits = fused::logits(&network, &batch, item_update).values;
        let found = outcome(&network, logits, fused::step(&network, &batch, &SIGNS, &settings));
        let expected = step(&case, &settings, Device::flex());
        assert_eq!(found.len(), expected.len());
        found.iter().zip(&expected).for_each(|(found, expected)| assert_close(found, expected));
    }
}
