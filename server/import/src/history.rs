//! A shopper's export from Letterboxd or IMDb.

use std::{
    collections::{HashMap, HashSet},
    io::{Cursor, Read},
};

use bytes::Bytes;
use reelgraph_api::{Entry, Stars};

use crate::{
    Error, Rejected, cells,
    dates::Dates,
    folder::open_zip,
    matching::{Found, Matcher, Sought},
    table::{Layout, Table},
    text::TextFile,
};

const MOST_ROWS: usize = 100_000;
/// A review may run over several lines.
const MOST_LINES: u64 = 500_000;
const LARGEST_UNPACKED: u64 = 50 << 20;
const LIKES: &str = "likes/films.csv";
const KNOWN: [&str; 8] =
    ["Name", "Year", "Letterboxd URI", "Rating", "Const", "Title", "Your Rating", "You rated"];

#[derive(Debug, PartialEq)]
pub struct Line {
    pub place: String,
    pub title: String,
    original_title: Option<String>,
    pub year: Option<u16>,
    imdb_id: Option<u32>,
    kind: Kind,
    pub entry: Entry,
    /// Unix seconds.
    pub at: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Film,
    Series,
    /// Its title and year may be something else's too.
    Doubtful,
}

#[derive(Default)]
pub struct History {
    pub lines: Vec<Line>,
    pub invalid: Rejected,
    pub notes: Vec<String>,
}

impl Line {
    pub fn find(&self, matcher: &Matcher) -> Found {
        let titles = [Some(&self.title), self.original_title.as_ref()].into_iter().flatten();
        let titles = titles.map(String::as_str).collect();
        let sought = Sought { titles, year: self.year, imdb_id: self.imdb_id, tmdb_id: None };
        let found = match matcher.find(&sought) {
            Found::Nothing => Some(matcher.alike(&sought))
                .filter(|films| !films.is_empty())
                .map_or(Found::Nothing, Found::Perhaps),
            found => found,
        };
        match (found, self.kind) {
            (found @ Found::ById(_), _) | (found, Kind::Film) => found,
            (_, Kind::Series) => Found::Nothing,
            (Found::ByTitle(film), Kind::Doubtful) => Found::Perhaps(vec![film]),
            (found, Kind::Doubtful) => found,
        }
    }
}

/// IMDb translates its title types.
fn kind_of(title_type: &str) -> Kind {
    let words = title_type.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
    if words == "spielfilm" {
        Kind::Film
    } else if has(&["seri", "séri", "episod", "épisod", "folge", "podcast"])
        || has(&["game", "spiel", "jeu", "juego", "gioco", "jogo", "ゲーム", "游戏"])
    {
        Kind::Series
    } else if has(&["movie", "film", "película", "short", "video", "documentary"]) {
        Kind::Film
    } else {
        Kind::Doubtful
    }
}

/// `name` is the file's, if that is known.
pub fn read(name: Option<&str>, bytes: Bytes) -> Result<History, Error> {
    let (mut history, name) = (History::default(), name.unwrap_or("the file"));
    match bytes.starts_with(b"PK\x03\x04") {
        true => unzip(name, bytes)?.iter().try_for_each(|file| history.add(file))?,
        false => history.add(&TextFile::in_memory(name, bytes)?)?,
    }
    Ok(history)
}

/// The same names come again in `deleted/`, `orphaned/` and `lists/`, so only the topmost count.
fn unzip(name: &str, bytes: Bytes) -> Result<Vec<TextFile>, Error> {
    let fault = |cause: &dyn std::fmt::Display| Error::in_file(name.as_ref(), cause);
    let mut archive = open_zip(Cursor::new(bytes)).map_err(|error| fault(&error))?;
    let paths: Vec<_> = (0..archive.len())
        .filter_map(|index| {
            Some((index, archive.name_for_index(index)?.ok()?.to_lowercase().replace('\\', "/")))
        })
        .filter(|(_, path)| {
            !path.split('/').any(|part| ["deleted", "orphaned", "lists"].contains(&part))
        })
        .collect();
    let find = |wanted: &'static str| {
        let named =
            paths.iter().filter(|(_, path)| format!("/{path}").ends_with(&format!("/{wanted}")));
        named.min_by_key(|(_, path)| path.len()).map(|&(index, _)| (index, wanted))
    };
    // The diary has each viewing's rating, and ratings.csv the one that stands.
    let wanted = [
        find("ratings.csv").or(find("diary.csv")),
        find("watchlist.csv"),
        find("watched.csv"),
        find(LIKES),
    ];
    let mut files = Vec::new();
    for (index, name) in wanted.into_iter().flatten() {
        let (entry, mut bytes) =
            (archive.by_index(index).map_err(|error| fault(&error))?, Vec::new());
        if entry.take(LARGEST_UNPACKED).read_to_end(&mut bytes).map_err(|error| fault(&error))?
            as u64
            == LARGEST_UNPACKED
        {
            return Err(fault(&format!("{name} unpacks to 50 MB or more")));
        }
        files.push(TextFile::in_memory(name, bytes)?);
    }
    match files.is_empty() {
        true => Err(fault(
            &"it holds no ratings.csv, diary.csv or watchlist.csv. Save a workbook as CSV",
        )),
        false => Ok(files),
    }
}

impl History {
    fn add(&mut self, file: &TextFile) -> Result<(), Error> {
        let table = Table::new(file, Layout::Csv, &KNOWN)?;
        let title = table.one_of(&["Name", "Title"]).map_err(|error| Error {
            cause: format!("{}. Is this an export from Letterboxd or IMDb?", error.cause),
            ..error
        })?;
        let imdb = table.first_of(&["Const", "imdbID"])?;
        let (original, year) = (table.optional("Original Title")?, table.optional("Year")?);
        let (title_type, address) =
            (table.optional("Title Type")?, table.optional("Letterboxd URI")?);
        let (rating, scale) = match table.first_of(&["Your Rating", "You rated", "Rating10"])? {
            Some(column) => (Some(column), 10),
            None => (table.optional("Rating")?, 5),
        };
        let is_diary = table.optional("Watched Date")?.is_some();
        let name = file.name.to_string_lossy().to_lowercase();
        let unrated = match (rating, imdb) {
            _ if is_diary => Some(Entry::Watched),
            (_, Some(_)) => table.optional("Position")?.map(|_| Entry::Wishlisted),
            (Some(_), None) => None,
            (None, None) if name == LIKES => Stars::from_halves(8).map(Entry::Rated),
            (None, None) if name.contains("watchlist") => Some(Entry::Wishlisted),
            (None, None) if name.contains("watched") => Some(Entry::Watched),
            (None, None) => {
                return Err(table.header_error(
                    "there are no ratings, and only the name watchlist.csv or watched.csv would say which \
                     of the two this is",
                ));
            }
        };
        if table.line_count(MOST_LINES)? > MOST_LINES {
            return Err(Error::in_file(table.path(), "there are over 500,000 lines"));
        }
        let mut rows = self.lines.len() + self.invalid.count;
        table.scan(|_| {
            rows += 1;
            Ok(rows <= MOST_ROWS)
        })?;
        if rows > MOST_ROWS {
            return Err(Error::in_file(table.path(), "there are over 100,000 rows"));
        }
        let mut columns = Vec::new();
        for name in ["Date Rated", "Watched Date", "Date", "Created"] {
            let dates = Dates::of(&table, table.optional(name)?, None)?;
            match &dates.ambiguous {
                Some(error) => self.notes.push(format!("{error}. So that column was not used.")),
                None => columns.push(dates),
            }
        }

        let first = self.lines.len();
        let mut namesakes: HashMap<_, Vec<(usize, String)>> = HashMap::new();
        table.scan(|row| {
            let line = row.and_then(|row| {
                let entry = match (unrated, rating) {
                    (None, Some(rating)) => {
                        Entry::Rated(row.parse(rating, |text| cells::stars(text, scale))?)
                    }
                    _ => (row
                        .parse_optional(rating, |text| cells::stars(text, scale))?
                        .map(Entry::Rated))
                    .or(unrated)
                    .ok_or_else(|| row.error("there is no rating"))?,
                };
                let line = Line {
                    place: row.error("").place,
                    title: row.parse(title, cells::name)?,
                    original_title: row.parse_optional(original, cells::name)?,
                    year: row.parse_optional(year, cells::year)?,
                    imdb_id: row.parse_optional(imdb, cells::imdb_id)?,
                    kind: row.optional(title_type).map_or(Kind::Film, kind_of),
                    entry,
                    at: columns
                        .iter()
                        .find_map(|dates| dates.read(&row).transpose())
                        .transpose()?,
                };
                // In a diary each viewing has an address of its own.
                if let Some(address) = row.optional(address).filter(|_| !is_diary) {
                    let same = namesakes.entry((line.title.clone(), line.year)).or_default();
                    same.push((self.lines.len(), address.to_owned()));
                }
                Ok(line)
            });
            line.map_or_else(|error| self.invalid.add(error), |line| self.lines.push(line));
            Ok(true)
        })?;
        for same in
            namesakes.values().filter(|same| same.iter().any(|(_, address)| *address != same[0].1))
        {
            same.iter().for_each(|&(line, _)| self.lines[line].kind = Kind::Doubtful);
        }
        if name == LIKES {
            self.keep_unrated_likes(first);
        }
        Ok(())
    }

    /// The likes are the lines from `first` on. With no date, they never replace a rating in the store.
    fn keep_unrated_likes(&mut self, first: usize) {
        let mut likes = self.lines.split_off(first);
        let rated = self.lines.iter().filter(|line| matches!(line.entry, Entry::Rated(_)));
        let rated: HashSet<_> = rated.map(|line| (&line.title, line.year)).collect();
        likes.retain(|like| !rated.contains(&(&like.title, like.year)));
        if !likes.is_empty() {
            self.notes
                .push("A film that you liked but did not rate counts as four stars.".to_owned());
        }
        self.lines.extend(likes.into_iter().map(|like| Line { at: None, ..like }));
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_like_counts_unless_the_film_is_rated_and_a_game_is_no_film() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [
            ("ratings.csv", "Name,Year,Rating\nTide,1990,2"),
            ("likes/films.csv", "Date,Name,Year\n2024-01-02,Tide,1990\n2024-01-02,Ebb,1991"),
        ] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        let history = read(None, zip.finish().unwrap().into_inner().into()).unwrap();
        let rated = |halves| Entry::Rated(Stars::from_halves(halves).unwrap());
        let lines = history.lines.iter().map(|line| (&*line.title, line.entry));
        assert_eq!(Vec::from_iter(lines), [("Tide", rated(4)), ("Ebb", rated(8))]);
        assert_eq!(["Videospiel", "Jeu vidéo", "Videojuego"].map(kind_of), [Kind::Series; 3]);
    }
}
