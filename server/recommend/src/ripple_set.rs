//! Ripple sets: the facts that lie one, two or more hops from a user's liked items.

use rand::Rng;

use crate::{Graph, Item, Triple};

/// Draws `size` triples for each hop, hop after hop.
///
/// Triple `i` of a hop continues from triple `i` of the hop before, so each lies on a path from a
/// seed and a hub such as Drama gets no more of the next hop than any other tail.
/// `seeds` must not be empty.
pub fn sample_ripple_set(
    graph: &Graph,
    seeds: &[Item],
    hops: usize,
    size: usize,
    rng: &mut impl Rng,
) -> Vec<Triple> {
    let mut triples: Vec<Triple> = Vec::with_capacity(hops * size);
    // Evenly spaced picks from a random start give every seed its fair share.
    let start = rng.random_range(0..seeds.len());
    for place in 0..hops * size {
        let head = match place.checked_sub(size) {
            None => seeds[(start + place * seeds.len()) / size],
            Some(earlier) => triples[earlier].tail,
        };
        triples.push(match graph.edges(head) {
            [] => Triple { head, relation: graph.self_relation(), tail: head },
            edges => {
                let edge = edges[rng.random_range(0..edges.len() as u32) as usize];
                Triple { head, relation: edge.relation, tail: edge.tail }
            }
        });
    }
    triples
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, rngs::SmallRng};

    use super::*;
    use crate::Edge;

    #[test]
    fn every_triple_is_a_real_edge_on_a_path_from_a_seed() {
        for seed in 0..200 {
            let mut rng = SmallRng::seed_from_u64(seed);
            let facts: Vec<_> = (0..rng.random_range(0..40))
                .map(|_| Triple {
                    head: rng.random_range(0..10),
                    relation: rng.random_range(0..3),
                    tail: rng.random_range(10..20),
                })
                .collect();
            let graph = Graph::new(20, 3, &facts);
            let seeds: Vec<Item> = (0..rng.random_range(1..10)).collect();
            let size = rng.random_range(1..16);
            let triples = sample_ripple_set(&graph, &seeds, 3, size, &mut rng);

            assert_eq!(triples.len(), 3 * size);
            assert!(triples[..size].iter().all(|triple| seeds.contains(&triple.head)));
            assert!(triples.iter().zip(&triples[size..]).all(|(from, to)| from.tail == to.head));
            for &Triple { head, relation, tail } in &triples {
                match graph.edges(head) {
                    [] => assert_eq!((relation, tail), (graph.self_relation(), head)),
                    edges => assert!(edges.contains(&Edge { relation, tail })),
                }
            }
        }
    }

    #[test]
    fn seeds_share_the_first_hop_evenly() {
        let graph = Graph::new(4, 1, &[]);
        let triples = sample_ripple_set(&graph, &[0, 1, 3], 1, 12, &mut SmallRng::seed_from_u64(1));
        for seed in [0, 1, 3] {
            assert_eq!(triples.iter().filter(|triple| triple.head == seed).count(), 4);
        }
    }
}
