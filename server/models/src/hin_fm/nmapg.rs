//! The nonmonotone accelerated proximal gradient method (Li and Lin, NIPS 2015), for a smooth loss
//! plus a group lasso `λ Σ ‖p_g‖`.

use std::ops::Range;

use crate::math::{add_scaled, dot};

/// How much of its past values the loss is judged against.
const MEMORY: f32 = 0.8;
/// How much a step must gain, for its length squared.
const SUFFICIENT: f32 = 1e-3;
const SETTLED: f32 = 1e-12;

type ValueAndGradient = (f32, Vec<f32>);

pub struct Problem<'a> {
    pub smooth: &'a dyn Fn(&[f32]) -> ValueAndGradient,
    /// Parameters that are in no group are not penalised.
    pub groups: &'a [Range<usize>],
    pub weight: f32,
}

pub fn length(values: &[f32]) -> f32 {
    dot(values, values).sqrt()
}

impl Problem<'_> {
    fn penalty(&self, point: &[f32]) -> f32 {
        self.weight * self.groups.iter().map(|group| length(&point[group.clone()])).sum::<f32>()
    }

    /// A gradient step and then the proximal map, halving `rate` until the step is safe. Returns
    /// the new point, the whole loss there, and the step's length squared.
    fn step(&self, from: &[f32], rate: &mut f32) -> (Vec<f32>, f32, f32) {
        let (value, gradient) = (self.smooth)(from);
        loop {
            let mut point = from.to_vec();
            add_scaled(&mut point, -*rate, &gradient);
            for group in self.groups {
                let shrink =
                    (1.0 - *rate * self.weight / length(&point[group.clone()]).max(1e-30)).max(0.0);
                point[group.clone()].iter_mut().for_each(|value| *value *= shrink);
            }
            let moved: Vec<_> = point.iter().zip(from).map(|(to, from)| to - from).collect();
            let (reached, distance) = ((self.smooth)(&point).0, dot(&moved, &moved));
            if reached <= value + dot(&gradient, &moved) + distance / (2.0 * *rate) + 1e-6
                || *rate < 1e-9
            {
                *rate *= 1.1;
                let loss = reached + self.penalty(&point);
                return (point, loss, distance);
            }
            *rate /= 2.0;
        }
    }

    pub fn solve(&self, start: Vec<f32>, iterations: usize) -> Vec<f32> {
        let (mut point, mut last, mut trial) = (start.clone(), start.clone(), start);
        let (mut momentum, mut last_momentum, mut rate) = (1.0_f32, 1.0, 1.0);
        let (mut bar, mut bar_weight) = ((self.smooth)(&point).0 + self.penalty(&point), 1.0);
        for _ in 0..iterations {
            let reach = |at: usize| {
                point[at]
                    + (last_momentum * (trial[at] - point[at])
                        + (last_momentum - 1.0) * (point[at] - last[at]))
                        / momentum
            };
            let (bold, bold_loss, distance) =
                self.step(&(0..point.len()).map(reach).collect::<Vec<_>>(), &mut rate);
            let (mut next, mut loss) = (bold.clone(), bold_loss);
            if bold_loss > bar - SUFFICIENT * distance {
                let (plain, plain_loss, _) = self.step(&point, &mut rate);
                if plain_loss < bold_loss {
                    (next, loss) = (plain, plain_loss);
                }
            }
            (trial, last) = (bold, std::mem::replace(&mut point, next));
            (last_momentum, momentum) =
                (momentum, ((4.0 * momentum * momentum + 1.0).sqrt() + 1.0) / 2.0);
            bar = (MEMORY * bar_weight * bar + loss) / (MEMORY * bar_weight + 1.0);
            bar_weight = MEMORY * bar_weight + 1.0;
            if distance < SETTLED {
                break;
            }
        }
        point
    }
}

#[cfg(test)]
#[test]
fn it_finds_the_known_minimum_and_zeroes_a_weak_group() {
    // For 2‖p - target‖², each group shrinks toward 0 by a quarter of the weight.
    let target = [3.0, 4.0, 0.1, -0.1, 7.0];
    let smooth = |point: &[f32]| {
        let gaps: Vec<_> = point.iter().zip(target).map(|(value, target)| value - target).collect();
        (2.0 * dot(&gaps, &gaps), gaps.iter().map(|gap| 4.0 * gap).collect())
    };
    let found =
        Problem { smooth: &smooth, groups: &[0..2, 2..4], weight: 4.0 }.solve(vec![1.0; 5], 200);
    assert!(
        found
            .iter()
            .zip([2.4, 3.2, 0.0, 0.0, 7.0])
            .all(|(found, known)| (found - known).abs() < 1e-3),
        "{found:?}"
    );
    assert_eq!(found[2..4], [0.0; 2]);
}
