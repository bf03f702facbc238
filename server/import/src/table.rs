//! Rows and columns of a text file, with errors that name the line, the column and the value.

use std::{cell::RefCell, fmt::Display, path::Path, str::FromStr};

use csv::{ReaderBuilder, StringRecord};

use crate::{Error, folder::TextFile};

/// Spreadsheets put titles and notes above the header; this many lines are searched for it.
const HEADER_SEARCH_LINES: usize = 20;

#[derive(Clone, Copy)]
pub enum Layout {
    /// With a header. Commas, semicolons or tabs, whichever the header uses.
    Csv,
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
    /// The text below the header.
    body: &'a str,
}

#[derive(Clone, Copy)]
pub struct Column(usize);

pub struct Row<'a> {
    table: &'a Table<'a>,
    cells: &'a StringRecord,
    line: u64,
}

/// `movieId`, `movie_id` and `Movie ID` are one name.
fn plain(name: &str) -> String {
    let name = name.split(':').next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn reader(text: &str, layout: Layout, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.quoting(matches!(layout, Layout::Csv)).from_reader(text.as_bytes())
}

impl<'a> Table<'a> {
    /// The header is the first line that has the column `key`.
    pub fn new(file: &'a TextFile, layout: Layout, key: &str) -> Result<Self, Error> {
        let mut table = Self {
            file,
            layout,
            delimiter: 0,
            names: Vec::new(),
            asked_for: RefCell::default(),
            header_line: 0,
            body: &file.text,
        };
        let delimiters: &[u8] = match layout {
            Layout::Csv => b",;\t",
            Layout::Atomic => b"\t",
            Layout::Bare(_, names) => {
                table.names = names.iter().map(|&name| name.to_owned()).collect();
                return Ok(table);
            }
        };
        for line in file.text.split_inclusive(line_end(&file.text)).take(HEADER_SEARCH_LINES) {
            table.body = &table.body[line.len()..];
            table.header_line += 1;
            for &delimiter in delimiters {
                let cells =
                    reader(line, layout, delimiter).records().flatten().next().unwrap_or_default();
                table.names = cells.iter().map(|name| name.trim().to_owned()).collect();
                table.delimiter = delimiter;
                if table.optional(key)?.is_some() {
                    return Ok(table);
                }
            }
        }
        Err(Error::in_file(&file.path, format!("there is no header with a {key} column")))
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn optional(&self, name: &str) -> Result<Option<Column>, Error> {
        self.any_of(&[name])
    }

    /// The column that goes by one of these names.
    pub fn any_of(&self, names: &[&str]) -> Result<Option<Column>, Error> {
        let is_named = |&at: &usize| names.iter().any(|name| plain(name) == plain(&self.names[at]));
        let mut found = (0..self.names.len()).filter(is_named);
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => {
                Err(self.header_error(format!("there are two {} columns", names[0])))
            }
            (column, _) => {
                self.asked_for.borrow_mut().extend(column);
                Ok(column.map(Column))
            }
        }
    }

    /// The names of the columns that nobody has asked for.
    pub fn unused(&self) -> Vec<String> {
        let unused = (0..self.names.len()).filter(|at| !self.asked_for.borrow().contains(at));
        unused.map(|at| self.names[at].clone()).filter(|name| !name.is_empty()).collect()
    }

    pub fn column(&self, name: &str) -> Result<Column, Error> {
        self.optional(name)?.ok_or_else(|| self.header_error(format!("there is no {name} column")))
    }

    pub fn header_error(&self, cause: String) -> Error {
        Error::on_line(self.path(), self.header_line, cause)
    }

    /// Visits every row that is not blank.
    pub fn each_row(&self, mut visit: impl FnMut(Row) -> Result<(), Error>) -> Result<(), Error> {
        let columns =
            self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut check = |cells: &StringRecord, line| {
            let row = Row { table: self, cells, line };
            let filled = |cell: &str| !cell.trim().is_empty();
            if !cells.iter().any(filled) {
                return Ok(());
            }
            if cells.iter().skip(columns).any(filled) {
                return Err(row.error(format!(
                    "there are {} fields, but only {columns} columns",
                    cells.len()
                )));
            }
            visit(row)
        };
        let mut cells = StringRecord::new();
        if let Layout::Bare(separator, _) = self.layout {
            for (line, text) in (1..).zip(self.body.split(line_end(self.body))) {
                cells.clear();
                cells.extend(text.split(separator));
                check(&cells, line)?;
            }
            return Ok(());
        }
        let mut reader = reader(self.body, self.layout, self.delimiter);
        while reader.read_record(&mut cells).map_err(|error| Error::in_file(self.path(), error))? {
            // A record's position is where the one before ended, so line ends may still lie ahead.
            let start = cells.position().expect("a record that was read has a position");
            let text = &self.body[start.byte() as usize..reader.position().byte() as usize];
            let skipped = text
                .bytes()
                .take_while(|byte| b"\r\n".contains(byte))
                .filter(|&byte| byte == b'\n');
            let line = self.header_line + start.line() + skipped.count() as u64;
            // The csv crate lets an open quote swallow the rows below it without a word.
            let spans_rows = cells.iter().any(|cell| cell.contains('\n'));
            if spans_rows && text.matches('"').count() % 2 == 1 {
                return Err(Error::on_line(
                    self.path(),
                    line,
                    "a quote is opened and never closed",
                ));
            }
            check(&cells, line)?;
        }
        Ok(())
    }
}

fn line_end(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

impl Row<'_> {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::on_line(self.table.path(), self.line, cause)
    }

    /// `None` for a blank cell, or a column that the file does not have.
    pub fn optional(&self, column: Option<Column>) -> Option<&str> {
        self.cells.get(column?.0).map(str::trim).filter(|cell| !cell.is_empty())
    }

    pub fn text(&self, column: Column) -> Result<&str, Error> {
        (self.optional(Some(column)))
            .ok_or_else(|| self.error(format!("{} is missing", self.table.names[column.0])))
    }

    /// `read`'s error goes on from the value: "must be a whole number".
    pub fn parse<T>(
        &self,
        column: Column,
        read: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        let text = self.text(column)?;
        read(text).map_err(|fault| {
            let shown: String = text.chars().take(60).collect();
            self.error(format!("{} is {shown:?}, but {fault}", self.table.names[column.0]))
        })
    }

    pub fn parse_optional<T>(
        &self,
        column: Option<Column>,
        read: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>, Error> {
        column
            .filter(|_| self.optional(column).is_some())
            .map(|column| self.parse(column, read))
            .transpose()
    }
}

/// Spreadsheets and pandas write `12` as `12.0` in a column that has a blank.
pub fn whole<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.strip_suffix(".0").unwrap_or(text).parse().map_err(|_| "must be a whole number")
}

/// With a decimal point or comma.
pub fn number(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().or_else(|_| text.replace(',', ".").parse());
    number.ok().filter(|number: &f64| number.is_finite()).ok_or("must be a number")
}
