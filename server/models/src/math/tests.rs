use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use rand::{SeedableRng, rngs::SmallRng};

use super::*;

/// The value of `loss` at a random matrix, and then its gradient there.
fn value_and_gradient(shape: [usize; 2], loss: impl FnOnce(Tensor<2>) -> Tensor<1>) -> Vec<f32> {
    let input = Matrix::random(shape[0], shape[1], 1.0, &mut SmallRng::seed_from_u64(1));
    let input = input.into_tensor(&Device::flex().autodiff()).require_grad();
    let loss = loss(input.clone());
    let gradient = Matrix::from(input.grad(&loss.backward()).unwrap());
    [vec![loss.into_scalar()], gradient.values].concat()
}

#[track_caller]
fn assert_close(left: &[f32], right: &[f32]) {
    assert_eq!(left.len(), right.len());
    assert!(left.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-4), "{left:?}\n{right:?}");
}

#[test]
fn the_sparse_kernel_agrees_with_plain_tensor_code() {
    let rows = [vec![(0, 1.0), (3, -2.0), (0, 0.5)], vec![], vec![(3, 0.25)]];
    let sparse = Arc::new(Sparse::from_rows(5, rows));
    assert_close(
        &value_and_gradient([5, 11], |table| sparse.times_tensor(table).square().sum()),
        &value_and_gradient([5, 11], |table| sparse.times_by_tensor_code(table).square().sum()),
    );
}

#[test]
fn the_listwise_kernel_agrees_with_plain_tensor_code() {
    let task = || Listwise {
        targets: Sparse::from_rows(19, [vec![(2, 0.3), (18, 0.2)], vec![], vec![(0, 0.5)]]),
        barred: vec![vec![0, 17], vec![], vec![5]],
        offsets: (0..19).map(|column| column as f32 / 9.0).collect(),
    };
    assert_close(
        &value_and_gradient([3, 19], |logits| task().loss(logits) * 2.0),
        &value_and_gradient([3, 19], |logits| task().loss_by_tensor_code(logits) * 2.0),
    );
}

#[test]
fn solving_and_inverting_match_a_worked_case() {
    let matrix = Matrix { height: 2, width: 2, values: vec![2.0, 1.0, 1.0, 3.0] };
    let side = Matrix { height: 1, width: 2, values: vec![3.0, 5.0] };
    assert_close(&matrix.solve(&side).unwrap().values, &[0.8, 1.4]);
    assert_close(&matrix.inverse().unwrap().values, &[0.6, -0.2, -0.2, 0.4]);
}

#[test]
fn the_plain_logarithm_and_exponential_match_the_standard_ones() {
    for power in (-4000..=0).map(|step| step as f32 / 100.0) {
        assert!((exp_of_negative(power) / power.exp() - 1.0).abs() < 1e-5, "{power}");
        for value in [power.exp(), (-power).exp()] {
            assert!((ln(value) - value.ln()).abs() <= 1e-6 * power.abs().max(1.0), "{value}");
        }
    }
    assert!(
        [ln(f32::NAN), ln(f32::INFINITY), exp_of_negative(f32::NAN)].iter().all(|x| x.is_nan())
    );
}
