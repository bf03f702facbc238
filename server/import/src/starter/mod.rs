//! The starter catalogue that `serve --demo` loads: real films, with simulated shoppers.

mod shoppers;

use crate::{
    Error,
    catalogue::{Catalogue, Draft, NoStock},
    cells::whole,
    table::{Layout, Table},
    text::TextFile,
};

macro_rules! parts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../starter/", $name)))),*] };
}

/// Each is a MovieLens movies file. The extra column `renown`, from 1 to 3, is for the simulation.
const PARTS: [(&str, &str); 4] =
    parts!["before-1980.csv", "1980-1999.csv", "since-2000.csv", "animation-and-world.csv"];

pub fn catalogue() -> Result<Catalogue, Error> {
    let (mut draft, mut renown) = (Draft::new(&NoStock, Default::default()), Vec::new());
    draft.movie_prefix = "st";
    for (name, text) in PARTS {
        let file = TextFile::in_memory(name, text)?;
        let table = Table::new(&file, Layout::Csv, &["movieId"])?;
        let level = table.column("renown")?;
        draft.read_films(&table)?;
        table.each_row(|row| row.parse(level, whole).map(|level| renown.push(level)))?;
    }
    let mut catalogue = draft.catalogue;
    if let Some(error) = catalogue.rejected.first.pop() {
        return Err(error);
    }
    shoppers::simulate(&mut catalogue, &renown);
    Ok(catalogue)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_film_is_complete_and_listed_once() {
        let Catalogue { films, facts, relations, .. } = catalogue().unwrap();
        assert!(films.len() >= 400);
        let mut seen = HashSet::new();
        for (film, number) in films.values().zip(0..) {
            let title = &film.title;
            assert!(seen.insert((title, film.year)), "{title}");
            assert!(film.year.is_some() && film.runtime_minutes.is_some(), "{title}");
            assert!(film.summary.is_some(), "{title}");
            let least = [
                ("has_genre", 1),
                ("director", 1),
                ("writer", 1),
                ("actor", 4),
                ("has_country", 1),
                ("has_language", 1),
            ];
            for (relation, least) in least {
                let own = facts.keys().filter(|fact| fact.film == number);
                let count =
                    own.filter(|fact| relations[fact.relation as usize].name == relation).count();
                assert!(count >= least, "{title} lacks {relation}");
            }
        }
    }

    #[test]
    fn the_simulation_repeats_and_rates_every_film() {
        let (first, second) = (catalogue().unwrap(), catalogue().unwrap());
        assert_eq!(first.ratings, second.ratings);
        let rated: HashSet<_> = first.ratings.iter().map(|rating| rating.film).collect();
        assert_eq!(rated.len(), first.films.len());
    }
}
