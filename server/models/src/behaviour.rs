//! One suite for every model, on a small data set whose answer is known.

use std::sync::Arc;

use rand::{Rng, SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{
    Feedback, Graph, Interaction, Item, Request, Scale, Scorer, SetAside, Split, Triple,
    best_unseen,
};

use crate::{DeviceChoice, Error, Model, Plan, train};

const ITEMS: Item = 40;

/// Items 0 to 19 are of one genre and 20 to 38 of another, and item 39 has no edges. Even users
/// like the first half and odd users the second, low numbers most.
pub fn two_tastes() -> (Graph, Feedback) {
    let facts: Vec<_> = (0..ITEMS - 1)
        .flat_map(|head| {
            let genre = Triple { head, relation: 0, tail: ITEMS + head / 20 };
            [genre, Triple { head, relation: 1, tail: ITEMS + 2 + head / 4 }]
        })
        .collect();
    let mut rng = SmallRng::seed_from_u64(0);
    let histories = (0..120)
        .map(|user| {
            let liked = (0..20).filter(|place| rng.random_bool(0.9 - 0.03 * f64::from(*place)));
            liked
                .map(|place| Interaction { item: user % 2 * 20 + place, value: 5.0, time: 0 })
                .collect()
        })
        .collect();
    (Graph::new(52, 2, &facts), Feedback::new(Scale::Stars, ITEMS as usize, histories))
}

fn try_training(
    model: Model,
    split: &Split,
    set: &[(&str, &str)],
) -> Result<Box<dyn Scorer>, Error> {
    let overrides = set.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let plan = Plan { model, device: DeviceChoice::Cpu, seed: 1, overrides };
    train(&plan, &Arc::new(two_tastes().0), split, &mut |_| {})
}

fn split() -> Split {
    Split::set_aside(&two_tastes().1, SetAside::Random, 1)
}

fn trained(model: Model, split: &Split) -> Box<dyn Scorer> {
    let set: &[_] = if model == Model::RippleNet { &[("epochs", "3")] } else { &[] };
    try_training(model, split, set).unwrap()
}

fn everything_for(seeds: &[Item]) -> Request {
    Request { seeds: seeds.to_vec(), items: (0..ITEMS).collect() }
}

#[test]
fn lists_hold_unseen_candidates_best_first() {
    let (_, feedback) = two_tastes();
    let candidates: Vec<Item> = (5..ITEMS).collect();
    for model in Model::ALL {
        let lists = best_unseen(&*trained(model, &split()), &feedback, &candidates, 8, &mut |_| {});
        for (user, list) in lists.unwrap().iter().enumerate() {
            assert_eq!(list.len(), 8, "{model}");
            assert!(list.is_sorted_by(|a, b| a.score >= b.score), "{model}");
            assert!(list.iter().all(|pick| pick.item >= 5 && !feedback.has_seen(user, pick.item)));
        }
    }
}

#[test]
fn a_score_does_not_depend_on_what_else_is_asked() {
    for model in Model::ALL {
        let scorer = trained(model, &split());
        let alone = scorer.score(&[Request { seeds: vec![1, 2], items: vec![7] }]).unwrap();
        let long = Request { seeds: vec![1, 2], items: (0..1300).map(|n| n % ITEMS).collect() };
        let nothing = Request { seeds: vec![3], items: vec![] };
        let together = scorer.score(&[everything_for(&[25]), nothing, long]).unwrap();
        assert_eq!(together.iter().map(Vec::len).collect::<Vec<_>>(), [40, 0, 1300]);
        for place in (7..1300).step_by(40) {
            assert!((together[2][place] - alone[0][0]).abs() < 1e-4, "{model}");
        }
    }
}

#[test]
fn no_seeds_and_no_edges_still_score() {
    for model in Model::ALL {
        let scores = trained(model, &split()).score(&[everything_for(&[]), everything_for(&[39])]);
        let scores = scores.unwrap().concat();
        assert_eq!(scores.len(), 80);
        assert!(scores.iter().all(|score| score.is_finite()), "{model}");
    }
}

#[test]
fn held_out_feedback_is_never_learned_from() {
    let (_, feedback) = two_tastes();
    let held_out = |item| {
        let history = vec![Interaction { item, value: 5.0, time: 0 }];
        Feedback::new(Scale::Stars, ITEMS as usize, vec![history; 120])
    };
    // With one epoch there is no choice of epoch for validation to make.
    for (model, set) in [(Model::RippleNet, &[("epochs", "1")][..]), (Model::Popularity, &[])] {
        let [one, other] = [19, 38].map(|item| {
            let split = Split::new(feedback.clone(), &held_out(item), 1);
            try_training(model, &split, set).unwrap().score(&[everything_for(&[1, 2])]).unwrap()
        });
        assert_eq!(one, other, "{model}");
    }
}

#[test]
fn ripplenet_learns_each_taste_in_both_of_its_forms() {
    for form in [&[][..], &[("item_update", "replace"), ("graph_loss", "squared")]] {
        let scorer = try_training(Model::RippleNet, &split(), form).unwrap();
        let scores =
            scorer.score(&[everything_for(&[0, 5, 9]), everything_for(&[21, 26, 30])]).unwrap();
        for item in 0..20 {
            assert!(scores[0][item] > scores[0][item + 20], "{form:?}");
            assert!(scores[1][item + 20] > scores[1][item], "{form:?}");
        }
    }
}

#[test]
fn popularity_follows_the_likes() {
    let scores = trained(Model::Popularity, &split()).score(&[everything_for(&[])]).unwrap();
    assert!(scores[0][0] > scores[0][19]);
}

#[test]
fn a_bad_setting_is_named() {
    for (model, key, value) in [
        (Model::RippleNet, "epoks", "3"),
        (Model::RippleNet, "hops", "0"),
        (Model::RippleNet, "learning_rate", "nan"),
        (Model::RippleNet, "dimension", "wide"),
        (Model::Popularity, "epochs", "3"),
    ] {
        let error = try_training(model, &split(), &[(key, value)]).err().unwrap().to_string();
        assert!(error.contains(key), "{error}");
    }
}
