//! How a row says which film it is about.

use reelgraph_api::{FilmId, FilmRecord};

use super::{Draft, title::Title};
use crate::{
    Error, cells, ids,
    matching::{Found, Matcher, Sought},
    table::{Column, Row, Table},
};

/// The first is MovieLens's.
pub const IDS: [&str; 5] = ["movieId", "film_id", "item_id", "id", "sku"];
/// The first `PLAIN_TITLES` can be nothing else, and the last is a title only in a file of films.
pub const TITLES: [&str; 10] = [
    "title",
    "movie_title",
    "film_title",
    "primary_title",
    "series_title",
    "movie_name",
    "film_name",
    "film",
    "movie",
    "name",
];
const PLAIN_TITLES: usize = 7;
pub const YEARS: [&str; 8] = [
    "year",
    "release_year",
    "released_year",
    "start_year",
    "title_year",
    "year_of_release",
    "release_date",
    "released",
];
pub const IMDB_IDS: [&str; 8] = [
    "imdb_id",
    "imdb",
    "tconst",
    "const",
    "imdb_title_id",
    "imdb_url",
    "imdb_link",
    "movie_imdb_link",
];
pub const TMDB_IDS: [&str; 2] = ["tmdb_id", "tmdb"];

pub struct References {
    id: Option<Column>,
    is_movielens: bool,
    /// A column called `film` may hold ids as well as titles.
    title_may_be_id: bool,
    pub title: Option<Column>,
    pub year: Option<Column>,
    pub imdb: Option<Column>,
    pub tmdb: Option<Column>,
    /// For rows with no id: the films that were known when the file was opened.
    known: std::cell::OnceCell<(Matcher, Vec<FilmId>)>,
}

fn unclear(row: &Row, title: &Title) -> Error {
    row.error(format!("it is not clear which film {:?} is; give its year or its id", title.main))
}

impl References {
    pub fn of_films(table: &Table) -> Result<Self, Error> {
        Self::new(table, &IDS, &TITLES)
    }

    /// In other files `id` is the row's own, and `name` is a node's or a rater's.
    pub fn to_films(table: &Table) -> Result<Self, Error> {
        let references = Self::new(
            table,
            &["movieId", "film_id", "item_id", "sku"],
            &TITLES[..TITLES.len() - 1],
        )?;
        match [references.id, references.title, references.imdb, references.tmdb]
            .iter()
            .any(Option::is_some)
        {
            true => Ok(references),
            false => Err(table.lacks("film_id, movieId, imdb_id or title")),
        }
    }

    fn new(table: &Table, ids: &[&str], titles: &[&str]) -> Result<Self, Error> {
        let id = table.first_of(ids)?;
        Ok(Self {
            id,
            is_movielens: id.is_some() && table.optional(IDS[0])? == id,
            title_may_be_id: table.first_of(&titles[..PLAIN_TITLES])?.is_none(),
            title: table.first_of(titles)?,
            year: table.first_of(&YEARS)?,
            imdb: table.first_of(&IMDB_IDS)?,
            tmdb: table.first_of(&TMDB_IDS)?,
            known: Default::default(),
        })
    }

    pub fn key<'a>(&self, row: &'a Row) -> Option<&'a str> {
        row.optional(self.id).map(cells::id)
    }

    pub fn id_name<'a>(&self, table: &'a Table) -> &'a str {
        self.id.map_or("the film", |id| table.name(id))
    }

    /// The id in the store of the film that a row of the films file describes.
    pub fn id_for(&self, draft: &Draft, row: &Row, title: &Title) -> Result<FilmId, Error> {
        if let Some(key) = self.key(row) {
            let plain = ids::made_safe(key);
            let Ok(number) = cells::whole::<u32>(key) else { return Ok(plain.into()) };
            let prefixed = format!("{}{number}", draft.movie_prefix);
            let [id, other] = if self.is_movielens { [prefixed, plain] } else { [plain, prefixed] };
            // An earlier file may have called the column of these ids something else.
            let is_other = draft.stock.film(&id).is_none()
                && draft.stock.film(&other).is_some_and(|film| !title.is_stranger_to(film));
            return Ok(if is_other { other } else { id }.into());
        }
        let sought = self.sought(row, title)?;
        let (matcher, films) = self.known(draft);
        Ok(match (matcher.find(&sought), sought.imdb_id) {
            (Found::ById(film) | Found::ByTitle(film), _) => films[film].clone(),
            (Found::Perhaps(found), _) if sought.year.is_none() => match found[..] {
                [film] => films[film].clone(),
                _ => return Err(unclear(row, title)),
            },
            (_, Some(imdb)) => format!("tt{imdb:07}").into(),
            (_, None) => {
                let name = format!(
                    "{} {}",
                    title.main,
                    sought.year.map(|year| year.to_string()).unwrap_or_default()
                );
                ids::node_id("film", &name).to_string().into()
            }
        })
    }

    /// The number of the film that a row of any other file refers to.
    pub fn film(&self, draft: &mut Draft, row: &Row) -> Result<u32, Error> {
        if let Some(id) = self.id.filter(|_| self.key(row).is_some()) {
            return row.parse(id, |key| {
                draft.film_by_key(cells::id(key), self.is_movielens).ok_or("there is no such film")
            });
        }
        let text = row.parse_optional(self.title, cells::name)?.unwrap_or_default();
        if let Some(&film) =
            draft.keys.get(cells::id(&text)).filter(|_| self.title_may_be_id && self.year.is_none())
        {
            return Ok(film);
        }
        let title = Title::parse(&text);
        let sought = self.sought(row, &title)?;
        let (matcher, films) = self.known(draft);
        let film = match matcher.find(&sought) {
            Found::ById(film) | Found::ByTitle(film) => film,
            Found::Perhaps(films) if films.len() == 1 && sought.year.is_none() => films[0],
            Found::Perhaps(_) => return Err(unclear(row, &title)),
            Found::Nothing => return Err(row.error("there is no such film")),
        };
        Ok(draft.film_by_id(films[film].as_str()).expect("the matcher knows only films that exist"))
    }

    fn sought<'a>(&self, row: &Row, title: &'a Title) -> Result<Sought<'a>, Error> {
        Ok(Sought {
            titles: vec![&title.main],
            year: row.parse_optional(self.year, cells::year)?.or(title.year),
            imdb_id: row.parse_optional(self.imdb, cells::imdb_id)?,
            tmdb_id: row.parse_optional(self.tmdb, cells::whole)?,
        })
    }

    /// A stocked film that a new one, with no id to tell them apart, may be a correction of.
    pub fn near_twin(&self, draft: &Draft, film: &FilmRecord) -> Option<FilmId> {
        let (matcher, films) = self.known(draft);
        matcher.near_twin(&film.title, film.year).map(|twin| films[twin].clone())
    }

    fn known(&self, draft: &Draft) -> &(Matcher, Vec<FilmId>) {
        self.known.get_or_init(|| {
            let read = &draft.catalogue.films;
            let stocked = draft.stock.films().iter().filter(|film| !read.contains_key(&film.id));
            let films = read.values().chain(stocked);
            (Matcher::new(films.clone()), films.map(|film| film.id.clone()).collect())
        })
    }
}

impl Draft<'_> {
    /// `key` is an id of the films file's, or of the store's. A bare number is a `movieId` if its column
    /// says so, or if the store has only those.
    pub(super) fn film_by_key(&mut self, key: &str, is_movielens: bool) -> Option<u32> {
        if let Some(&film) = self.keys.get(key) {
            return Some(film);
        }
        let [has_movie_ids, has_numbers] = self.stocked_ids;
        let film = match key.parse::<u32>() {
            Ok(number) if has_movie_ids && (is_movielens || !has_numbers) => {
                self.film_by_id(&format!("{}{number}", self.movie_prefix))
            }
            _ => self.film_by_id(&ids::made_safe(key)),
        }?;
        self.keys.insert(key.to_owned(), film);
        Some(film)
    }

    pub(super) fn film_by_id(&mut self, id: &str) -> Option<u32> {
        let read = self.catalogue.films.get_index_of(id);
        read.map(|film| film as u32)
            .or_else(|| Some(self.put_film(self.stock.film(id)?.clone(), 0)))
    }
}
