//! A made-up store in which the popularity of films and of people has a long tail.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{BufWriter, Write},
    path::PathBuf,
};

use rand::{
    Rng, SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
    rngs::SmallRng,
};

use crate::harness::Workspace;

const SYLLABLES: [&str; 16] = [
    "ka", "lo", "mi", "ren", "tu", "sha", "vel", "dor", "an", "is", "ber", "qui", "zo", "fa",
    "nel", "pri",
];
const GENRES: [&str; 10] = [
    "Drama",
    "Comedy",
    "Thriller",
    "Romance",
    "Action",
    "Crime",
    "Horror",
    "Animation",
    "War",
    "Western",
];
const RELATIONS: [&str; 10] = [
    "director", "writer", "composer", "actor", "actor", "actor", "actor", "actor", "actor", "actor",
];

fn word(number: usize) -> String {
    let digits =
        std::iter::successors(Some(number + 16), |rest| (*rest >= 16).then_some(rest / 16));
    let word: String = digits.map(|rest| SYLLABLES[rest % 16]).collect();
    word[..1].to_uppercase() + &word[1..]
}

fn long_tail(count: usize) -> WeightedIndex<f64> {
    WeightedIndex::new((0..count).map(|place| 1.0 / (place as f64 + 25.0))).unwrap()
}

fn distinct(count: usize, mut draw: impl FnMut() -> usize) -> BTreeSet<usize> {
    let mut drawn = BTreeSet::new();
    while drawn.len() < count {
        drawn.insert(draw());
    }
    drawn
}

/// Each of `scale` is 6,000 films, 10,000 shoppers, a million ratings and 124,000 edges.
pub fn write(workspace: &Workspace, scale: usize) -> PathBuf {
    let (films, folder, mut rng) =
        (6000 * scale, workspace.path("generated"), SmallRng::seed_from_u64(1));
    std::fs::create_dir(&folder).unwrap();
    let [mut movies, mut facts, mut ratings] = ["movies.csv", "facts.csv", "ratings.csv"]
        .map(|name| BufWriter::new(File::create(folder.join(name)).unwrap()));
    writeln!(movies, "movieId,title,genres").unwrap();
    writeln!(facts, "movieId,relation,name").unwrap();
    writeln!(ratings, "userId,movieId,rating,timestamp").unwrap();

    let people = long_tail(13_000 * scale);
    for film in 0..films {
        let (title, year) =
            (format!("The {} of {}", word(film % 4001), word(film / 7)), 1930 + film % 90);
        writeln!(movies, "{film},{title} ({year}),{}", GENRES[film % GENRES.len()]).unwrap();
        for person in distinct(19 + usize::from(film % 3 > 0), || people.sample(&mut rng)) {
            writeln!(
                facts,
                "{film},{},{} {}",
                RELATIONS[person % 10],
                word(person % 997),
                word(person + 256)
            )
            .unwrap();
        }
    }
    let (any_film, film_of_a_genre) = (long_tail(films), long_tail(films / GENRES.len()));
    for shopper in 0..10_000 * scale {
        // These average 100. Half of a shopper's films are of their genre, which they rate higher.
        let (count, genre) = (
            [20, 20, 30, 30, 40, 60, 80, 120, 200, 400][shopper / 10 % 10],
            shopper % GENRES.len(),
        );
        let seen = distinct(count, || match rng.random_bool(0.5) {
            true => any_film.sample(&mut rng),
            false => film_of_a_genre.sample(&mut rng) * GENRES.len() + genre,
        });
        for film in seen {
            let stars = rng.random_range(2..=4) + usize::from(film % GENRES.len() == genre);
            writeln!(
                ratings,
                "{shopper},{film},{stars},{}",
                rng.random_range(1_000_000_000..1_100_000_000)
            )
            .unwrap();
        }
    }
    folder
}
