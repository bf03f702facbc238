//! Turns a model's scores into probabilities or stars.

use crate::Scale;

/// A straight line through the scores: stars by least squares, and log-odds by Platt scaling.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    scale: Scale,
    slope: f64,
    offset: f64,
    /// The lowest and highest stars in the data.
    range: (f32, f32),
}

impl Calibration {
    /// Fits (score, value) pairs. With few of them the line stays near the one given, which takes
    /// scores as log-odds, or predicts the middle of `range`.
    pub(crate) fn fit(scale: Scale, range: (f32, f32), pairs: &[(f32, f32)]) -> Self {
        let (slope, offset) = match scale {
            Scale::Labels => (1.0, 0.0),
            Scale::Stars => (0.0, f64::from(range.0 + range.1) / 2.0),
        };
        let mut line = Self { scale, slope, offset, range };
        // Newton's method with the loss's largest curvature, so that no step overshoots.
        let (curvature, steps) = match scale {
            Scale::Labels => (0.25, 200),
            Scale::Stars => (1.0, 1),
        };
        for _ in 0..steps {
            let (mut by_slope, mut by_offset) = (line.slope - slope, line.offset - offset);
            let (mut squares, mut sum, mut count) = (1.0, 0.0, 1.0);
            for &(score, value) in pairs {
                let error = line.unbounded(score) - f64::from(value);
                let score = f64::from(score);
                by_slope += error * score;
                by_offset += error;
                squares += curvature * score * score;
                sum += curvature * score;
                count += curvature;
            }
            let determinant = squares * count - sum * sum;
            line.slope -= (count * by_slope - sum * by_offset) / determinant;
            line.offset -= (squares * by_offset - sum * by_slope) / determinant;
        }
        line
    }

    /// A probability where the feedback has labels, and stars where it has ratings.
    pub fn apply(&self, score: f32) -> f64 {
        match self.scale {
            Scale::Labels => self.unbounded(score),
            Scale::Stars => self.unbounded(score).clamp(self.range.0.into(), self.range.1.into()),
        }
    }

    fn unbounded(&self, score: f32) -> f64 {
        let line = self.slope * f64::from(score) + self.offset;
        match self.scale {
            Scale::Labels => 1.0 / (1.0 + (-line).exp()),
            Scale::Stars => line,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_match_how_often_each_score_is_liked() {
        let pairs = [(3.0, 1.0), (3.0, 0.0), (3.0, 0.0), (3.0, 0.0), (7.0, 1.0), (7.0, 0.0)];
        let line = Calibration::fit(Scale::Labels, (0.0, 1.0), &pairs.repeat(2000));
        assert!((line.apply(3.0) - 0.25).abs() < 0.01);
        assert!((line.apply(7.0) - 0.5).abs() < 0.01);
    }

    #[test]
    fn stars_follow_the_line_and_stay_on_the_scale() {
        let line =
            Calibration::fit(Scale::Stars, (1.0, 5.0), &[(0.0, 2.0), (4.0, 4.0)].repeat(500));
        assert!((line.apply(2.0) - 3.0).abs() < 0.01);
        assert_eq!(line.apply(100.0), 5.0);
    }
}
