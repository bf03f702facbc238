//! Each film's ratings by stars, and its wishes and purchases.

use reelgraph_api::{Mark, Stars};
use reelgraph_recommend::LIKE_STARS;
use reelgraph_store::DeedKind;

/// Signed, because two writes to one rating may be counted in either order.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    ratings: [i32; 10],
    wishes: i32,
    purchases: i32,
}

impl Totals {
    pub fn replace(&mut self, old: Option<DeedKind>, new: Option<DeedKind>) {
        for (kind, step) in [(old, -1), (new, 1)] {
            match kind {
                Some(DeedKind::Rated(stars)) => {
                    self.ratings[usize::from(stars.halves()) - 1] += step
                }
                Some(DeedKind::Marked(Mark::Wish)) => self.wishes += step,
                Some(DeedKind::Bought) => self.purchases += step,
                Some(DeedKind::Marked(_)) | None => {}
            }
        }
    }

    pub fn histogram(&self) -> [u32; 10] {
        self.ratings.map(|count| count.max(0) as u32)
    }

    fn by_stars(&self) -> impl Iterator<Item = (f64, u32)> {
        Stars::all().map(f64::from).zip(self.histogram())
    }

    pub fn count(&self) -> u32 {
        self.histogram().iter().sum()
    }

    fn chosen(&self) -> u32 {
        (self.wishes.max(0) + self.purchases.max(0)) as u32
    }

    /// Purchases, wishes, and ratings that are likes.
    pub fn popularity(&self) -> u32 {
        let likes = self.by_stars().filter(|&(stars, _)| stars >= LIKE_STARS.into());
        self.chosen() + likes.map(|(_, count)| count).sum::<u32>()
    }

    /// The same with the low ratings too: how well known the film is.
    pub fn fame(&self) -> u32 {
        self.chosen() + self.count()
    }

    pub fn sum(&self) -> f64 {
        self.by_stars().map(|(stars, count)| stars * f64::from(count)).sum()
    }

    pub fn average(&self) -> Option<f32> {
        let count = self.count();
        (count > 0).then(|| (self.sum() / f64::from(count)) as f32)
    }
}
