//! The starter catalogue that `serve --demo` loads: real films, with simulated shoppers.

mod shoppers;

use std::collections::HashMap;

use crate::{
    Error,
    folder::TextFile,
    movielens::{Catalogue, read_movies},
    table::{Layout, Table, whole},
};

macro_rules! parts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../starter/", $name)))),*] };
}

/// Each is a MovieLens movies file. The extra column `renown`, from 1 to 3, is for the simulation.
const PARTS: [(&str, &str); 4] =
    parts!["before-1980.csv", "1980-1999.csv", "since-2000.csv", "animation-and-world.csv"];

pub fn catalogue() -> Result<Catalogue, Error> {
    let mut catalogue = Catalogue::default();
    let mut renown = HashMap::new();
    for (name, text) in PARTS {
        let file = TextFile { path: name.into(), text: text.into() };
        let table = Table::new(&file, Layout::Csv, "movieId")?;
        read_movies(&table, &mut catalogue.films)?;
        let (id, level) = (table.column("movieId")?, table.column("renown")?);
        table.each_row(|row| {
            renown.insert(row.parse(id, whole)?, row.parse(level, whole)?);
            Ok(())
        })?;
    }
    catalogue.ratings = shoppers::simulate(&catalogue.films, &renown);
    Ok(catalogue)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_film_is_complete_and_listed_once() {
        let films = catalogue().unwrap().films;
        assert!(films.len() >= 400);
        let mut seen = HashSet::new();
        for film in films.values() {
            let title = &film.title;
            assert!(seen.insert((title, film.year)), "{title}");
            assert!(film.year.is_some() && film.runtime_minutes.is_some(), "{title}");
            assert!(film.price.is_some() && film.summary.is_some(), "{title}");
            let least = [
                ("genre", 1),
                ("director", 1),
                ("writer", 1),
                ("actor", 4),
                ("country", 1),
                ("language", 1),
            ];
            for (relation, least) in least {
                let count = film.facts.iter().filter(|(found, _)| found == relation).count();
                assert!(count >= least, "{title} lacks {relation}");
            }
        }
    }

    #[test]
    fn the_simulation_repeats_and_rates_every_film() {
        let (first, second) = (catalogue().unwrap(), catalogue().unwrap());
        assert_eq!(first.ratings, second.ratings);
        let rated: HashSet<_> = first.ratings.iter().map(|rating| rating.movie).collect();
        assert_eq!(rated.len(), first.films.len());
    }
}
