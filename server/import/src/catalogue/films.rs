//! The files that describe films: the films file, links and summaries.

use reelgraph_api::{Cents, FilmRecord, MOST_TITLES, web_address};

use super::{Draft, list_columns::ListColumns, references::References, title::Title};
use crate::{
    Error, cells,
    lists::{self, Comma},
    table::{Column, Row, Table},
};

/// MovieLens has no prices.
const DEFAULT_PRICE: Cents = Cents(399);
/// IMDb's words for them.
const NOT_FILMS: [&str; 5] = ["tvEpisode", "tvSeries", "tvMiniSeries", "tvPilot", "videoGame"];
/// Each new film is compared with all of those of about its year, so only this many are.
const MOST_COMPARED: usize = 2000;
pub const SUMMARIES: [&str; 5] = ["summary", "synopsis", "overview", "plot", "description"];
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
                "running_time",
                "running_time_min",
            ])?,
            price: table.first_of(&["price", "regular_price", "variant_price", "price_usd"])?,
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
            // `N/A` must not put a film on sale at the default.
            price_cents: match self.price.filter(|&price| row.cell(price).is_some()) {
                Some(price) => row.parse(price, str::parse)?,
                None => film.price_cents,
            },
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

pub fn may_be_price(column: &str) -> bool {
    column.to_lowercase().contains("price")
}

fn twin_note(line: u64, new: &FilmRecord, old: &FilmRecord) -> String {
    let named = |film: &FilmRecord| match film.year {
        Some(year) => format!("{} ({year})", film.title),
        None => film.title.clone(),
    };
    format!(
        "Line {line} adds {} beside {}. If it is meant to correct that film, give it the id {}.",
        named(new),
        named(old),
        old.id
    )
}

impl Draft<'_> {
    pub(crate) fn read_films(&mut self, table: &Table) -> Result<(), Error> {
        let (references, details, lists) =
            (References::of_films(table)?, Details::of(table)?, ListColumns::of(table)?);
        let (other_titles, kind) =
            (table.optional("alternative_titles")?, table.optional("title_type")?);
        let original_title = table
            .first_of(&["original_title", "alternative_titles"])?
            .filter(|&column| Some(column) != other_titles);
        let title = references.title.or(original_title).ok_or_else(|| table.lacks("title"))?;
        // Passing over `price_cents` or `Price (EUR)` would put every film on sale at the default.
        let is_price = |name: &&String| details.price.is_none() && may_be_price(name);
        if let Some(other) = table.unused().iter().find(is_price) {
            return Err(table.header_error(format!(
                "it is not clear whether {other:?} is the price. If it is what a film sells for, in dollars \
                 such as 4.99, say that it holds the price. If not, say that it is unused"
            )));
        }
        let (mut stocked, mut strangers, mut passed_over, mut compared) = (0, Vec::new(), 0, 0);
        let good = self.sift(table, |draft, row| {
            if row.optional(kind).is_some_and(|kind| NOT_FILMS.contains(&kind)) {
                passed_over += 1;
                return Ok(());
            }
            let text = row.parse(title, cells::name)?;
            // A file that lists other titles apart has no need to put them in brackets.
            let mut title = match other_titles {
                Some(_) => {
                    let others = row.parse_optional(other_titles, |text| {
                        lists::names(text, Comma::BelongsToName)
                    })?;
                    Title { main: text, alternatives: others.unwrap_or_default(), year: None }
                }
                None => Title::parse(&text),
            };
            let facts = lists.read(row)?;
            let original = row.parse_optional(original_title, cells::name)?;
            title.alternatives.extend(
                original
                    .filter(|other| *other != title.main && !title.alternatives.contains(other)),
            );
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
            let imdb_key = references.key(row).filter(|key| key.starts_with("tt") && key.len() > 8);
            film.imdb_id = film.imdb_id.or(imdb_key.and_then(|key| cells::imdb_id(key).ok()));
            if old.is_none() && references.key(row).is_none() && compared < MOST_COMPARED {
                compared += 1;
                let twin =
                    references.near_twin(draft, &film).and_then(|id| draft.stock.film(id.as_str()));
                draft.catalogue.notes.extend(twin.map(|twin| twin_note(row.line, &film, twin)));
            }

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
                if title.is_stranger_to(old) {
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
        if passed_over > 0 {
            self.catalogue
                .notes
                .push(format!("{passed_over} series, episodes and games were left out."));
        }
        // Releases retitle a few films, so only a majority of strangers means another catalogue.
        // Mixing two could not be undone.
        match strangers.first().filter(|_| 2 * strangers.len() > stocked) {
            Some(clash) => Err(Error::in_file(
                table.path(),
                format!(
                    "{clash} in the store. Give new films ids that the store does not use; to retitle a film, \
                     give its old title in an alternative_titles column"
                ),
            )),
            None if good == passed_over => {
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
