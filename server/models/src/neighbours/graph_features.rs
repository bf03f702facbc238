//! Each item as a vector of the nodes that it is linked to.

use reelgraph_recommend::{Graph, Item, Node};

use crate::math::Sparse;

/// A node that more items have than this says little of any, and is dear to sum over.
const HUB_ITEMS: usize = 3000;

/// Items by features, each row in the order of its columns. A feature is a node that at least two
/// items have or are, and is worth `ln(items / those that have it)` to the power `rarity`.
pub fn features(graph: &Graph, items: usize, rarity: f32) -> Sparse {
    let nodes_of = |item: Item| {
        let mut nodes: Vec<Node> =
            graph.edges(item).iter().map(|edge| edge.tail).chain([item]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    };
    let rows: Vec<_> = (0..items as Item).map(nodes_of).collect();
    let mut holders = vec![0; graph.node_count()];
    rows.iter().flatten().for_each(|&node| holders[node as usize] += 1);
    let mut width = 0;
    let feature = |&holders: &usize| {
        (2..=HUB_ITEMS).contains(&holders).then(|| {
            width += 1;
            (width - 1, (items as f32 / holders as f32).ln().powf(rarity))
        })
    };
    let features: Vec<Option<(u32, f32)>> = holders.iter().map(feature).collect();
    let row = |nodes: Vec<Node>| nodes.into_iter().filter_map(|node| features[node as usize]);
    Sparse::from_rows(width as usize, rows.into_iter().map(row))
}

/// Weighted by rarity and of length 1, so that their products are cosines.
pub fn unit_features(graph: &Graph, items: usize) -> Sparse {
    features(graph, items, 1.0).with_unit_rows()
}

/// A column for each item itself, and after those its unit features.
pub fn with_own_ids(graph: &Graph, items: usize) -> Sparse {
    let features = unit_features(graph, items);
    let row = |(item, features): (u32, &[(u32, f32)])| {
        let shifted = features.iter().map(|&(feature, value)| (items as u32 + feature, value));
        [(item, 1.0)].into_iter().chain(shifted).collect::<Vec<_>>()
    };
    Sparse::from_rows(items + features.width(), (0..).zip(features.rows()).map(row))
}
