//! Rows and columns of a text file, with errors that name the line, the column and the value.

mod records;

use std::{cell::RefCell, fmt::Display, path::Path};

use indexmap::IndexSet;
use reelgraph_api::spreadsheet_plain;
use serde_json::{Map, Value};

use self::records::{Cells, Lines};
use crate::{Error, Rejected, text::TextFile};

/// Spreadsheets put titles and notes above the header; this many lines are searched for it.
const HEADER_SEARCH_LINES: u64 = 20;
const MOST_KEYS: usize = 200;
/// Every row's error may repeat a column's name, so only this many of its characters are given.
const SHOWN_NAME: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// With a header. Commas, semicolons or tabs, whichever the header uses.
    Csv,
    /// An object on each line.
    JsonLines,
    /// RecBole's: tabs, no quoting, and a header of `name:type`.
    Atomic,
    /// These columns, with this between them and no header.
    Bare(&'static str, &'static [&'static str]),
}

pub struct Table<'a> {
    file: &'a TextFile,
    layout: Layout,
    delimiter: u8,
    names: Vec<String>,
    asked_for: RefCell<Vec<usize>>,
    header_line: u64,
}

#[derive(Clone, Copy)]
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

fn object(line: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(line).map_err(|error| {
        format!(
            "each line must be one JSON object, and this one fails at character {}",
            error.column()
        )
    })
}

impl<'a> Table<'a> {
    /// The header is the line that has most of the `known` columns. An error names the first.
    pub fn new(file: &'a TextFile, layout: Layout, known: &[&str]) -> Result<Self, Error> {
        let (names, asked_for) = (Vec::new(), RefCell::default());
        let mut table = Self { file, layout, delimiter: b'\t', names, asked_for, header_line: 0 };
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
        let (mut lines, mut cells, mut best) = (Lines::of(self.file)?, Cells::default(), 0);
        while lines.advance()? && lines.number <= HEADER_SEARCH_LINES {
            let delimiters: &[u8] = if self.layout == Layout::Csv { b",;\t" } else { b"\t" };
            for &delimiter in delimiters {
                cells.clear();
                cells.unquote(&lines.text, delimiter);
                let untyped = |name: &str| match self.layout {
                    Layout::Atomic => name.split(':').next().unwrap_or_default().to_owned(),
                    _ => name.to_owned(),
                };
                let names: Vec<_> = cells.iter().map(untyped).collect();
                let found: IndexSet<_> = names.iter().map(|name| plain(name)).collect();
                let count = found.iter().filter(|name| known_names.contains(name)).count();
                if count > best {
                    (best, self.names, self.delimiter, self.header_line) =
                        (count, names, delimiter, lines.number);
                }
            }
        }
        match best {
            0 => Err(Error::in_file(
                self.path(),
                format!("there is no header with a {} column", known[0]),
            )),
            _ => Ok(()),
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
                "this is not JSON Lines, which has one object on each line",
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

    pub fn optional(&self, name: &str) -> Result<Option<Column>, Error> {
        self.first_of(&[name])
    }

    /// The column that goes by the first of these names that any does.
    pub fn first_of(&self, names: &[&str]) -> Result<Option<Column>, Error> {
        for name in names {
            let mut found =
                (0..self.names.len()).filter(|&at| plain(name) == plain(&self.names[at]));
            match (found.next(), found.next()) {
                (None, _) => {}
                (Some(_), Some(_)) => {
                    return Err(self.header_error(format!("there are two {name} columns")));
                }
                (Some(column), None) => {
                    self.asked_for.borrow_mut().push(column);
                    return Ok(Some(Column(column)));
                }
            }
        }
        Ok(None)
    }

    pub fn column(&self, name: &str) -> Result<Column, Error> {
        self.one_of(&[name])
    }

    pub fn one_of(&self, names: &[&str]) -> Result<Column, Error> {
        self.first_of(names)?
            .ok_or_else(|| self.header_error(format!("there is no {} column", names[0])))
    }

    pub fn name(&self, column: Column) -> &str {
        let name = &self.names[column.0];
        &name[..name.char_indices().nth(SHOWN_NAME).map_or(name.len(), |(at, _)| at)]
    }

    /// Blank ones count too, as they take as long to read past. It stops counting after `most`.
    pub fn line_count(&self, most: u64) -> Result<u64, Error> {
        let mut lines = Lines::of(self.file)?;
        while lines.number <= most && lines.advance()? {}
        Ok(lines.number)
    }

    /// The names of the columns that nobody has asked for.
    pub fn unused(&self) -> Vec<String> {
        let unused = (0..self.names.len()).filter(|at| !self.asked_for.borrow().contains(at));
        unused.map(|at| self.names[at].clone()).filter(|name| !name.is_empty()).collect()
    }

    pub fn header_error(&self, cause: impl Display) -> Error {
        Error::on_line(self.path(), self.header_line.max(1), cause)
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
        while lines.advance()? {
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
            Layout::Atomic => cells.split(&lines.text, "\t"),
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

    /// `None` for a blank cell, or a column that the file does not have. `\N` is a database's blank.
    pub fn optional(&self, column: Option<Column>) -> Option<&str> {
        let cell = self.cells.get(column?.0).filter(|&cell| !cell.is_empty() && cell != "\\N")?;
        Some(if self.table.layout == Layout::JsonLines { cell } else { spreadsheet_plain(cell) })
    }

    pub fn text(&self, column: Column) -> Result<&str, Error> {
        self.optional(Some(column))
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
