//! Gives EASE columns for the items that it has none for, by kernel ridge regression from their
//! facts: an item's column is a mix of those of the items that resemble it in the graph.

use reelgraph_recommend::{Graph, Item, ScoreError, Words};

use super::settings::Settings;
use crate::{
    Knowledge,
    math::{Matrix, Products, Sparse, add_scaled},
    neighbours::{Dense, graph_features::features},
};

/// What is predicted is EASE's score plus this much of the rating itself.
const OWN_RATING: f32 = 0.3;
/// Of the synopses' cosine in the kernel, where the facts count about 1.
const WORDS_WEIGHT: f32 = 0.7;

pub fn extend(
    ease: Dense,
    Knowledge { graph, summaries, .. }: &Knowledge,
    ratings: &[f32],
    settings: &Settings,
) -> Result<Dense, ScoreError> {
    let (item_count, known) = (ratings.len(), ease.items.len());
    let mut wanting = vec![true; item_count];
    ease.items.iter().for_each(|&item| wanting[item as usize] = false);
    let mut others: Vec<_> = (0..item_count as Item)
        .filter(|&item| wanting[item as usize] && !graph.edges(item).is_empty())
        .collect();
    // The unrated have no other signal, and a long list of facts is the best sign of a known film.
    others.sort_by_key(|&item| {
        (ratings[item as usize] > 0.0, std::cmp::Reverse(graph.edges(item).len()))
    });
    others.truncate(settings.most_items);
    if others.is_empty() {
        return Ok(ease);
    }

    let kernel = kernel(graph, word_features(summaries, item_count), item_count);
    let mut among_known = kernel(&ease.items, &ease.items);
    among_known.add_to_diagonal(settings.unrated_ridge as f32);
    let mixes = among_known.solve(&kernel(&others, &ease.items))?;
    drop(among_known);
    let columns = Matrix::product(ease.weights.view(), mixes.view().transpose());
    let mut weights = Matrix { height: known, width: known + others.len(), values: Vec::new() };
    for row in 0..known {
        weights.values.extend(ease.weights.row(row));
        weights.values.extend(
            (columns.row(row).iter().enumerate())
                .map(|(at, cell)| cell + OWN_RATING * mixes[(at, row)]),
        );
    }
    Ok(Dense::new([ease.items, others].concat(), item_count, weights))
}

/// TF-IDF vectors of length 1, without the commonest words, which are dear to sum over.
fn word_features(summaries: &[String], items: usize) -> Sparse {
    let Words { vocabulary, texts, holders } = Words::of(summaries, items, usize::MAX);
    let row = |mut text: Vec<u32>| {
        text.sort_unstable();
        text.dedup();
        text.retain(|&word| holders[word as usize] <= items / 5);
        text.into_iter().map(|word| (word, (items as f32 / holders[word as usize] as f32).ln()))
    };
    Sparse::from_rows(vocabulary, texts.into_iter().map(row)).with_unit_rows()
}

/// How alike two lists of items are: in the nodes and words that they share, and in how many facts
/// of each relation they have.
fn kernel(graph: &Graph, words: Sparse, items: usize) -> impl Fn(&[Item], &[Item]) -> Matrix {
    let features = features(graph, items, 0.25);
    let squares: f32 = features.rows().flatten().map(|cell| cell.1 * cell.1).sum();
    let scale = items as f32 / squares.max(1e-9);

    let relations = graph.relation_count();
    let mut degrees = Matrix::zeros(relations, items);
    for item in 0..items {
        graph
            .edges(item as Item)
            .iter()
            .for_each(|&edge| degrees[(graph.stored_relation(edge), item)] += 1.0);
    }
    for row in degrees.values.chunks_mut(items) {
        let mean = row.iter().map(|count| count.ln_1p()).sum::<f32>() / items as f32;
        row.iter_mut().for_each(|count| *count = count.ln_1p() - mean);
        let deviation = (row.iter().map(|value| value * value).sum::<f32>() / items as f32).sqrt();
        row.iter_mut().for_each(|value| *value /= deviation.max(0.2) * (relations as f32).sqrt());
    }

    move |left, right| {
        let mut kernel =
            features.select_rows(left).times_sparse(&features.select_rows(right).transposed());
        kernel
            .values
            .iter_mut()
            .for_each(|cell| *cell = 1.0 + scale * *cell + 0.3 * (scale * *cell).powi(2));
        let alike = words.select_rows(left).times_sparse(&words.select_rows(right).transposed());
        add_scaled(&mut kernel.values, WORDS_WEIGHT, &alike.values);
        let [left, right] = [left, right].map(|items| {
            Matrix::from_fn(items.len(), relations, |at, row| degrees[(row, items[at] as usize)])
        });
        add_scaled(
            &mut kernel.values,
            0.05,
            &Matrix::product(left.view(), right.view().transpose()).values,
        );
        kernel
    }
}
