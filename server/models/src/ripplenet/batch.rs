//! Lays ripple sets and candidates out as the index lists that the network reads.

use reelgraph_recommend::{Graph, Item, Triple};

/// Heads of one relation that are multiplied by its matrix together.
pub const TILE: usize = 32;

/// Groups of candidates, each group with one ripple set.
///
/// Looking up a relation's matrix for every triple would move `dimension` times more data than
/// all the rest. So the heads are sorted by relation into tiles, and a matrix is looked up once
/// for each tile.
pub struct Batch {
    pub groups: usize,
    /// Candidates in each group.
    pub width: usize,
    pub hops: usize,
    /// Triples in each hop.
    pub size: usize,
    /// Candidates `[groups, width]`, then tails `[hops, groups, size]`, then heads `[tiles, TILE]`.
    pub nodes: Vec<i32>,
    pub tile_relations: Vec<i32>,
    /// For each triple, in the order of the tails, its place among the tiled heads.
    pub head_places: Vec<i32>,
}

impl Batch {
    /// Shorter groups are padded to the longest with item 0, whose scores callers leave out.
    pub fn new(graph: &Graph, hops: usize, groups: &[(Vec<Triple>, &[Item])]) -> Self {
        let size = groups[0].0.len() / hops;
        let width = groups.iter().map(|(_, items)| items.len()).max().unwrap_or(0);
        let triples = || {
            (0..hops).flat_map(move |hop| {
                groups.iter().flat_map(move |(ripples, _)| &ripples[hop * size..][..size])
            })
        };

        let mut counts = vec![0_usize; graph.self_relation() as usize + 1];
        triples().for_each(|triple| counts[triple.relation as usize] += 1);
        let mut tile_relations = Vec::new();
        let mut next_place = Vec::with_capacity(counts.len());
        for (relation, count) in counts.iter().enumerate() {
            next_place.push(tile_relations.len() * TILE);
            tile_relations.extend(std::iter::repeat_n(relation as i32, count.div_ceil(TILE)));
        }

        let tails_start = groups.len() * width;
        let heads_start = tails_start + hops * groups.len() * size;
        let mut nodes = vec![0; heads_start + tile_relations.len() * TILE];
        for (group, (_, items)) in groups.iter().enumerate() {
            for (node, &item) in nodes[group * width..].iter_mut().zip(*items) {
                *node = item as i32;
            }
        }
        let mut head_places = Vec::with_capacity(heads_start - tails_start);
        triples().for_each(|triple| {
            let place = &mut next_place[triple.relation as usize];
            nodes[tails_start + head_places.len()] = triple.tail as i32;
            nodes[heads_start + *place] = triple.head as i32;
            head_places.push(*place as i32);
            *place += 1;
        });
        Self { groups: groups.len(), width, hops, size, nodes, tile_relations, head_places }
    }

    /// Where the heads start in `nodes`.
    pub fn first_head(&self) -> usize {
        self.groups * self.width + self.head_places.len()
    }
}
