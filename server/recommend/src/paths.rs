//! Shortest paths.

use std::collections::VecDeque;

use crate::{Graph, Node, Triple};

/// The fewest edges from one node to another, by way of nodes that are `passable`.
pub fn shortest_path(
    graph: &Graph,
    from: Node,
    to: Node,
    passable: impl Fn(Node) -> bool,
) -> Option<Vec<Triple>> {
    // Searching from the end leaves each node with its next step toward it.
    let mut next_step: Vec<Option<Triple>> = vec![None; graph.node_count()];
    let mut frontier = VecDeque::from([to]);
    while from != to && next_step[from as usize].is_none() {
        let tail = frontier.pop_front()?;
        for &edge in graph.edges(tail) {
            let head = edge.tail;
            if head != to && next_step[head as usize].is_none() {
                let relation = graph.reversed(edge.relation);
                next_step[head as usize] = Some(Triple { head, relation, tail });
                frontier.extend(passable(head).then_some(head));
            }
        }
    }
    let onward = |step: &Triple| next_step[step.tail as usize];
    Some(std::iter::successors(next_step[from as usize], onward).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_goes_round_a_hub_but_may_end_at_one() {
        let fact = |head, tail| Triple { head, relation: 0, tail };
        // Node 4 joins all four items, and 5 and 6 make a chain of 0, 1 and 2.
        let mut facts: Vec<_> = (0..4).map(|head| fact(head, 4)).collect();
        facts.extend([fact(0, 5), fact(1, 5), fact(1, 6), fact(2, 6)]);
        let graph = Graph::new(7, 1, &facts);
        let tails = |from, to, hub| {
            shortest_path(&graph, from, to, |node| graph.edges(node).len() <= hub)
                .map(|path| path.iter().map(|step| step.tail).collect::<Vec<_>>())
        };
        assert_eq!(tails(0, 2, 99), Some(vec![4, 2]));
        assert_eq!(tails(0, 2, 3), Some(vec![5, 1, 6, 2]));
        assert_eq!(tails(5, 4, 3), Some(vec![0, 4]));
        assert_eq!(tails(0, 3, 3), None);
        assert_eq!(tails(3, 3, 3), Some(vec![]));
        assert_eq!(shortest_path(&graph, 0, 4, |_| false), Some(vec![fact(0, 4)]));
    }
}
