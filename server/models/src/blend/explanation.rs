//! Which likes a blended score comes from.

use std::collections::BTreeMap;

use reelgraph_recommend::{Basis, Cause, Item, Taste};

use super::{
    Blend,
    combiner::Combiner,
    signals::{BASELINE, CONTENT, NETWORK, SIGNALS, UNRATED_WEIGHTS},
};

impl Blend {
    /// A like's contribution is what it put into each signal, times how fast the item's score
    /// grows with that signal.
    pub(super) fn contributions(
        &self,
        combiner: &Combiner,
        taste: &Taste,
        items: &[Item],
    ) -> Vec<Vec<Cause>> {
        let signals = self.signals(taste);
        let by_network = self.taste.as_ref().map(|model| model.contributions(taste, items));
        let explain = |(place, &item): (usize, &Item)| {
            let unrated = self.counted.unrated.binary_search(&item).is_ok();
            let mut slopes = [0.0; SIGNALS];
            match unrated {
                true => UNRATED_WEIGHTS.iter().for_each(|&(row, weight)| slopes[row] = weight),
                false => slopes = combiner.slopes(&signals, item as usize),
            }
            // The baseline rises with the same links, if about half as steeply.
            slopes[CONTENT] += 0.5 * slopes[BASELINE];
            let mut added: BTreeMap<Item, (f32, f32)> =
                taste.likes().into_iter().map(|seed| (seed, (0.0, 0.0))).collect();
            let mut add = |seed, amount: f32, by_graph: bool| {
                if let Some((all, graph)) = added.get_mut(&seed) {
                    *all += amount;
                    *graph += amount * f32::from(by_graph);
                }
            };
            for vote in signals.votes.iter().filter(|vote| slopes[vote.row] != 0.0) {
                let slope =
                    slopes[vote.row] * vote.slope(signals.values[(vote.row, item as usize)]);
                for &(seed, weight) in &vote.seeds {
                    add(
                        seed,
                        slope * weight * vote.links.between(seed, item),
                        unrated || vote.row == CONTENT,
                    );
                }
            }
            for (row, entry) in taste.ratings().iter().enumerate() {
                add(
                    entry.item,
                    by_network.as_ref().map_or(0.0, |parts| slopes[NETWORK] * parts[(row, place)]),
                    false,
                );
            }
            let together =
                |one: Item, other| self.counted.liked_together.at(one as usize, other) > 0.0;
            let basis = |seed, all: f32, graph: f32| match 2.0 * graph > all {
                true => Basis::Graph,
                false if together(seed, item) || together(item, seed) => Basis::Users,
                false => Basis::Weights,
            };
            Cause::largest(
                added.into_iter().map(|(seed, (all, graph))| (seed, all, basis(seed, all, graph))),
            )
        };
        items.iter().enumerate().map(explain).collect()
    }
}
