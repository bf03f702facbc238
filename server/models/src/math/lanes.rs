//! Loops over slices, in SIMD lanes.

use wide::f32x8;

/// Compiled for each width of SIMD, and chosen at run time.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value),
    );
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let products = left.iter().zip(right).map(|(&a, &b)| f32x8::from(a) * f32x8::from(b));
    products.fold(f32x8::ZERO, |sum, product| sum + product).reduce_add()
        + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Replaces the values eight at a time. The scalar `exp` and `ln` are several times slower.
#[inline(always)]
pub fn in_lanes(values: &mut [f32], change: impl Fn(f32x8) -> f32x8) {
    let (whole, rest) = values.as_chunks_mut::<8>();
    whole.iter_mut().for_each(|lanes| *lanes = change((*lanes).into()).into());
    let mut padded = [0.0; 8];
    padded[..rest.len()].copy_from_slice(rest);
    rest.copy_from_slice(&change(padded.into()).to_array()[..rest.len()]);
}

/// Turns logits into their softmax, and returns the logarithm of its denominator.
pub fn log_sum_exp(logits: &mut [f32]) -> f32 {
    let (whole, rest) = logits.as_chunks::<8>();
    let tops = whole.iter().fold(f32x8::splat(f32::MIN), |top, &lanes| top.fast_max(lanes.into()));
    let top = tops.to_array().iter().chain(rest).fold(f32::MIN, |top, &logit| top.max(logit));
    // The floor keeps subnormal numbers, which are very slow, out of what follows.
    in_lanes(logits, |logits| (logits - top).fast_max(f32x8::splat(-60.0)).exp());
    let (whole, rest) = logits.as_chunks::<8>();
    let sum = whole.iter().fold(f32x8::ZERO, |sum, &lanes| sum + f32x8::from(lanes)).reduce_add()
        + rest.iter().sum::<f32>();
    in_lanes(logits, |powers| powers * sum.recip());
    top + sum.ln()
}

/// Replaces each column of a matrix, which is given row after row, by its softmax.
pub fn softmax_columns(matrix: &mut [f32], width: usize) {
    const AT_ONCE: usize = 32;
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            for start in (0..width).step_by(AT_ONCE) {
                let columns = start..width.min(start + AT_ONCE);
                let (mut tops, mut sums) = ([f32::MIN; AT_ONCE], [0.0; AT_ONCE]);
                for row in matrix.chunks_exact(width) {
                    for (top, &logit) in tops.iter_mut().zip(&row[columns.clone()]) {
                        *top = if logit > *top { logit } else { *top };
                    }
                }
                for row in matrix.chunks_exact_mut(width) {
                    for ((cell, top), sum) in
                        row[columns.clone()].iter_mut().zip(&tops).zip(&mut sums)
                    {
                        *cell = exp_of_negative(*cell - top);
                        *sum += *cell;
                    }
                }
                let shares = sums.map(f32::recip);
                for row in matrix.chunks_exact_mut(width) {
                    row[columns.clone()]
                        .iter_mut()
                        .zip(&shares)
                        .for_each(|(cell, share)| *cell *= share);
                }
            }
        },
    );
}

/// Within a few parts in a million. It is plain arithmetic, so a loop over it takes the SIMD width
/// that is chosen at run time, where `wide` has only the width that it was compiled for.
#[inline(always)]
fn exp_of_negative(power: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = if power < -40.0 { -40.0 } else { power };
    let rounded = power * std::f32::consts::LOG2_E + ROUNDER;
    let rest = power - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .iter()
        .fold(1.0 / 120.0, |sum, term| sum * rest + term);
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}
