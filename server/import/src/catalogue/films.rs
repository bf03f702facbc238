//! The files that describe films: the films file, links and summaries.

use std::collections::HashSet;

use reelgraph_api::{Cents, FilmRecord, MOST_TITLES, web_address};

use super::{Draft, facts::PEOPLE_RELATIONS, references::References, title::Title};
use crate::{
    Error,
    cells::{self, Comma},
    matching,
    table::{Column, Layout, Row, Table},
};

/// MovieLens has no prices.
const DEFAULT_PRICE: Cents = Cents(399);
pub const SUMMARIES: [&str; 5] = ["summary", "synopsis", "overview", "plot", "description"];
/// With the people, these may be columns of the films file.
const OTHER_RELATIONS: [(&str, Comma); 6] = [
    ("studio", Comma::BelongsToName),
    ("country", Comma::Separates),
    ("language", Comma::Separates),
    ("subgenre", Comma::Separates),
    ("subject", Comma::BelongsToName),
    ("category", Comma::BelongsToName),
];

/// The columns that say something of a film, other than its titles and its facts.
struct Details {
    runtime: Option<Column>,
    price: Option<Column>,
    summary: Option<Column>,
    trailer: Option<Column>,
    watch: Option<Column>,
    withdrawn: Option<Column>,
}

impl Details {
    fn of(table: &Table) -> Result<Self, Error> {
        Ok(Self {
            runtime: table.first_of(&[
                "runtime",
                "runtime_minutes",
                "runtime_mins",
                "minutes",
                "duration",
            ])?,
            price: table.optional("price")?,
            summary: table.first_of(&SUMMARIES)?,
            trailer: table.first_of(&["trailer_url", "trailer"])?,
            watch: table.optional("watch_url")?,
            withdrawn: table.optional("withdrawn")?,
        })
    }

    /// A blank cell keeps what `film` has.
    fn laid_over(
        &self,
        film: FilmRecord,
        row: &Row,
        references: &References,
    ) -> Result<FilmRecord, Error> {
        Ok(FilmRecord {
            runtime_minutes: row
                .parse_optional(self.runtime, cells::minutes)?
                .or(film.runtime_minutes),
            price_cents: row.parse_optional(self.price, str::parse)?.unwrap_or(film.price_cents),
            summary: row
                .optional(self.summary)
                .map(|text| text.replace("\r\n", "\n"))
                .or(film.summary),
            trailer_url: row.parse_optional(self.trailer, web_address)?.or(film.trailer_url),
            watch_url: row.parse_optional(self.watch, web_address)?.or(film.watch_url),
            withdrawn: row
                .parse_optional(self.withdrawn, cells::yes_or_no)?
                .unwrap_or(film.withdrawn),
            imdb_id: row.parse_optional(references.imdb, cells::imdb_id)?.or(film.imdb_id),
            tmdb_id: row.parse_optional(references.tmdb, cells::whole)?.or(film.tmdb_id),
            ..film
        })
    }
}

fn list_columns(table: &Table) -> Result<Vec<(&'static str, Comma, Column)>, Error> {
    let people = PEOPLE_RELATIONS.map(|relation| (relation, Comma::SeparatesPeople));
    let mut lists = Vec::new();
    for (relation, comma) in
        [("genre", Comma::Separates)].into_iter().chain(people).chain(OTHER_RELATIONS)
    {
        let plural =
            relation.strip_suffix('y').map_or(format!("{relation}s"), |stem| format!("{stem}ies"));
        let synonym = match (relation, table.layout()) {
            ("actor", _) => "cast",
            ("genre", Layout::Atomic) => "class",
            _ => relation,
        };
        lists.extend(
            table.first_of(&[relation, &plural, synonym])?.map(|column| (relation, comma, column)),
        );
    }
    Ok(lists)
}

/// Whether two films' titles have no word in common but an article.
fn are_strangers(new: &Title, old: &FilmRecord) -> bool {
    let words = |title: &String, others: &[String]| -> HashSet<String> {
        let words = others.iter().chain([title]).flat_map(|title| matching::words(title));
        words.filter(|word| !["the", "a", "an"].contains(&&**word)).collect()
    };
    new.main != old.title
        && words(&new.main, &new.alternatives)
            .is_disjoint(&words(&old.title, &old.alternative_titles))
}

impl Draft<'_> {
    pub(crate) fn read_films(&mut self, table: &Table) -> Result<(), Error> {
        let (references, details, lists) =
            (References::of_films(table)?, Details::of(table)?, list_columns(table)?);
        let title =
            references.title.ok_or_else(|| table.header_error("there is no title column"))?;
        let other_titles = table.optional("alternative_titles")?;
        // Passing over `price_cents` or `Price (EUR)` would put every film on sale at the default.
        let is_price =
            |name: &&String| details.price.is_none() && name.to_lowercase().contains("price");
        if let Some(other) = table.unused().iter().find(is_price) {
            return Err(table.header_error(format!(
                "rename {other:?} to price, with amounts in dollars such as 4.99"
            )));
        }
        let (mut stocked, mut strangers) = (0, Vec::new());
        let good = self.sift(table, |draft, row| {
            let text = row.parse(title, cells::name)?;
            // A file that lists other titles apart has no need to put them in brackets.
            let title = match other_titles {
                Some(_) => {
                    let others = row.parse_optional(other_titles, |text| {
                        cells::names(text, Comma::BelongsToName)
                    })?;
                    Title { main: text, alternatives: others.unwrap_or_default(), year: None }
                }
                None => Title::parse(&text),
            };
            let mut facts = Vec::new();
            for &(relation, comma, column) in &lists {
                let names =
                    row.parse_optional(Some(column), |text| match (relation, table.layout()) {
                        ("genre", Layout::Atomic) => cells::names(&text.replace(' ', "|"), comma),
                        _ => cells::names(text, comma),
                    })?;
                facts.extend(names.into_iter().flatten().map(|name| (relation, name)));
            }
            let id = references.id_for(draft, row, &title)?;
            if draft.stock.node(id.as_str()).is_some() {
                return Err(row.error(format!("the id {id} is that of a node in the graph")));
            }
            let old = draft.stock.film(id.as_str());
            let blank = || FilmRecord::new(id.clone(), String::new(), DEFAULT_PRICE);
            let mut film =
                details.laid_over(old.cloned().unwrap_or_else(blank), row, &references)?;
            film.year =
                row.parse_optional(references.year, cells::year)?.or(title.year).or(film.year);
            film.alternative_titles
                .retain(|other| !title.alternatives.contains(other) && *other != title.main);
            film.alternative_titles.splice(..0, title.alternatives.clone());
            if film.alternative_titles.len() > MOST_TITLES {
                return Err(row.error("there are over 50 alternative titles"));
            }
            film.title.clone_from(&title.main);

            let key = references.key(row).unwrap_or(id.as_str());
            let named = || format!("{} {key}", references.id_name(table));
            if let Some(earlier) =
                draft.catalogue.films.get(&id).filter(|&earlier| *earlier != film)
            {
                return Err(row.error(format!(
                    "{} is already that of {:?}, with other details",
                    named(),
                    earlier.title
                )));
            }
            if let Some(old) = old.filter(|_| references.key(row).is_some()) {
                stocked += 1;
                if are_strangers(&title, old) {
                    strangers.push(format!(
                        "{} is {:?} in these files, but {:?}",
                        named(),
                        title.main,
                        old.title
                    ));
                }
            }
            let number = draft.put_film(film, 0);
            draft.keys.insert(key.to_owned(), number);
            draft.catalogue.lines.insert(number, row.line);
            for (relation, name) in facts {
                let relation = draft
                    .relation(relation, None)
                    .map_err(|fault| row.error(format!("{relation} {fault}")))?;
                draft.add_named_fact(number, relation, name, None);
            }
            Ok(())
        })?;
        // Releases retitle a few films, so only a majority of strangers means another catalogue.
        // Mixing two could not be undone.
        match strangers.first().filter(|_| 2 * strangers.len() > stocked) {
            Some(clash) => Err(Error::in_file(
                table.path(),
                format!(
                    "{clash} in the store. Give new films ids that the store does not use; to retitle a film, \
                     keep its old title in brackets"
                ),
            )),
            None if good == 0 => {
                Err(Error::in_file(table.path(), "there are no films in this file"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn read_details(&mut self, table: &Table) -> Result<(), Error> {
        let (references, details) = (References::to_films(table)?, Details::of(table)?);
        self.sift(table, |draft, row| {
            let film = references.film(draft, row)? as usize;
            draft.catalogue.films[film] =
                details.laid_over(draft.catalogue.films[film].clone(), row, &references)?;
            Ok(())
        })
        .map(drop)
    }

    /// Another release's links, most of which may be for films that this one lacks.
    pub(super) fn borrow_links(&mut self, table: &Table) -> Result<(), Error> {
        let (references, details) = (References::to_films(table)?, Details::of(table)?);
        table.each_row(|row| {
            if let Some(&film) = references.key(&row).and_then(|key| self.keys.get(key)) {
                let film = &mut self.catalogue.films[film as usize];
                *film = details.laid_over(film.clone(), &row, &references)?;
            }
            Ok(())
        })
    }
}
