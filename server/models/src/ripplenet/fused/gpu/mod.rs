//! The operation on a GPU. A batch is small for one, so its time goes on launching kernels, and a
//! step here launches few.

mod attention;
mod tiles;
mod vector;

use burn::tensor::Tensor;

use self::{
    attention::{GradientsLaunch, InputsLaunch, TraceLaunch},
    tiles::Stack,
};
use super::Weights;
use crate::{
    device::indices,
    math::{Buffer, Matrix, launch},
    ripplenet::{
        batch::{Batch, TILE},
        network::Network,
        settings::ItemUpdate,
    },
};

/// `attention` says what the buffers hold.
struct Pass<'a> {
    batch: &'a Batch,
    dimension: usize,
    transforms: bool,
    vectors: Buffer,
    /// Each tile's relation.
    matrices: Buffer,
    keys: Buffer,
    head_places: Buffer,
    transform: Buffer,
    trace: [Buffer; 3],
    logits: Buffer,
}

/// What the backward kernels take.
const MOST_BUFFERS: u32 = 13;

pub fn fits(network: &Network, batch: &Batch) -> bool {
    let (transform, &Batch { groups, width, hops, .. }) = (network.transform.val(), batch);
    let [dimension, _] = transform.dims();
    let longest = ((hops + 1) * groups * width.max(dimension)).max(batch.nodes.len());
    Buffer::of(transform).allows(MOST_BUFFERS, longest * dimension)
}

pub fn logits(network: &Network, batch: &Batch, update: ItemUpdate) -> Matrix {
    Pass::forward(network, batch, update).logits.into_tensor().into()
}

pub fn step(
    network: &Network,
    batch: &Batch,
    update: ItemUpdate,
    signs: &[f32],
    weights: Weights,
) -> (Tensor<1>, [Tensor<2>; 3]) {
    let pass = Pass::forward(network, batch, update);
    let &Pass { dimension, transforms, ref vectors, ref matrices, .. } = &pass;
    let (&Batch { groups, width, hops, .. }, cells) = (batch, dimension * dimension);
    let (nodes, tiles) = (batch.nodes.len(), batch.tile_relations.len());
    let device = network.entities.val().without_autodiff().device();

    // No triple writes to the places that pad a tile.
    let of_keys = Buffer::of(Tensor::<2>::zeros([tiles * TILE, dimension], &device));
    let losses = Buffer::of(Tensor::<1>::zeros([nodes + tiles], &device));
    let of_vectors = vectors.room([nodes, dimension]);
    let [of_responses, of_outputs, sums] =
        [(); 3].map(|_| vectors.room([hops * groups * width, dimension]));
    let gradients = || {
        let [losses, vectors, responses, outputs, sums] =
            [&losses, &of_vectors, &of_responses, &of_outputs, &sums].map(Buffer::argument);
        GradientsLaunch::new(losses, vectors, responses, outputs, sums)
    };
    let signs = vectors.upload(signs).argument();
    launch!(attention::back_to_candidates, vectors, groups * width;
        pass.inputs(), pass.trace(), signs, gradients(), weights.example, dimension, transforms);
    launch!(attention::back_to_triples, vectors, batch.head_places.len();
        pass.inputs(), pass.trace(), gradients(), of_keys.argument(), weights.triple, dimension);

    let square = |buffer| Stack::new(buffer, 0, [dimension, dimension]);
    let (of_matrices, of_keys) = (vectors.room([tiles, cells]), pass.tiled(&of_keys));
    pass.heads(&of_vectors).set_to_products(tiles, of_keys, square(matrices).transposed());
    square(&of_matrices).set_to_products(tiles, pass.heads(vectors).transposed(), of_keys);
    for (rows, gradients, first_term, [height, width]) in [
        (vectors, &of_vectors, 0, [nodes, dimension]),
        (matrices, &of_matrices, nodes, [tiles, cells]),
    ] {
        launch!(tiles::penalise, vectors, height;
            rows.argument(), gradients.argument(), losses.argument(), first_term, height, width, weights.l2);
    }
    let of_transforms = vectors.room([hops * groups, cells]);
    let [sums, of_outputs] =
        [&sums, &of_outputs].map(|rows| Stack::new(rows, 0, [width, dimension]));
    square(&of_transforms).set_to_products(hops * groups, sums.transposed(), of_outputs);

    let [entities, relations, _] = network.tables().map(|table| table.dims()[0]);
    let by_table = [
        of_vectors.add_up(&batch.nodes, entities).into_tensor(),
        of_matrices.add_up(&batch.tile_relations, relations).into_tensor(),
        of_transforms.add_up(&vec![0; hops * groups], 1).into_tensor::<2>().reshape([dimension; 2]),
    ];
    (losses.into_tensor::<1>().sum(), by_table)
}

impl<'a> Pass<'a> {
    fn forward(network: &Network, batch: &'a Batch, update: ItemUpdate) -> Self {
        let [entities, relations, transform] =
            network.tables().map(|table| table.val().without_autodiff());
        let ([_, dimension], device) = (entities.dims(), entities.device());
        let look_up = |table: Tensor<2>, rows: &[i32]| {
            Buffer::of(table.select(0, indices(rows.to_vec(), &device)))
        };
        let vectors = look_up(entities, &batch.nodes);
        let (candidates, tiles) = (batch.groups * batch.width, batch.tile_relations.len());
        let rows = batch.hops * candidates;
        let pass = Self {
            batch,
            dimension,
            transforms: update == ItemUpdate::Transform,
            matrices: look_up(relations, &batch.tile_relations),
            keys: vectors.room([tiles * TILE, dimension]),
            head_places: vectors.upload(&batch.head_places),
            transform: Buffer::of(transform),
            trace: [[rows + candidates, dimension], [rows, dimension], [rows, 1]]
                .map(|shape| vectors.room(shape)),
            logits: vectors.room([batch.groups, batch.width]),
            vectors,
        };
        let matrices = Stack::new(&pass.matrices, 0, [dimension, dimension]);
        pass.tiled(&pass.keys).set_to_products(tiles, pass.heads(&pass.vectors), matrices);
        launch!(attention::forward, pass.vectors, candidates;
            pass.inputs(), pass.trace(), pass.logits.argument(), dimension, pass.transforms);
        pass
    }

    fn tiled<'b>(&self, rows: &'b Buffer) -> Stack<'b> {
        Stack::new(rows, 0, [TILE, self.dimension])
    }

    /// The tiles among rows that are laid out like the batch's nodes.
    fn heads<'b>(&self, rows: &'b Buffer) -> Stack<'b> {
        Stack::new(rows, self.batch.first_head(), [TILE, self.dimension])
    }

    fn inputs(&self) -> InputsLaunch {
        let Batch { groups, width, size, hops, .. } = *self.batch;
        let [vectors, keys, head_places, transform] =
            [&self.vectors, &self.keys, &self.head_places, &self.transform].map(Buffer::argument);
        InputsLaunch::new(vectors, keys, head_places, transform, groups, width, size, hops)
    }

    fn trace(&self) -> TraceLaunch {
        let [queries, responses, normalisers] = self.trace.each_ref().map(Buffer::argument);
        TraceLaunch::new(queries, responses, normalisers)
    }
}
