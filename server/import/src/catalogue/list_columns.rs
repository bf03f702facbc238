//! The columns of a films file that hold its facts.

use super::facts::PEOPLE_RELATIONS;
use crate::{
    Error, cells,
    lists::{self, Comma},
    table::{Column, Layout, Row, Table},
};

/// With genres and the people, these may be columns.
const OTHER_RELATIONS: [(&str, Comma); 6] = [
    ("studio", Comma::BelongsToName),
    ("country", Comma::Separates),
    ("language", Comma::Separates),
    ("subgenre", Comma::Separates),
    ("subject", Comma::BelongsToName),
    ("category", Comma::BelongsToName),
];
/// MovieLens 100K has a column of 0 or 1 for each of these, after six others.
pub const MOVIELENS_100K: [&str; 24] = [
    "item_id",
    "title",
    "",
    "",
    "",
    "",
    "Action",
    "Adventure",
    "Animation",
    "Children",
    "Comedy",
    "Crime",
    "Documentary",
    "Drama",
    "Fantasy",
    "Film-Noir",
    "Horror",
    "Musical",
    "Mystery",
    "Romance",
    "Sci-Fi",
    "Thriller",
    "War",
    "Western",
];

pub struct ListColumns {
    lists: Vec<(&'static str, Comma, Column)>,
    genre_flags: Vec<(&'static str, Column)>,
    layout: Layout,
}

impl ListColumns {
    pub fn of(table: &Table) -> Result<Self, Error> {
        let people = PEOPLE_RELATIONS.map(|relation| (relation, Comma::SeparatesPeople));
        let mut found = Self { lists: Vec::new(), genre_flags: Vec::new(), layout: table.layout() };
        for (relation, comma) in
            [("genre", Comma::Separates)].into_iter().chain(people).chain(OTHER_RELATIONS)
        {
            let plural = relation
                .strip_suffix('y')
                .map_or(format!("{relation}s"), |stem| format!("{stem}ies"));
            let synonyms: &[&str] = match (relation, found.layout) {
                ("genre", Layout::Atomic) => &["class", "type"],
                ("genre", _) => &["major_genre"],
                ("actor", _) => &["cast", "starring", "star"],
                ("director", _) => &["directed_by"],
                ("studio", _) => &["production_company", "production_companies"],
                ("country", _) => &["production_countries"],
                _ => &[],
            };
            let columns = table.all_of(&[&[relation, &plural], synonyms].concat());
            found.lists.extend(columns.into_iter().map(|column| (relation, comma, column)));
        }
        if found.layout == Layout::Bare("|", &MOVIELENS_100K) {
            for &genre in &MOVIELENS_100K[6..] {
                found.genre_flags.push((genre, table.column(genre)?));
            }
        }
        Ok(found)
    }

    /// Each fact's relation and name.
    pub fn read(&self, row: &Row) -> Result<Vec<(&'static str, String)>, Error> {
        let mut facts = Vec::new();
        for &(relation, comma, column) in &self.lists {
            let names = row.parse_optional(Some(column), |text| match (relation, self.layout) {
                ("genre", Layout::Atomic) => lists::names(&text.replace(' ', "|"), comma),
                _ => lists::names(text, comma),
            })?;
            facts.extend(names.into_iter().flatten().map(|name| (relation, name)));
        }
        for &(genre, column) in &self.genre_flags {
            facts.extend(row.parse(column, cells::yes_or_no)?.then(|| ("genre", genre.to_owned())));
        }
        Ok(facts)
    }
}
