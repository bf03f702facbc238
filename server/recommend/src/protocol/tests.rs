use super::*;

const ITEMS: Item = 100;
const DAY: i64 = 86_400;

/// Each of 50 users has rated 40 items, one a day.
fn ratings() -> Feedback {
    let history = |user: Item| {
        let rated = |place: Item| Interaction {
            item: (user * 7 + place) % ITEMS,
            value: if place % 4 == 1 { 2.0 } else { 5.0 },
            time: (1 + i64::from(place)) * DAY,
        };
        (0..40).map(rated).collect()
    };
    Feedback::new(Scale::Stars, ITEMS as usize, (0..50).map(history).collect())
}

fn task(protocol: Protocol, all: &Feedback) -> Task {
    Task::new(protocol, all, &Vec::from_iter(0..ITEMS), 3).unwrap()
}

#[test]
fn each_protocol_holds_out_what_it_says() {
    let all = ratings();
    for protocol in Protocol::ALL {
        let Task { training, answers, candidates, .. } = task(protocol, &all);
        assert!(answers.interactions().all(|(user, entry)| !training.has_seen(user, entry.item)));
        let lengths = || (0..50).map(|user| training.history(user).len());
        match protocol {
            Protocol::Ctr => assert!(
                (0..50).all(|user| answers.history(user).len() == 2 * answers.likes(user).len())
            ),
            Protocol::Rating => assert!((320..480).contains(&answers.interactions().count())),
            Protocol::Random => assert!(lengths().all(|length| length == 36)),
            Protocol::Next => {
                assert!(answers.interactions().all(|(_, entry)| entry.time > 36 * DAY))
            }
            Protocol::Newcomer => {
                assert_eq!(lengths().filter(|&length| length == 5).count(), 10);
                assert!(
                    answers.interactions().all(|(_, entry)| (6..=25).contains(&(entry.time / DAY)))
                );
            }
            Protocol::Future => {
                assert!(lengths().all(|length| length == 37));
                assert!(answers.interactions().all(|(_, entry)| entry.time > 38 * DAY));
            }
            Protocol::Sparse | Protocol::Boutique => {
                let kept = if protocol == Protocol::Sparse { 190..310 } else { 75..125 };
                assert!(
                    kept.contains(&lengths().sum::<usize>()) && lengths().all(|length| length > 0)
                );
                assert_eq!(lengths().sum::<usize>() + answers.interactions().count(), 50 * 30);
            }
            Protocol::Cold => {
                assert_eq!(candidates.len(), 20);
                assert!(
                    training.interactions().all(|(_, entry)| !candidates.contains(&entry.item))
                );
            }
        }
    }
}

#[test]
fn changing_held_out_ratings_changes_nothing_that_a_model_sees() {
    let all = ratings();
    for protocol in
        [Protocol::Rating, Protocol::Random, Protocol::Next, Protocol::Newcomer, Protocol::Cold]
    {
        let first = task(protocol, &all);
        let turned = |user| {
            let turn = |&entry: &Interaction| match first.training.has_seen(user, entry.item) {
                true => entry,
                false => Interaction { value: 7.0 - entry.value, ..entry },
            };
            all.history(user).iter().map(turn).collect()
        };
        let second = task(protocol, &all.with((0..50).map(turned).collect()));
        assert!(first.answers.interactions().ne(second.answers.interactions()));
        let (first, second) = (first.split(1), second.split(1));
        assert_eq!(first.lessons(), second.lessons());
        assert!(first.training().interactions().eq(second.training().interactions()));
        assert!(
            first
                .into_whole()
                .unwrap()
                .interactions()
                .eq(second.into_whole().unwrap().interactions())
        );
    }
}

#[test]
fn data_that_lacks_times_or_stars_is_refused() {
    let likes = (0..20).map(|item| Interaction { item, value: 5.0, time: 0 }).collect();
    let all = Feedback::new(Scale::Stars, 20, vec![likes]);
    let refusal = |protocol| Task::new(protocol, &all, &[0, 1], 1).err();
    assert!(matches!(refusal(Protocol::Next), Some(TaskError::NoTimes)));
    assert!(matches!(refusal(Protocol::Rating), Some(TaskError::NoStars)));
}
