//! Item-based neighbours (Deshpande and Karypis, 2004): an item is voted for by those most like it,
//! by the cosine of who likes them. `graph-knn` takes the cosine of their facts instead.

use reelgraph_recommend::{Feedback, Split};

use super::{Links, Votes, graph_features::unit_features, likes_matrix, strongest};
use crate::{Error, Trained, math::Sparse, run::Run, settings::settings};

settings! {
    neighbours: usize = 100, 1..=10_000;
    /// A user counts `1 / ln(1 + n)`, where they like `n` items.
    damping: bool = false;
}

pub fn train(run: &Run, split: Split) -> Result<Trained, Error> {
    let settings: Settings = run.settings()?;
    run.solve(split, |feedback| Ok(settings.solve(feedback)))
}

pub fn train_on_graph(run: &Run, split: Split) -> Result<Trained, Error> {
    let crate::popularity::Settings {} = run.settings()?;
    run.require_graph()?;
    run.solve(split, |feedback| {
        Ok(Votes::new(
            Links::of_features(unit_features(run.graph(), feedback.item_count())),
            0.0,
            feedback,
        ))
    })
}

impl Settings {
    pub fn solve(&self, feedback: &Feedback) -> Votes {
        let likes = likes_matrix(feedback);
        let fans = likes.transposed();
        let nearest = strongest(fans.height(), self.neighbours, |item, cosines| {
            add_cosines(fans.row(item), &likes, &fans, self.damping, cosines);
        });
        Votes::new(Links::Sparse(nearest.transposed()), 0.0, feedback)
    }
}

/// The cosine between the set `members` and each row of `sets`, whose transpose is `by_member`.
/// With `damping`, a member of `n` sets counts `1 / ln(1 + n)`.
pub fn add_cosines(
    members: &[(u32, f32)],
    by_member: &Sparse,
    sets: &Sparse,
    damping: bool,
    cosines: &mut [f32],
) {
    let worth = |member: u32| match damping {
        true => (by_member.row(member as usize).len() as f32).ln_1p().recip(),
        false => 1.0,
    };
    let weights: Vec<_> = members.iter().map(|&(member, _)| (member, worth(member))).collect();
    by_member.add_rows(&weights, cosines);
    for (cosine, set) in cosines.iter_mut().zip(sets.rows()).filter(|(cosine, _)| **cosine > 0.0) {
        *cosine /= ((members.len() * set.len()) as f32).sqrt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_match_a_worked_case_with_and_without_damping() {
        let sets = Sparse::from_rows(
            3,
            [vec![0, 1], vec![0], vec![0, 2]].map(|set| set.into_iter().map(|at| (at, 1.0))),
        );
        for (damping, shared) in [(false, 1.0), (true, 1.0 / 4_f32.ln())] {
            let mut cosines = [0.0; 3];
            add_cosines(sets.row(0), &sets.transposed(), &sets, damping, &mut cosines);
            assert!(
                (cosines[1] - shared / 2_f32.sqrt()).abs() < 1e-6
                    && (cosines[2] - shared / 2.0).abs() < 1e-6
            );
        }
    }
}
