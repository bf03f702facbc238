//! A stacked convolutional autoencoder of six layers on each poster: two convolutions, two dense
//! layers and two transposed convolutions. The third layer is the item's visual vector.

use burn::{
    module::{Module, Param},
    tensor::{
        Device, Tensor, TensorData,
        activation::relu,
        module::{conv_transpose2d, conv2d},
        ops::{ConvOptions, ConvTransposeOptions},
    },
};
use rand::{Rng, rngs::SmallRng, seq::IndexedRandom};

use super::REBUILT;
use crate::{
    Knowledge,
    device::column,
    math::{Layer, Matrix},
};

const SIDE: usize = Knowledge::POSTER_SIDE as usize;
const PIXELS: usize = 3 * SIDE * SIDE;
/// Each convolution has kernels of 2 by 2 and a stride of 2, so it halves the side.
const CHANNELS: [usize; 3] = [3, 6, 8];
const INNER: [usize; 3] = [CHANNELS[2], SIDE / 4, SIDE / 4];

pub struct Posters {
    /// A row for each item, channel after channel, from -0.5 to 0.5. It is 0 with no poster.
    pixels: Matrix,
    on_device: Tensor<2>,
    pictured: Vec<usize>,
}

impl Posters {
    pub fn of(posters: &[Option<Vec<u8>>], items: usize, device: &Device) -> Option<Self> {
        let poster = |item: usize| posters.get(item).and_then(Option::as_ref);
        let cell = |item, at: usize| {
            poster(item).map_or(0.0, |rgb| {
                f32::from(rgb[at % (SIDE * SIDE) * 3 + at / (SIDE * SIDE)]) / 255.0 - 0.5
            })
        };
        let pictured: Vec<_> = (0..items).filter(|&item| poster(item).is_some()).collect();
        (!pictured.is_empty()).then(|| {
            let pixels = Matrix::from_fn(items, PIXELS, cell);
            Self { on_device: pixels.clone().into_tensor(device), pixels, pictured }
        })
    }

    /// A few posters with noise, and the same without.
    pub fn noised(&self, deviation: f32, rng: &mut SmallRng) -> [Matrix; 2] {
        let few: Vec<_> = self.pictured.choose_multiple(rng, REBUILT).copied().collect();
        let clean = Matrix::from_fn(few.len(), PIXELS, |row, at| self.pixels[(few[row], at)]);
        let mut noised = Matrix::random(few.len(), PIXELS, deviation, rng);
        crate::math::add_scaled(&mut noised.values, 1.0, &clean.values);
        [noised, clean]
    }
}

#[derive(Module, Debug)]
pub struct PosterCoder {
    /// Two to encode, and two to decode. Each is `[wider, narrower, 2, 2]`.
    kernels: Vec<Param<Tensor<4>>>,
    into_middle: Layer,
    from_middle: Layer,
}

impl PosterCoder {
    pub fn new(width: usize, rng: &mut impl Rng, device: &Device) -> Self {
        let mut kernel = |level: usize| {
            let shape = [CHANNELS[level + 1], CHANNELS[level], 2, 2];
            let values = Matrix::glorot(shape[0], 4 * shape[1], rng).values;
            Param::from_tensor(Tensor::from_data(TensorData::new(values, shape), device))
        };
        let (kernels, inner) = ([0, 1, 1, 0].map(&mut kernel).into(), INNER.iter().product());
        Self {
            kernels,
            into_middle: Layer::new(inner, width, rng, device),
            from_middle: Layer::new(width, inner, rng, device),
        }
    }

    fn encode(&self, pixels: Tensor<2>) -> Tensor<2> {
        let count = pixels.dims()[0];
        let halve = |maps, kernel: &Param<Tensor<4>>| {
            relu(conv2d(maps, kernel.val(), None, ConvOptions::new([2; 2], [0; 2], [1; 2], 1)))
        };
        let maps = self.kernels[..2].iter().fold(pixels.reshape([count, 3, SIDE, SIDE]), halve);
        self.into_middle.forward(maps.reshape([count, INNER.iter().product()]))
    }

    /// An item with no poster gets 0.
    pub fn items(&self, posters: &Posters) -> Tensor<2> {
        let mut pictured = vec![0.0; posters.pixels.height];
        posters.pictured.iter().for_each(|&item| pictured[item] = 1.0);
        self.encode(posters.on_device.clone())
            * column(pictured, &self.into_middle.weights.device())
    }

    /// The mean squared error of the rebuilt pixels.
    pub fn loss(&self, posters: [Matrix; 2]) -> Tensor<1> {
        let [noised, clean] =
            posters.map(|pixels| pixels.into_tensor(&self.into_middle.weights.device()));
        let count = clean.dims()[0];
        let double = |maps, kernel: &Param<Tensor<4>>| {
            conv_transpose2d(
                relu(maps),
                kernel.val(),
                None,
                ConvTransposeOptions::new([2; 2], [0; 2], [0; 2], [1; 2], 1),
            )
        };
        let maps = self
            .from_middle
            .forward(self.encode(noised))
            .reshape([count, INNER[0], INNER[1], INNER[2]]);
        (self.kernels[2..].iter().fold(maps, double).reshape([count, PIXELS]) - clean)
            .square()
            .mean()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_layer_and_the_loss_match_a_worked_case() {
        let device = Device::flex();
        let kernel = |level: usize| {
            Param::from_tensor(Tensor::full(
                [CHANNELS[level + 1], CHANNELS[level], 2, 2],
                0.1,
                &device,
            ))
        };
        let layer = |inputs, outputs| Layer {
            weights: Matrix::from_fn(inputs, outputs, |_, _| 0.01).into_weights(&device),
            bias: Matrix::zeros(1, outputs).into_weights(&device),
        };
        let coder = PosterCoder {
            kernels: [0, 1, 1, 0].map(kernel).into(),
            into_middle: layer(128, 1),
            from_middle: layer(1, 128),
        };
        let posters = Posters::of(&[Some(vec![255; PIXELS]), None], 2, &device).unwrap();
        // A white poster is 0.5 throughout, and the layers sum 12, 24 and 128 inputs.
        let middle = 0.5 * 1.2 * 2.4 * 1.28;
        let vectors = Matrix::from(coder.items(&posters)).values;
        assert!((vectors[0] - middle).abs() < 1e-4 && vectors[1] == 0.0);

        let white = Matrix::from_fn(1, PIXELS, |_, _| 0.5);
        let loss: f32 = coder.loss([white.clone(), white]).into_scalar();
        assert!((loss - (middle * 0.01 * 0.8 * 0.6 - 0.5).powi(2)).abs() < 1e-5);
    }
}
