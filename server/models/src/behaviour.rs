//! One suite for every model, on a small data set whose answer is known.

use std::sync::{Arc, LazyLock};

use rand::{Rng, SeedableRng, rngs::SmallRng};
use reelgraph_recommend::{
    Basis, Edge, Feedback, Graph, Interaction, Item, Protocol, Request, Scale, Scorer, SetAside,
    Split, Task, Taste, Triple, When, every_list,
};

use crate::{DeviceChoice, Error, Knowledge, Model, Plan, train};

const ITEMS: Item = 40;
const FIRST_USERS: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Items 0 to 19 are of one genre and 20 to 38 of another, and item 39 has no edges. Even users
/// like the first half and odd users the second, low numbers most, and dislike a few of the other half.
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
            let mut rated = Vec::new();
            for item in 0..ITEMS {
                let (chance, value) = match item / 20 == user % 2 {
                    true => (0.85 - 0.03 * f64::from(item % 20), 5.0),
                    false => (0.05, 1.0),
                };
                let time = rng.random_range(1..1000);
                rated.extend(rng.random_bool(chance).then_some(Interaction { item, value, time }));
            }
            rated
        })
        .collect();
    (Graph::new(52, 2, &facts), Feedback::new(Scale::Stars, ITEMS as usize, histories))
}

pub fn knowledge() -> Knowledge {
    let words = |item: Item| if item < 20 { "a rider and a horse" } else { "a singer on a stage" };
    let pixels = (3 * Knowledge::POSTER_SIDE.pow(2)) as usize;
    Knowledge {
        graph: Arc::new(two_tastes().0),
        relations: vec!["genre".into(), "director".into()],
        summaries: (0..ITEMS - 1)
            .map(|item| format!("{} number{}", words(item), item / 4))
            .collect(),
        posters: (0..ITEMS - 1)
            .map(|item| (item != 5).then(|| vec![(item * 6) as u8; pixels]))
            .collect(),
        friends: (0..118).map(|user| (user, user + 2)).collect(),
    }
}

pub fn plan(model: Model, set: &[(&str, &str)]) -> Plan {
    let overrides = set.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Plan { model, device: DeviceChoice::Cpu, seed: 1, overrides, measure_ranking: false }
}

pub fn try_training(model: Model, set: &[(&str, &str)]) -> Result<Box<dyn Scorer>, Error> {
    let split = Split::set_aside(&two_tastes().1, SetAside::Latest, 1);
    train(&plan(model, set), &knowledge(), split, &|_| {}).map(|trained| trained.scorer)
}

/// Settings for a run that need not learn much.
fn brief(model: Model) -> &'static [(&'static str, &'static str)] {
    match model.name {
        "ease" | "item-knn" | "user-knn" | "graph-knn" | "popularity" => &[],
        // Longer lists would each hold all that suits a user, and so agree.
        "rkge-cf" => &[("epochs", "2"), ("shortlist", "3")],
        "default" => &[("epochs", "2"), ("fallback", "false")],
        _ => &[("epochs", "2")],
    }
}

/// Every model, trained once with its defaults.
static TRAINED: LazyLock<Vec<(Model, Box<dyn Scorer>)>> = LazyLock::new(|| {
    // On so few ratings the usual ridge leaves these two nothing but their biases.
    let set = |model: Model| match model.name {
        "funk-svd" | "fm" => &[("ridge", "1")][..],
        "default" => &[("fallback", "false")],
        _ => &[],
    };
    Model::ALL.iter().map(|&model| (model, try_training(model, set(model)).unwrap())).collect()
});

fn everything_for(taste: Taste) -> Request {
    Request { taste, items: (0..ITEMS).collect() }
}

/// The first users' scores of every item.
pub fn scores_of(scorer: &dyn Scorer) -> Vec<Vec<f32>> {
    let feedback = two_tastes().1;
    scorer.score(&FIRST_USERS.map(|user| everything_for(feedback.taste(user)))).unwrap()
}

#[track_caller]
pub fn assert_each_changes_the_scores(model: &str, switches: &[(&str, &str)]) {
    let model = Model::named(model).unwrap();
    let scores = |switch: &[(&str, &str)]| {
        scores_of(&*try_training(model, &[brief(model), switch].concat()).unwrap())
    };
    let usual = scores(&[]);
    assert_eq!(scores(&[]), usual, "one seed gives one result");
    for &switch in switches {
        assert_ne!(scores(&[switch]), usual, "{switch:?}");
    }
}

#[test]
fn lists_hold_unseen_candidates_best_first_and_suit_each_taste() {
    let (feedback, candidates) = (two_tastes().1, Vec::from_iter(5..ITEMS));
    for (model, scorer) in TRAINED.iter() {
        let lists =
            every_list(&**scorer, &feedback, &candidates, 8, When::Later, &mut |_| {}).unwrap();
        for (user, list) in lists.iter().enumerate() {
            assert_eq!(list.len(), 8, "{model}");
            assert!(list.is_sorted_by(|a, b| a.score >= b.score), "{model}");
            assert!(list.iter().all(|pick| pick.item >= 5 && !feedback.has_seen(user, pick.item)));
        }
        let suited = (0..).zip(&lists).flat_map(|(user, list)| {
            list[..2].iter().filter(move |pick| pick.item / 20 == user % 2)
        });
        assert_eq!(suited.count() >= 216, model.name != "popularity", "{model}");
    }
}

#[test]
fn a_score_does_not_depend_on_what_else_is_asked() {
    let feedback = two_tastes().1;
    for (model, scorer) in TRAINED.iter() {
        let ask = |user, items: Vec<Item>| Request { taste: feedback.taste(user), items };
        let alone = scorer.score(&[ask(0, vec![7])]).unwrap();
        let long = ask(0, (0..1300).map(|n| n % ITEMS).collect());
        let together =
            scorer.score(&[everything_for(feedback.taste(1)), ask(3, vec![]), long]).unwrap();
        assert_eq!(together.iter().map(Vec::len).collect::<Vec<_>>(), [40, 0, 1300]);
        for place in (7..1300).step_by(40) {
            assert!((together[2][place] - alone[0][0]).abs() < 1e-3, "{model}");
        }
    }
}

#[test]
fn a_stranger_with_no_likes_no_edges_or_nothing_left_still_gets_scores() {
    for (model, scorer) in TRAINED.iter() {
        let tastes = [&[][..], &[39], &Vec::from_iter(0..ITEMS)].map(Taste::of_likes);
        let scores = scorer.score(&tastes.map(everything_for)).unwrap().concat();
        assert_eq!(scores.len(), 120);
        assert!(scores.iter().all(|score| score.is_finite()), "{model}");
    }
}

#[test]
fn live_scores_equal_those_of_training() {
    let feedback = two_tastes().1;
    for (model, scorer) in TRAINED.iter() {
        assert_eq!(scorer.save().is_some(), model.is_live(), "{model}");
        let Some(weights) = scorer.save() else { continue };
        let strangers = FIRST_USERS
            .map(|user| everything_for(Taste::new(None, feedback.history(user).to_vec())));
        assert_eq!(
            model.restore(&weights).unwrap().score(&strangers).unwrap(),
            scores_of(&**scorer),
            "{model}"
        );
        assert!(model.restore(&weights[..weights.len() / 2]).is_err(), "{model}");
    }
}

#[test]
fn changing_held_out_ratings_changes_no_score() {
    let (all, items) = (two_tastes().1, Vec::from_iter(0..ITEMS));
    let task = |all| Task::new(Protocol::Random, all, &items, 1).unwrap();
    let seen = task(&all).split(1).into_whole().unwrap();
    let turn = |user, &entry: &Interaction| {
        if seen.has_seen(user, entry.item) {
            entry
        } else {
            Interaction { value: 6.0 - entry.value, ..entry }
        }
    };
    let turned =
        (0..120).map(|user| all.history(user).iter().map(|entry| turn(user, entry)).collect());
    let turned = Feedback::new(Scale::Stars, ITEMS as usize, turned.collect());
    assert!(all.interactions().ne(turned.interactions()));
    for &model in Model::ALL {
        let [one, other] = [&all, &turned].map(|all| {
            scores_of(
                &*train(&plan(model, brief(model)), &knowledge(), task(all).split(1), &|_| {})
                    .unwrap()
                    .scorer,
            )
        });
        assert_eq!(one, other, "{model}");
    }
}

#[test]
fn causes_are_likes_and_their_paths_are_real() {
    let (graph, feedback) = two_tastes();
    for (model, scorer) in
        TRAINED.iter().filter(|(model, _)| model.is_live() && model.name != "popularity")
    {
        for user in 0..10 {
            let taste = feedback.taste(user);
            let item = (0..20)
                .map(|place| user as Item % 2 * 20 + place)
                .find(|&item| !feedback.has_seen(user, item))
                .unwrap();
            let causes = scorer.explain(&taste, &[item]).remove(0);
            assert!(
                !causes.is_empty() && causes.is_sorted_by(|a, b| a.share >= b.share),
                "{model}"
            );
            assert!(causes.iter().map(|cause| cause.share).sum::<f32>() <= 1.001, "{model}");
            for cause in causes {
                assert!(taste.likes().contains(&cause.seed), "{model}");
                if let Basis::Attention(path) = cause.basis {
                    assert!(path[0].head == cause.seed && path[0].tail == path[1].head);
                    assert!(path.iter().all(|step| {
                        graph
                            .edges(step.head)
                            .contains(&Edge { relation: step.relation, tail: step.tail })
                    }));
                }
            }
        }
    }
}

#[test]
fn the_first_cause_is_the_like_whose_loss_costs_most() {
    let scorer = &TRAINED[0].1;
    let score = |likes: &[Item], item| {
        scorer.score(&[Request { taste: Taste::of_likes(likes), items: vec![item] }]).unwrap()[0][0]
    };
    for (item, near, far) in [(3, 2, 24), (26, 24, 2)] {
        assert_eq!(scorer.explain(&Taste::of_likes(&[near, far]), &[item])[0][0].seed, near);
        assert!(score(&[near], item) > score(&[far], item));
    }
}

#[test]
fn an_unrated_item_goes_to_those_who_like_its_kin() {
    let all = two_tastes().1;
    let without = |user| {
        all.history(user).iter().copied().filter(|entry| ![2, 22].contains(&entry.item)).collect()
    };
    let feedback = Feedback::new(Scale::Stars, ITEMS as usize, (0..120).map(without).collect());
    let split = Split::set_aside(&feedback, SetAside::Latest, 1);
    let scorer = train(&plan(Model::DEFAULT, brief(Model::DEFAULT)), &knowledge(), split, &|_| {})
        .unwrap()
        .scorer;
    let lists = every_list(&*scorer, &feedback, &[2, 22], 1, When::Later, &mut |_| {}).unwrap();
    assert!((0..).zip(lists).all(|(user, list)| list[0].item == 2 + user % 2 * 20));
}

#[test]
fn one_user_and_no_graph_are_enough_for_the_live_models() {
    let feedback =
        Feedback::new(Scale::Stars, 2, vec![vec![Interaction { item: 0, value: 5.0, time: 9 }]]);
    let knowledge =
        Knowledge { graph: Arc::new(Graph::new(2, 0, &[])), relations: Vec::new(), ..knowledge() };
    for &model in Model::ALL.iter().filter(|model| model.is_live() && model.name != "graph-knn") {
        let split = Split::set_aside(&feedback, SetAside::Latest, 1);
        let scorer = train(&plan(model, brief(model)), &knowledge, split, &|_| {}).unwrap().scorer;
        assert_eq!(
            every_list(&*scorer, &feedback, &[0, 1], 5, When::Later, &mut |_| {}).unwrap()[0].len(),
            1,
            "{model}"
        );
    }
}

#[test]
fn each_part_of_default_and_each_form_of_ripplenet_counts() {
    let off = ["network", "ease", "sessions", "recency"].map(|part| (part, "false"));
    assert_each_changes_the_scores("default", &off);
    assert_each_changes_the_scores(
        "ripplenet",
        &[("item_update", "replace"), ("graph_loss", "squared")],
    );
}

#[test]
fn data_that_lacks_what_a_model_needs_is_refused() {
    let likes = (0..5).map(|item| Interaction { item, value: 5.0, time: 0 }).collect();
    let feedback = Feedback::new(Scale::Stars, 9, vec![likes; 4]);
    let knowledge = Knowledge { graph: Arc::new(Graph::new(9, 2, &[])), ..knowledge() };
    for (names, lack) in [
        (["kgcn-pn", "cke", "rkge-cf"], "needs a graph"),
        (["hin-fm", "funk-svd", "fm"], "needs ratings in stars"),
    ] {
        for model in names.map(|name| Model::named(name).unwrap()) {
            let refusal = train(
                &plan(model, &[]),
                &knowledge,
                Split::set_aside(&feedback, SetAside::Random, 1),
                &|_| {},
            );
            assert!(refusal.err().unwrap().to_string().contains(lack), "{model}");
        }
    }
}

#[test]
fn a_bad_setting_is_named() {
    for &model in Model::ALL {
        assert!(
            try_training(model, &[("epoks", "3")]).err().unwrap().to_string().contains("epoks")
        );
    }
    for (key, value) in [("hops", "0"), ("learning_rate", "nan"), ("dimension", "wide")] {
        let error = try_training(Model::RIPPLENET, &[(key, value)]).err().unwrap().to_string();
        assert!(error.contains(key), "{error}");
    }
}
