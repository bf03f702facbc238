//! The hops and their backward pass. Attention is worked out again where it is needed, which is
//! cheaper than storing it, and no thread waits for another or writes where another does.

use burn_cubecl::cubecl::{self, prelude::*};

use super::vector::{UNROLLED, add, dot, load, scale, store, zeros};

#[derive(CubeLaunch, CubeType)]
pub struct Inputs {
    /// A row for each of the batch's nodes.
    vectors: Box<[f32]>,
    /// `Rh` for each tiled head.
    keys: Box<[f32]>,
    head_places: Box<[u32]>,
    transform: Box<[f32]>,
    groups: usize,
    width: usize,
    size: usize,
    hops: usize,
}

/// What the forward pass leaves. Each has a row for every hop of every candidate, hop after hop.
#[derive(CubeLaunch, CubeType)]
pub struct Trace {
    /// One hop longer: the last rows are what the last hop made of the candidate.
    queries: Box<[f32]>,
    responses: Box<[f32]>,
    /// The logarithm of the softmax's denominator.
    normalisers: Box<[f32]>,
}

#[cube]
impl Inputs {
    fn candidates(&self) -> usize {
        self.groups * self.width
    }

    fn first_triple(&self, candidate: usize, hop: usize) -> usize {
        (hop * self.groups + candidate / self.width) * self.size
    }

    fn key(&self, triple: usize, #[comptime] dimension: usize) -> Array<f32> {
        load(&self.keys, self.head_places[triple] as usize, dimension)
    }

    fn tail(&self, triple: usize, #[comptime] dimension: usize) -> Array<f32> {
        load(&self.vectors, self.candidates() + triple, dimension)
    }
}

/// The two vectors whose product is a candidate's logit.
#[cube]
fn user_and_item(
    inputs: &Inputs,
    trace: &Trace,
    candidate: usize,
    #[comptime] dimension: usize,
    #[comptime] transforms: bool,
) -> (Array<f32>, Array<f32>) {
    let mut user = zeros(dimension);
    for hop in 0..inputs.hops {
        let response = load(&trace.responses, hop * inputs.candidates() + candidate, dimension);
        add(&mut user, 1.0, &response, dimension);
    }
    let mut row = candidate;
    if transforms {
        row += inputs.hops * inputs.candidates();
    }
    (user, load(&trace.queries, row, dimension))
}

/// A thread for each candidate.
#[cube(launch)]
pub fn forward(
    inputs: &Inputs,
    trace: &mut Trace,
    logits: &mut [f32],
    #[comptime] dimension: usize,
    #[comptime] transforms: bool,
) {
    let (candidate, candidates) = (ABSOLUTE_POS, inputs.candidates());
    if candidate >= candidates {
        terminate!();
    }
    store(&mut trace.queries, candidate, &load(&inputs.vectors, candidate, dimension), dimension);
    for hop in 0..inputs.hops {
        let (row, first) = (hop * candidates + candidate, inputs.first_triple(candidate, hop));
        let query = load(&trace.queries, row, dimension);
        let mut response = zeros(dimension);
        // The softmax in one pass: the sums shrink whenever a higher score turns up.
        let mut highest = f32::new(-1e30);
        let mut total = 0.0f32;
        for triple in first..first + inputs.size {
            let score = dot(&query, &inputs.key(triple, dimension), dimension);
            let higher = max(highest, score);
            let (kept, weight) = ((highest - higher).exp(), (score - higher).exp());
            scale(&mut response, kept, dimension);
            add(&mut response, weight, &inputs.tail(triple, dimension), dimension);
            total = total * kept + weight;
            highest = higher;
        }
        scale(&mut response, 1.0 / total, dimension);
        store(&mut trace.responses, row, &response, dimension);
        trace.normalisers[row] = highest + total.ln();
        if transforms {
            let mut next = zeros(dimension);
            #[unroll(dimension <= UNROLLED)]
            for place in 0..dimension {
                let weights = load(&inputs.transform, place, dimension);
                add(&mut next, query[place] + response[place], &weights, dimension);
            }
            store(&mut trace.queries, row + candidates, &next, dimension);
        } else {
            store(&mut trace.queries, row + candidates, &response, dimension);
        }
    }
    let (user, item) = user_and_item(inputs, &*trace, candidate, dimension, transforms);
    logits[candidate] = dot(&user, &item, dimension);
}

/// What the backward pass fills in.
#[derive(CubeLaunch, CubeType)]
pub struct Gradients {
    /// A term of the loss and a gradient for each row of `Inputs::vectors`.
    losses: Box<[f32]>,
    vectors: Box<[f32]>,
    responses: Box<[f32]>,
    /// Of the transform's output at each hop, and beside it that transform's input.
    outputs: Box<[f32]>,
    sums: Box<[f32]>,
}

/// From the loss back to the responses and the candidates, with a thread for each candidate.
#[cube(launch)]
pub fn back_to_candidates(
    inputs: &Inputs,
    trace: &Trace,
    signs: &[f32],
    gradients: &mut Gradients,
    example_weight: f32,
    #[comptime] dimension: usize,
    #[comptime] transforms: bool,
) {
    let (candidate, candidates) = (ABSOLUTE_POS, inputs.candidates());
    if candidate >= candidates {
        terminate!();
    }
    let (user, item) = user_and_item(inputs, trace, candidate, dimension, transforms);
    let sign = signs[candidate];
    let margin = sign * dot(&user, &item, dimension);
    let small = (-margin.abs()).exp();
    gradients.losses[candidate] =
        sign.abs() * example_weight * ((1.0 + small).ln() - margin.min(0.0));
    let slope = -sign * example_weight * select(margin > 0.0, small, 1.0) / (1.0 + small);

    let mut of_query = zeros(dimension);
    if transforms {
        add(&mut of_query, slope, &user, dimension);
    }
    for later in 0..inputs.hops {
        let hop = inputs.hops - 1 - later;
        let (row, first) = (hop * candidates + candidate, inputs.first_triple(candidate, hop));
        let query = load(&trace.queries, row, dimension);
        let response = load(&trace.responses, row, dimension);
        let mut of_response = zeros(dimension);
        store(&mut gradients.outputs, row, &of_query, dimension);
        #[unroll(dimension <= UNROLLED)]
        for place in 0..dimension {
            gradients.sums[row * dimension + place] = query[place] + response[place];
            of_response[place] = if transforms {
                dot(&of_query, &load(&inputs.transform, place, dimension), dimension)
            } else {
                of_query[place]
            };
        }
        scale(&mut of_query, 0.0, dimension);
        if transforms {
            add(&mut of_query, 1.0, &of_response, dimension);
        }
        add(&mut of_response, slope, &item, dimension);
        store(&mut gradients.responses, row, &of_response, dimension);

        let (mean, normaliser) = (dot(&of_response, &response, dimension), trace.normalisers[row]);
        for triple in first..first + inputs.size {
            let key = inputs.key(triple, dimension);
            let share = (dot(&query, &key, dimension) - normaliser).exp();
            let of_share = dot(&of_response, &inputs.tail(triple, dimension), dimension);
            add(&mut of_query, share * (of_share - mean), &key, dimension);
        }
    }
    if !transforms {
        add(&mut of_query, slope, &user, dimension);
    }
    store(&mut gradients.vectors, candidate, &of_query, dimension);
}

/// From the responses and the graph term back to the tails and keys, with a thread for each triple.
#[cube(launch)]
pub fn back_to_triples(
    inputs: &Inputs,
    trace: &Trace,
    gradients: &mut Gradients,
    of_keys: &mut [f32],
    triple_weight: f32,
    #[comptime] dimension: usize,
) {
    let triple = ABSOLUTE_POS;
    if triple >= inputs.hops * inputs.groups * inputs.size {
        terminate!();
    }
    let (key, tail) = (inputs.key(triple, dimension), inputs.tail(triple, dimension));
    let chance = 1.0 / (1.0 + (-dot(&key, &tail, dimension).clamp(-30.0, 30.0)).exp());
    let slope = -triple_weight * chance * (1.0 - chance);
    let mut of_key = zeros(dimension);
    let mut of_tail = zeros(dimension);
    add(&mut of_key, slope, &tail, dimension);
    add(&mut of_tail, slope, &key, dimension);

    let first = triple / inputs.size * inputs.width;
    for row in first..first + inputs.width {
        let query = load(&trace.queries, row, dimension);
        let of_response = load(&gradients.responses, row, dimension);
        let share = (dot(&query, &key, dimension) - trace.normalisers[row]).exp();
        let mean = dot(&of_response, &load(&trace.responses, row, dimension), dimension);
        add(&mut of_tail, share, &of_response, dimension);
        add(&mut of_key, share * (dot(&of_response, &tail, dimension) - mean), &query, dimension);
    }
    let node = inputs.candidates() + triple;
    gradients.losses[node] = -triple_weight * chance;
    store(&mut gradients.vectors, node, &of_tail, dimension);
    store(of_keys, inputs.head_places[triple] as usize, &of_key, dimension);
}
