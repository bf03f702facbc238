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

/// Replaces each value. With the [`ln`] and [`exp_of_negative`] here, that is several at a time.
#[inline(always)]
pub fn in_lanes(values: &mut [f32], change: impl Fn(f32) -> f32) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || values.iter_mut().for_each(|value| *value = change(*value)),
    );
}

/// `combine` must not mind the order.
#[inline(always)]
fn fold_in_lanes(values: &[f32], start: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let ((whole, rest), mut lanes) = (values.as_chunks::<16>(), [start; 16]);
    for values in whole {
        lanes = std::array::from_fn(|lane| combine(lanes[lane], values[lane]));
    }
    lanes.iter().chain(rest).copied().fold(start, combine)
}

pub fn total(values: &[f32]) -> f32 {
    fold_in_lanes(values, 0.0, |sum, value| sum + value)
}

/// Turns logits into their softmax, and returns the logarithm of its denominator.
pub fn log_sum_exp(logits: &mut [f32]) -> f32 {
    let top = fold_in_lanes(logits, f32::MIN, |top, logit| if logit > top { logit } else { top });
    in_lanes(logits, |logit| exp_of_negative(logit - top));
    let sum = total(logits);
    let share = sum.recip();
    in_lanes(logits, |power| power * share);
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
pub fn exp_of_negative(power: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // The floor keeps subnormal numbers, which are very slow, out of what follows.
    let power = if power < -40.0 { -40.0 } else { power };
    let rounded = power * std::f32::consts::LOG2_E + ROUNDER;
    let rest = power - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .iter()
        .fold(1.0 / 120.0, |sum, term| sum * rest + term);
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// Of a positive number, and likewise plain arithmetic.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let twos = bits.wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one = f32::from_bits(bits.wrapping_sub(twos << 23) as u32);
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let series =
        [2.0 / 5.0, 2.0 / 3.0, 2.0].iter().fold(2.0 / 7.0, |sum, term| sum * ratio * ratio + term);
    // The last term carries a NaN through, so that a model that has diverged is still caught.
    twos as f32 * std::f32::consts::LN_2 + ratio * series + 0.0 * value
}
