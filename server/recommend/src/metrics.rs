//! Measures of quality.

/// The chance that a like outscores a non-like, ties counting half. `None` without both kinds.
pub fn auc(mut scored: Vec<(f32, bool)>) -> Option<f64> {
    scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut likes, mut others, mut wins) = (0.0, 0.0, 0.0);
    for tie in scored.chunk_by(|a, b| a.0 == b.0) {
        let tied_likes = tie.iter().filter(|(_, liked)| *liked).count() as f64;
        let tied_others = tie.len() as f64 - tied_likes;
        wins += tied_likes * (others + tied_others / 2.0);
        likes += tied_likes;
        others += tied_others;
    }
    (likes > 0.0 && others > 0.0).then(|| wins / (likes * others))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auc_counts_ordered_pairs_and_half_of_the_ties() {
        assert_eq!(auc(vec![(0.9, true), (0.5, true), (0.5, false), (0.1, false)]), Some(0.875));
        assert_eq!(auc(vec![(0.1, true), (0.9, false)]), Some(0.0));
        assert_eq!(auc(vec![(0.1, true)]), None);
    }
}
