//! Models whose score is the product of a user's vector and an item's.

pub mod bpr;
pub mod fm;
pub mod funk_svd;

use burn::{
    module::{Module, Param},
    tensor::{Device, Tensor},
};
use rand::rngs::SmallRng;
use reelgraph_recommend::{Feedback, Request, ScoreError, Scorer, Taste};

use crate::{
    device::rows,
    math::{Matrix, add_scaled, dot},
};

/// Each row is a vector and then a bias.
#[derive(Clone)]
pub struct Factors {
    /// The last row is the mean of the others, and stands for a user who is not known.
    pub users: Matrix,
    pub items: Matrix,
    pub offset: f32,
}

impl Factors {
    pub fn new(mut users: Matrix, items: Matrix, offset: f32) -> Self {
        let mut mean = vec![0.0; users.width];
        (0..users.height)
            .for_each(|user| add_scaled(&mut mean, 1.0 / users.height as f32, users.row(user)));
        users.values.extend(mean);
        users.height += 1;
        Self { users, items, offset }
    }

    /// The user's row with 1 in place of the bias, and all that is added for the user.
    fn user(&self, taste: &Taste) -> (Vec<f32>, f32) {
        let mut row =
            self.users.row(taste.user.unwrap_or(usize::MAX).min(self.users.height - 1)).to_vec();
        let bias = std::mem::replace(&mut row[self.users.width - 1], 1.0);
        (row, bias + self.offset)
    }
}

impl Scorer for Factors {
    fn screen(&self, tastes: &[Taste]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let (rows, biases): (Vec<_>, Vec<_>) = tastes.iter().map(|taste| self.user(taste)).unzip();
        let users = Matrix { height: tastes.len(), width: self.users.width, values: rows.concat() };
        let mut scores = Matrix::product(users.view(), self.items.view().transpose()).into_rows();
        scores
            .iter_mut()
            .zip(biases)
            .for_each(|(row, bias)| row.iter_mut().for_each(|score| *score += bias));
        ScoreError::unless_finite(scores)
    }

    fn score(&self, requests: &[Request]) -> Result<Vec<Vec<f32>>, ScoreError> {
        let scores = |request: &Request| {
            let (user, bias) = self.user(&request.taste);
            request
                .items
                .iter()
                .map(|&item| dot(&user, self.items.row(item as usize)) + bias)
                .collect()
        };
        ScoreError::unless_finite(requests.iter().map(scores).collect())
    }
}

/// [`Factors`] in training.
#[derive(Module, Debug)]
pub struct Tables {
    pub users: Param<Tensor<2>>,
    pub items: Param<Tensor<2>>,
}

impl Tables {
    pub fn new(
        users: usize,
        items: usize,
        dimension: usize,
        rng: &mut SmallRng,
        device: &Device,
    ) -> Self {
        let mut table =
            |height| Matrix::random(height, dimension + 1, 0.01, rng).into_weights(device);
        Self { users: table(users), items: table(items) }
    }

    pub fn look_up(&self, users: Vec<i32>, items: Vec<i32>) -> (Tensor<2>, Tensor<2>) {
        (rows(self.users.val(), users), rows(self.items.val(), items))
    }

    pub fn into_factors(self, offset: f32) -> Factors {
        Factors::new(self.users.val().into(), self.items.val().into(), offset)
    }
}

/// For each pair of rows, the product of their vectors plus both biases. `[pairs, 1]`
pub fn predict(users: Tensor<2>, items: Tensor<2>) -> Tensor<2> {
    let dimension = users.dims()[1] - 1;
    let vector = |rows: &Tensor<2>| rows.clone().narrow(1, 0, dimension);
    (vector(&users) * vector(&items)).sum_dim(1)
        + users.narrow(1, dimension, 1)
        + items.narrow(1, dimension, 1)
}

/// The mean of the rows' squared lengths.
pub fn penalty(rows: &Tensor<2>) -> Tensor<1> {
    rows.clone().square().sum() / rows.dims()[0] as f32
}

pub fn mean_rating(feedback: &Feedback) -> f32 {
    let (sum, count) = feedback
        .interactions()
        .fold((0.0, 0.0), |(sum, count), (_, entry)| (sum + f64::from(entry.value), count + 1.0));
    (sum / f64::max(count, 1.0)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn training_and_scoring_agree_with_a_worked_case() {
        let matrix =
            |values: &[f32]| Matrix { height: values.len() / 3, width: 3, values: values.to_vec() };
        let (user, item) = (matrix(&[1.0, 2.0, 0.5]), matrix(&[3.0, -1.0, 0.25]));
        let on_cpu = |matrix: &Matrix| matrix.clone().into_tensor(&Device::flex());
        assert_eq!(Matrix::from(predict(on_cpu(&user), on_cpu(&item))).values, [1.75]);

        let factors = Factors::new(matrix(&[1.0, 2.0, 0.5, 1.0, 0.0, 0.5]), item, 3.0);
        let tastes = [Some(0), None].map(|user| Taste::new(user, Vec::new()));
        assert_eq!(factors.screen(&tastes).unwrap(), [[4.75], [5.75]]);
        assert_eq!(
            factors.score(&tastes.map(|taste| Request { taste, items: vec![0] })).unwrap(),
            [[4.75], [5.75]]
        );
    }
}
