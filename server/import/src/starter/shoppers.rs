//! Simulated shoppers. Each has a favourite film, and watches and likes what resembles it.

use indexmap::IndexMap;
use rand::{Rng, SeedableRng, rngs::StdRng, seq::index::sample_weighted};
use reelgraph_api::Stars;

use crate::catalogue::{Catalogue, Rating};

const SHOPPERS: usize = 920;
const SEED: u64 = 1895;

/// How much sharing a fact of each relation makes two films appeal to the same people.
fn pull(relation: &str) -> f64 {
    match relation.trim_start_matches("has_") {
        "genre" => 2.0,
        "subgenre" => 1.3,
        "director" => 0.8,
        "language" | "decade" => 0.7,
        "studio" | "country" => 0.5,
        _ => 0.3,
    }
}

/// The cosine between every two films' facts, rare facts counting most.
fn resemblance(Catalogue { films, facts, relations, .. }: &Catalogue) -> Vec<Vec<f64>> {
    let mut holders: IndexMap<(&str, u32), Vec<usize>> = IndexMap::new();
    for fact in facts.keys() {
        holders
            .entry((&relations[fact.relation as usize].name, fact.node))
            .or_default()
            .push(fact.film as usize);
    }
    for (place, year) in
        films.values().enumerate().filter_map(|(place, film)| Some((place, film.year?)))
    {
        holders.entry(("decade", u32::from(year / 10))).or_default().push(place);
    }
    let mut shared = vec![vec![0.0; films.len()]; films.len()];
    for ((relation, _), holders) in &holders {
        let weight = (pull(relation) * (films.len() as f64 / holders.len() as f64).ln()).powi(2);
        for &one in holders {
            holders.iter().for_each(|&other| shared[one][other] += weight);
        }
    }
    let cosine = |a: usize, b: usize| shared[a][b] / (shared[a][a] * shared[b][b]).sqrt();
    (0..films.len()).map(|a| (0..films.len()).map(|b| cosine(a, b)).collect()).collect()
}

/// From 1 down to 0, by each film's place in the order of resemblance. The cosines themselves
/// would make a close-knit genre such as animation everyone's most liked.
fn appeal(resemblance: &[f64]) -> Vec<f64> {
    let mut sorted = resemblance.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let place = |cosine: &f64| sorted.partition_point(|other| other > cosine);
    resemblance.iter().map(|cosine| (-(place(cosine) as f64) / 45.0).exp()).collect()
}

pub fn simulate(catalogue: &mut Catalogue, renown: &[u8]) {
    let mut rng = StdRng::seed_from_u64(SEED);
    let resemblance = resemblance(catalogue);
    let Catalogue { films, raters, ratings, .. } = catalogue;
    let renown: Vec<f64> = renown.iter().copied().map(f64::from).collect();
    raters.extend((1..=SHOPPERS).map(|number| number.to_string()));
    for shopper in 0..SHOPPERS {
        let appeal = appeal(&resemblance[shopper % films.len()]);
        let chance = |film: usize| (0.012 + appeal[film].powi(2)) * renown[film].powi(2);
        let count = rng.random_range(14..=40);
        for film in
            sample_weighted(&mut rng, films.len(), chance, count).expect("chances are positive")
        {
            let mood = rng.random_range(-0.6..0.6) + rng.random_range(-0.6..0.6);
            let stars = 2.5 + 1.8 * appeal[film] + 0.3 * renown[film] + mood;
            ratings.push(Rating {
                rater: shopper as u32,
                film: film as u32,
                stars: Stars::from_halves((stars * 2.0).round().clamp(1.0, 10.0) as u8)
                    .expect("clamped"),
                time: 0,
            });
        }
    }
    ratings.sort_by_key(|rating| (rating.rater, rating.film));
}
