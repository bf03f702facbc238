//! `default` beside its simple rivals, in generated stores of several sizes.

use std::sync::Arc;

use rand::{
    Rng, SeedableRng,
    rngs::SmallRng,
    seq::{SliceRandom, index::sample_weighted},
};
use reelgraph_recommend::{
    Feedback, Graph, Interaction, Item, Scale, Scorer, SetAside, Split, Taste, Triple, When,
    best_unseen, every_list,
};

use crate::{Knowledge, Model, behaviour::plan, train};

const ITEMS: Item = 150;
const ANSWERS: usize = 10;

/// An item's genre is its number modulo 5, and its director modulo 30.
fn knowledge() -> Knowledge {
    let facts = (0..ITEMS).flat_map(|head| {
        [(0, head % 5), (1, 5 + head % 30)].map(|(relation, node)| Triple {
            head,
            relation,
            tail: ITEMS + node,
        })
    });
    Knowledge {
        graph: Arc::new(Graph::new(ITEMS as usize + 35, 2, &Vec::from_iter(facts))),
        relations: vec!["genre".into(), "director".into()],
        summaries: Vec::new(),
        posters: Vec::new(),
        friends: Vec::new(),
    }
}

fn trained(model: &str, feedback: &Feedback) -> Box<dyn Scorer> {
    let (plan, split) =
        (plan(Model::named(model).unwrap(), &[]), Split::set_aside(feedback, SetAside::Latest, 1));
    train(&plan, &knowledge(), split, &|_| {}).unwrap().scorer
}

/// A few items sell best. Each user has a genre, and a mood (modulo 7) that the graph does not show.
fn store(users: usize, likes: usize, rng: &mut SmallRng) -> (Feedback, Vec<Vec<Item>>) {
    // Drawn anew for each store, so that ties, which go by number, favour no model.
    let mut ranks = Vec::from_iter(0..ITEMS);
    ranks.shuffle(rng);
    let choose = |_| {
        let (genre, mood) = (rng.random_range(0..5), rng.random_range(0..7));
        let appeal = |item: usize| {
            (1.0 + 3.0 * f64::from(item % 5 == genre)) * (1.0 + 5.0 * f64::from(item % 7 == mood))
                / f64::from(ranks[item] + 8)
        };
        let mut chosen =
            sample_weighted(rng, ITEMS as usize, appeal, likes + ANSWERS).unwrap().into_vec();
        chosen.shuffle(rng);
        let answers: Vec<_> = chosen.drain(likes..).map(|item| item as Item).collect();
        let bought = |item| Interaction {
            item: item as Item,
            value: 4.0,
            time: rng.random_range(1..9_000_000),
        };
        (chosen.into_iter().map(bought).collect(), answers)
    };
    let (histories, answers) = (0..users).map(choose).unzip();
    (Feedback::new(Scale::Stars, ITEMS as usize, histories), answers)
}

#[test]
fn it_is_never_clearly_below_a_simple_rival() {
    let (items, mut rng) = (Vec::from_iter(0..ITEMS), SmallRng::seed_from_u64(5));
    for (users, stores) in [(10, 20), (100, 2), (1000, 1)] {
        for likes in [1, 2, 5, 20] {
            let mut hits = [0; 5];
            for _ in 0..stores {
                let (feedback, answers) = store(users, likes, &mut rng);
                for (model, hits) in
                    ["default", "popularity", "ease", "item-knn", "graph-knn"].iter().zip(&mut hits)
                {
                    let lists = every_list(
                        &*trained(model, &feedback),
                        &feedback,
                        &items,
                        10,
                        When::Later,
                        &mut |_| {},
                    );
                    for (list, answers) in lists.unwrap().iter().zip(&answers) {
                        *hits += list.iter().filter(|pick| answers.contains(&pick.item)).count();
                    }
                }
            }
            let best = hits[1..].iter().max().unwrap();
            assert!(100 * hits[0] >= 92 * best, "{users} users with {likes} likes: {hits:?}");
        }
    }
}

#[test]
fn the_visit_under_way_and_a_later_one_get_different_lists() {
    // At one sitting people take a run of items in order. A month later they take item 149.
    let history = |user: Item| -> Vec<_> {
        let run =
            (0..14).map(move |step| ((user * 7 + step) % 140, i64::from(1 + user * 9000 + step)));
        let liked =
            run.chain(user.is_multiple_of(2).then_some((149, i64::from(3_000_000 + user * 9000))));
        liked.map(|(item, time)| Interaction { item, value: 5.0, time }).collect()
    };
    let scorer = trained(
        "default",
        &Feedback::new(Scale::Stars, ITEMS as usize, (0..600).map(history).collect()),
    );
    let taste = Taste::new(None, history(1)[..5].to_vec());
    let tastes = [When::Now, When::Later].map(|when| taste.clone().asked(when));
    let lists =
        best_unseen(&*scorer, &tastes, &|_| Vec::new(), &Vec::from_iter(0..ITEMS), 10).unwrap();
    let place = |list: usize| lists[list].iter().position(|pick| pick.item == 149).unwrap_or(10);
    assert!((12..21).contains(&lists[0][0].item) && place(1) < place(0), "{lists:?}");
}
