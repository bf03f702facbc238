//! Which paths of the ripple sets a score attended to.

use std::collections::HashMap;

use reelgraph_recommend::{Basis, Cause, Item, Triple};

use super::{batch::Batch, scoring::RippleNet};
use crate::math::Matrix;

const PATHS: usize = 6;

impl RippleNet {
    /// Paths that leave a seed by the same edge count as one, with their attention over all hops
    /// summed. It is shown as the one of them that got the most.
    pub(super) fn most_attended_paths(&self, seeds: &[Item], items: &[Item]) -> Vec<Vec<Cause>> {
        if seeds.is_empty() || items.is_empty() {
            return vec![Vec::new(); items.len()];
        }
        let (ripples, hops, size) = (self.ripple_set(seeds), self.settings.hops, self.ripple_size);
        let batch = self.network.embed(Batch::new(&self.graph, hops, &[(ripples.clone(), items)]));
        let mut attention = Vec::new();
        self.network.attend(&batch, self.settings.item_update, |hop| {
            attention.push(Matrix::from(hop.clone().squeeze_dim::<2>(0)));
        });
        let mut by_first_edge: HashMap<Triple, Vec<usize>> = HashMap::new();
        for (path, &first) in
            ripples[..size].iter().enumerate().filter(|(_, first)| first.head != first.tail)
        {
            by_first_edge.entry(first).or_default().push(path);
        }
        let causes = |item: usize| {
            let share =
                |path| attention.iter().map(|hop| hop[(item, path)]).sum::<f32>() / hops as f32;
            let mut groups: Vec<(f32, &Vec<usize>)> = by_first_edge
                .values()
                .map(|paths| (paths.iter().copied().map(share).sum(), paths))
                .collect();
            groups.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
            let cause = |&(total, paths): &(f32, &Vec<usize>)| {
                let shown = paths.iter().copied().max_by(|&a, &b| share(a).total_cmp(&share(b)));
                let path: Vec<_> =
                    ripples.iter().copied().skip(shown.unwrap_or(0)).step_by(size).collect();
                Cause { seed: path[0].head, share: total, basis: Basis::Attention(path) }
            };
            groups.iter().take(PATHS).map(cause).collect()
        };
        (0..items.len()).map(causes).collect()
    }
}
