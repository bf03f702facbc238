//! Each film's ratings, counted by stars.

use reelgraph_api::Stars;
use reelgraph_recommend::LIKE_STARS;

/// Signed, because two writes to one rating may be counted in either order.
#[derive(Clone, Copy, Default)]
pub struct Totals([i32; 10]);

impl Totals {
    pub fn replace(&mut self, old: Option<Stars>, new: Option<Stars>) {
        for (stars, step) in [(old, -1), (new, 1)] {
            if let Some(stars) = stars {
                self.0[usize::from(stars.halves()) - 1] += step;
            }
        }
    }

    pub fn histogram(&self) -> [u32; 10] {
        self.0.map(|count| count.max(0) as u32)
    }

    fn by_stars(&self) -> impl Iterator<Item = (f64, u32)> {
        Stars::all().map(f64::from).zip(self.histogram())
    }

    pub fn count(&self) -> u32 {
        self.histogram().iter().sum()
    }

    pub fn likes(&self) -> u32 {
        self.by_stars()
            .filter(|&(stars, _)| stars >= LIKE_STARS.into())
            .map(|(_, count)| count)
            .sum()
    }

    pub fn sum(&self) -> f64 {
        self.by_stars().map(|(stars, count)| stars * f64::from(count)).sum()
    }

    pub fn average(&self) -> Option<f32> {
        let count = self.count();
        (count > 0).then(|| (self.sum() / f64::from(count)) as f32)
    }
}
