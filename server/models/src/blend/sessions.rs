//! What the times of ratings say.

use reelgraph_recommend::{Interaction, Taste};
use serde::{Deserialize, Serialize};

use crate::{
    math::{Matrix, Products, Sparse, in_lanes, ln, total},
    neighbours::{Links, strongest},
};

/// Ratings further apart in a history than this are not of one sitting.
const REACH: usize = 12;
const FADE: f32 = 4.0;
const NEIGHBOURS: usize = 200;
/// An item with few ratings has its links shrunk as if it had this much more, leading nowhere.
const SHRINKAGE: f32 = 40.0;
const PERIODS: usize = 32;
/// The lengths of history at which each stage of a user's life begins, and how far it looks on.
const STAGES: [usize; 12] = [0, 1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 200];
const STAGE_REACH: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Sessions {
    /// How often each item is rated near each other.
    pub near: Links,
    /// When each period but the first begins. They hold equally many ratings.
    boundaries: Vec<i64>,
    /// For each period, how much more than usual each item was rated.
    lifts: Matrix,
    /// For each stage, the logarithm of how many users went on to like each item.
    stages: Matrix,
}

fn stages(histories: &[&[Interaction]], items: usize) -> Matrix {
    let mut stages = Matrix::zeros(STAGES.len(), items);
    for (stage, start) in STAGES.into_iter().enumerate() {
        // One who left at once would count only for what comes first.
        for history in histories.iter().filter(|history| history.len() >= start + STAGE_REACH / 2) {
            let next = history[start..]
                .iter()
                .take(STAGE_REACH.max(start))
                .filter(|entry| entry.is_like());
            next.for_each(|entry| stages[(stage, entry.item as usize)] += 1.0);
        }
    }
    in_lanes(&mut stages.values, |likes| ln(likes + 1.0));
    stages.centre_rows();
    stages
}

impl Sessions {
    pub fn of(tastes: &[Taste], items: usize) -> Self {
        let histories: Vec<_> = tastes.iter().map(Taste::timed).collect();
        let places = histories
            .iter()
            .map(|history| (0..).zip(*history).map(|(place, entry)| (entry.item, place as f32)));
        let occurrences = Sparse::from_rows(items, places).transposed();
        let fades: [f32; REACH + 1] =
            std::array::from_fn(|distance| (-(distance as f32) / FADE).exp());
        let near = strongest(items, NEIGHBOURS, |item, counts| {
            for &(user, place) in occurrences.row(item) {
                let (history, place) = (histories[user as usize], place as usize);
                for other in place.saturating_sub(REACH)..history.len().min(place + REACH + 1) {
                    counts[history[other].item as usize] += fades[other.abs_diff(place)];
                }
            }
            let whole = total(counts) - counts[item] + SHRINKAGE;
            in_lanes(counts, |count| count / whole);
        });

        let mut times: Vec<_> =
            histories.iter().copied().flatten().map(|entry| entry.time).collect();
        times.sort_unstable();
        let boundaries = (1..PERIODS)
            .filter_map(|period| times.get(period * times.len() / PERIODS).copied())
            .collect();
        let mut sessions = Self {
            near: Links::Sparse(near),
            boundaries,
            lifts: Matrix::zeros(PERIODS, items),
            stages: stages(&histories, items),
        };
        for entry in histories.iter().copied().flatten() {
            let period = sessions.period(entry);
            sessions.lifts[(period, entry.item as usize)] += 1.0;
        }
        for row in sessions.lifts.values.chunks_mut(items) {
            let usual = occurrences.rows().map(|raters| raters.len() as f32 / PERIODS as f32);
            row.iter_mut()
                .zip(usual)
                .for_each(|(count, usual)| *count = (*count + 2.0) / (usual + 2.0));
        }
        sessions
    }

    /// What people like next when their history is as long as this one.
    pub fn stage(&self, taste: &Taste) -> &[f32] {
        self.stages.row(STAGES.partition_point(|&start| start <= taste.timed().len()) - 1)
    }

    fn period(&self, entry: &Interaction) -> usize {
        self.boundaries.partition_point(|&start| start <= entry.time)
    }

    /// The logarithm of each item's lift when the user last rated or, looking back, whenever they did.
    pub fn trend(&self, taste: &Taste, looks_ahead: bool) -> Vec<f32> {
        let history = taste.timed();
        let counted = &history[if looks_ahead { history.len().saturating_sub(1) } else { 0 }..];
        let periods = counted.chunk_by(|a, b| self.period(a) == self.period(b));
        let shares = periods.map(|entries| {
            (self.period(&entries[0]) as u32, entries.len() as f32 / counted.len() as f32)
        });
        let mut lifts =
            Sparse::from_rows(PERIODS, [shares]).times(&self.lifts.values, self.lifts.width).values;
        if !counted.is_empty() {
            in_lanes(&mut lifts, ln);
        }
        lifts
    }
}
