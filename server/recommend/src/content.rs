//! How alike items are in their facts and synopses, as the products of TF-IDF vectors.

use serde::{Deserialize, Serialize};

use crate::{Graph, Item, Meaning, Node, Sparse, Words};

/// A full inverse frequency lets a shared extra outweigh a shared genre.
const NODE_RARITY: f32 = 0.4;
/// The length of the words' part of a vector, where the facts' part has 1.
const WORDS_LENGTH: f32 = 0.45;
/// An item keeps this many of its rarest words.
const WORDS_KEPT: usize = 32;
/// An item with next to no facts would else be the very likeness of all that share one.
const SHRINKAGE: f32 = 0.25;

#[derive(Serialize, Deserialize)]
pub struct Content {
    /// Items by features, each row in the order of its columns.
    features: Sparse,
    /// `features` transposed.
    holders: Sparse,
}

type Row = Vec<(u32, f32)>;

impl Content {
    /// `summaries` may stop short of the last item.
    pub fn of(
        graph: &Graph,
        items: usize,
        relations: &[impl AsRef<str>],
        summaries: &[impl AsRef<str> + Sync],
    ) -> Self {
        let (facts, words) =
            (facts(graph, items, relations), Words::of(summaries, items, usize::MAX));
        let first_word = graph.node_count() as u32;
        let rarest = |mut text: Vec<u32>| {
            text.sort_unstable();
            text.dedup();
            let weighed =
                |&word: &u32| (first_word + word, rarity(items, words.holders[word as usize]));
            text[text.len().saturating_sub(WORDS_KEPT)..].iter().map(weighed).collect()
        };
        let texts = words.texts.into_iter().map(rarest).collect();
        let rows = std::iter::zip(scaled(facts, 1.0), scaled(texts, WORDS_LENGTH));
        let rows = rows.map(|(facts, words)| facts.into_iter().chain(words));
        Self::of_features(Sparse::from_rows(graph.node_count() + words.vocabulary, rows))
    }

    pub fn of_features(features: Sparse) -> Self {
        Self { holders: features.transposed(), features }
    }

    pub fn features(&self) -> &Sparse {
        &self.features
    }

    /// Adds to each item's sum its similarity to each of `seeds`, times that seed's weight.
    pub fn add(&self, seeds: &[(Item, f32)], sums: &mut [f32]) {
        let mut profile = vec![0.0; self.features.width()];
        self.features.add_rows(seeds, &mut profile);
        let touched: Vec<_> = (0..).zip(profile).filter(|&(_, weight)| weight != 0.0).collect();
        self.holders.add_rows(&touched, sums);
    }

    pub fn between(&self, one: Item, other: Item) -> f32 {
        let features = self.features.row(one as usize).iter();
        features.map(|&(feature, value)| value * self.features.at(other as usize, feature)).sum()
    }
}

fn rarity(items: usize, holders: usize) -> f32 {
    (items as f32 / holders as f32).ln()
}

/// For each item the nodes that it shares with another. It is one of its own, for a sequel to share.
fn facts(graph: &Graph, items: usize, relations: &[impl AsRef<str>]) -> Vec<Row> {
    let weights: Vec<_> =
        relations.iter().map(|name| Meaning::of(name.as_ref()).similarity).collect();
    let nodes_of = |item: Item| {
        let edges = graph.edges(item).iter();
        let mut nodes: Vec<(Node, f32)> =
            edges.map(|&edge| (edge.tail, weights[graph.stored_relation(edge)])).collect();
        nodes.push((item, 1.0));
        nodes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        nodes.dedup_by_key(|cell| cell.0);
        nodes
    };
    let mut rows: Vec<_> = (0..items as Item).map(nodes_of).collect();
    let mut holders = vec![0; graph.node_count()];
    rows.iter().flatten().for_each(|&(node, _)| holders[node as usize] += 1);
    for row in &mut rows {
        row.retain_mut(|(node, weight)| {
            *weight *= rarity(items, holders[*node as usize]).powf(NODE_RARITY);
            (2..items).contains(&holders[*node as usize])
        });
    }
    rows
}

/// Brings each row near to `length`.
fn scaled(mut rows: Vec<Row>, length: f32) -> Vec<Row> {
    let square = |row: &Row| row.iter().map(|cell| cell.1 * cell.1).sum::<f32>();
    let usual = rows.iter().map(square).sum::<f32>() / rows.len() as f32;
    for row in &mut rows {
        let scale = length / (square(row) + SHRINKAGE * usual).sqrt();
        row.iter_mut().for_each(|cell| cell.1 *= scale);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Triple;

    #[test]
    fn facts_and_words_add_up_and_what_all_have_counts_for_nothing() {
        let country = (0..5).map(|head| Triple { head, relation: 0, tail: 5 });
        let director = (0..3).map(|head| Triple { head, relation: 1, tail: 6 });
        let graph = Graph::new(7, 2, &Vec::from_iter(country.chain(director)));
        let summaries = ["A samurai", "The samurai", "A clerk", "A samurai's son", "A singer"];
        let content = Content::of(&graph, 5, &["has_country", "director"], &summaries);
        let mut sums = [0.0; 5];
        content.add(&[(0, 1.0)], &mut sums);
        assert!(sums[1] > sums[2] && sums[2] > sums[3] && sums[3] > 0.0 && sums[4] == 0.0);
        assert!((0..).zip(sums).all(|(item, sum)| (content.between(0, item) - sum).abs() < 1e-6));
    }
}
