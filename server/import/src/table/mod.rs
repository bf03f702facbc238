//! Rows and columns of a text file, with errors that name the line, the column and the value.

mod columns;
mod records;

use std::{cell::RefCell, fmt::Display, path::Path};

use indexmap::IndexSet;
use reelgraph_api::spreadsheet_plain;
use serde_json::{Map, Value};

use self::records::{Cells, Lines};
use crate::{Error, Rejected, text::TextFile};

/// Spreadsheets put titles and notes above the header; this many lines are searched for it.
const HEADER_SEARCH_LINES: u64 = 20;
const BLANKS: [&str; 7] = ["N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"];
const MOST_KEYS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// With a header. Commas, semicolons or tabs, whichever the header uses.
    Csv,
    /// An object on each line.
    JsonLines,
    /// RecBole's: tabs, commas or spaces, no quoting, and a header of `name:type`.
    Atomic,
    /// These columns, with this between them and no header.
    Bare(&'static str, &'static [&'static str]),
}

pub struct Table<'a> {
    file: &'a TextFile,
    layout: Layout,
    delimiter: u8,
    names: Vec<String>,
    /// What the owner says that each column holds.
    given: Vec<Option<&'static str>>,
    /// The columns that have been asked for, and as what.
    asked_for: RefCell<Vec<(usize, &'static str)>>,
    header_line: u64,
    /// Makes it seem to have only its header.
    pub hides_rows: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Column(usize);

pub struct Row<'a> {
    table: &'a Table<'a>,
    cells: &'a Cells,
    pub line: u64,
}

/// `movieId`, `movie_id` and `Movie ID` are one name.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Neo4j's files have headers such as `year:int` and `movieId:ID(Movie)`.
fn without_type(name: &str) -> &str {
    let is_type = |kind: &str| {
        let kind = kind.split(['(', '[']).next().unwrap_or_default();
        ["ID", "int", "long", "float", "double", "string", "boolean", "date"].contains(&kind)
    };
    name.split_once(':')
        .filter(|(name, kind)| !name.is_empty() && is_type(kind))
        .map_or(name, |split| split.0)
}

fn object(line: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(line).map_err(|error| {
        format!(
            "each line must be one JSON object, and this one fails at character {}",
            error.column()
        )
    })
}

impl<'a> Table<'a> {
    /// The header is the line that has most of the `known` columns.
    pub fn new(file: &'a TextFile, layout: Layout, known: &[&str]) -> Result<Self, Error> {
        let (names, given, asked_for) = Default::default();
        let mut table = Self {
            file,
            layout,
            delimiter: b'\t',
            names,
            given,
            asked_for,
            header_line: 0,
            hides_rows: false,
        };
        match layout {
            Layout::Bare(_, names) => {
                table.names = names.iter().map(|&name| name.to_owned()).collect()
            }
            Layout::JsonLines => table.find_keys()?,
            Layout::Csv | Layout::Atomic => table.find_header(known)?,
        }
        Ok(table)
    }

    fn find_header(&mut self, known: &[&str]) -> Result<(), Error> {
        let known_names: Vec<_> = known.iter().map(|name| plain(name)).collect();
        let (mut lines, mut cells, mut best) = (Lines::of(self.file)?, Cells::default(), (0, 0));
        while lines.advance()? && lines.number <= HEADER_SEARCH_LINES {
            let delimiters: &[u8] = if self.layout == Layout::Csv { b",;\t" } else { b"\t, " };
            for &delimiter in delimiters {
                cells.clear();
                cells.unquote(&lines.text, delimiter);
                let untyped = |name: &str| match self.layout {
                    Layout::Atomic => name.split(':').next().unwrap_or_default().to_owned(),
                    _ => without_type(name).to_owned(),
                };
                let names: Vec<_> = cells.iter().map(untyped).collect();
                let found: IndexSet<_> = names.iter().map(|name| plain(name)).collect();
                let count = found.iter().filter(|name| known_names.contains(name)).count();
                // With no known name anywhere, the first of the widest lines is the likeliest.
                let by_width = count == 0 || self.layout == Layout::Atomic;
                let merit = (count, if by_width { found.len() } else { 0 });
                if merit > best {
                    (best, self.names, self.delimiter, self.header_line) =
                        (merit, names, delimiter, lines.number);
                }
            }
        }
        match self.names.is_empty() {
            true => Err(Error::in_file(
                self.path(),
                format!("there is no header with a {} column", known[0]),
            )),
            false => Ok(()),
        }
    }

    fn find_keys(&mut self) -> Result<(), Error> {
        let (mut lines, mut keys) = (Lines::of(self.file)?, IndexSet::new());
        while lines.advance()? {
            keys.extend(object(&lines.text).into_iter().flatten().map(|(key, _)| key));
            if keys.len() > MOST_KEYS {
                return Err(Error::on_line(
                    self.path(),
                    lines.number,
                    "there are over 200 different keys",
                ));
            }
        }
        self.names = keys.into_iter().collect();
        match self.names.is_empty() {
            true => Err(Error::in_file(
                self.path(),
                "this is neither a JSON array of objects nor JSON Lines, which has one object on each line",
            )),
            false => Ok(()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.file.name
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Blank ones count too, as they take as long to read past. It stops counting after `most`.
    pub fn line_count(&self, most: u64) -> Result<u64, Error> {
        let mut lines = Lines::of(self.file)?;
        while lines.number <= most && lines.advance()? {}
        Ok(lines.number)
    }

    /// Visits every row that is not blank, and stops at the first bad one.
    pub fn each_row(&self, mut visit: impl FnMut(Row) -> Result<(), Error>) -> Result<(), Error> {
        self.scan(|row| visit(row?).map(|()| true))
    }

    /// Sets bad rows aside, and returns how many were good.
    pub fn sift(
        &self,
        rejected: &mut Rejected,
        mut visit: impl FnMut(Row) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let mut good = 0;
        self.scan(|row| {
            row.and_then(&mut visit).map_or_else(|error| rejected.add(error), |()| good += 1);
            Ok(true)
        })?;
        Ok(good)
    }

    /// `visit` says whether to go on.
    pub fn scan(
        &self,
        mut visit: impl FnMut(Result<Row, Error>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let columns =
            self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let (mut lines, mut cells) = (Lines::of(self.file)?, Cells::default());
        while !self.hides_rows && lines.advance()? {
            let line = lines.number;
            if line <= self.header_line || lines.text.trim().is_empty() {
                continue;
            }
            let fault = match self.cut(&mut lines, &mut cells)? {
                None if cells.iter().all(str::is_empty) => continue,
                None if cells.iter().skip(columns).any(|cell| !cell.is_empty()) => Some(format!(
                    "there are {} fields, but only {columns} columns",
                    cells.iter().len()
                )),
                None if cells
                    .iter()
                    .any(|cell| !cell.is_ascii() && cell.contains(char::REPLACEMENT_CHARACTER)) =>
                {
                    Some(format!("some of it is not {} text", self.file.encoding.name()))
                }
                fault => fault,
            };
            let row = Row { table: self, cells: &cells, line };
            if !visit(match fault {
                Some(fault) => Err(row.error(fault)),
                None => Ok(row),
            })? {
                break;
            }
        }
        Ok(())
    }

    /// Fills `cells`, or says what is wrong with the record.
    fn cut(&self, lines: &mut Lines, cells: &mut Cells) -> Result<Option<String>, Error> {
        match self.layout {
            Layout::Bare(separator, _) => cells.split(&lines.text, separator),
            Layout::Atomic => {
                cells.split(&lines.text, char::from(self.delimiter).encode_utf8(&mut [0; 4]))
            }
            // IMDb's data sets quote nothing, and some of their titles start with a quote.
            Layout::Csv if self.delimiter == b'\t' && self.names[0] == "tconst" => {
                cells.split(&lines.text, "\t")
            }
            Layout::Csv if lines.record(self.delimiter, cells)? => {}
            Layout::Csv => return Ok(Some("a quote is opened and never closed".to_owned())),
            Layout::JsonLines => {
                let fields = match object(&lines.text) {
                    Ok(fields) => fields,
                    Err(fault) => return Ok(Some(fault)),
                };
                cells.clear();
                for name in &self.names {
                    match fields.get(name) {
                        None | Some(Value::Null) => cells.push(""),
                        Some(Value::String(text)) => cells.push(text),
                        Some(other) => cells.push(&other.to_string()),
                    }
                }
            }
        }
        Ok(None)
    }
}

impl Row<'_> {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::on_line(self.table.path(), self.line, cause)
    }

    /// `None` for a blank cell or a word for one, or a column that the file does not have.
    pub fn optional(&self, column: Option<Column>) -> Option<&str> {
        self.cell(column?).filter(|cell| !BLANKS.contains(cell))
    }

    /// `\N` is a database's blank, and never a title or an id.
    pub fn cell(&self, column: Column) -> Option<&str> {
        let cell = self.cells.get(column.0).filter(|&cell| !cell.is_empty() && cell != "\\N")?;
        Some(if self.table.layout == Layout::JsonLines { cell } else { spreadsheet_plain(cell) })
    }

    pub fn text(&self, column: Column) -> Result<&str, Error> {
        self.cell(column)
            .ok_or_else(|| self.error(format!("{} is missing", self.table.name(column))))
    }

    /// `read`'s error goes on from the value: "must be a whole number".
    pub fn parse<T>(
        &self,
        column: Column,
        read: impl FnOnce(&str) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        let text = self.text(column)?;
        read(text).map_err(|fault| {
            let shown: String = text.chars().take(60).collect();
            self.error(format!("{} is {shown:?}, but {fault}", self.table.name(column)))
        })
    }

    pub fn parse_optional<T>(
        &self,
        column: Option<Column>,
        read: impl FnOnce(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>, Error> {
        column
            .filter(|_| self.optional(column).is_some())
            .map(|column| self.parse(column, read))
            .transpose()
    }
}
