//! Merges the three lists.

use reelgraph_recommend::Item;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fusion {
    /// Takes from each list in turn, without repeats.
    Lef,
    /// The same, keeping only the items that are in at least two lists.
    Lcf,
    /// The path model's list alone.
    None,
}

impl Fusion {
    /// The lists of user-based neighbours, item-based neighbours and paths.
    pub fn apply(self, lists: [Vec<Item>; 3]) -> Vec<Item> {
        let agreed = |item: &Item| lists.iter().filter(|list| list.contains(item)).count() >= 2;
        match self {
            Self::Lef => in_turn(&lists),
            Self::Lcf => in_turn(&lists).into_iter().filter(agreed).collect(),
            Self::None => lists[2].clone(),
        }
    }
}

pub fn in_turn(lists: &[Vec<Item>]) -> Vec<Item> {
    let (longest, mut seen) =
        (lists.iter().map(Vec::len).max().unwrap_or(0), std::collections::HashSet::new());
    let turns = (0..longest)
        .flat_map(|place| lists.iter().filter_map(move |list| list.get(place).copied()));
    turns.filter(|&item| seen.insert(item)).collect()
}

#[cfg(test)]
#[test]
fn both_fusions_match_a_worked_case() {
    let lists = [vec![1, 2, 3], vec![4, 1, 5], vec![6, 5, 7]];
    assert_eq!(Fusion::Lef.apply(lists.clone()), [1, 4, 6, 2, 5, 3, 7]);
    assert_eq!(Fusion::Lcf.apply(lists), [1, 5]);
}
