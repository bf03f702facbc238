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
