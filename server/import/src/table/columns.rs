//! Which column holds what: as the owner says, or else as its name suggests.

use std::fmt::Display;

use reelgraph_api::{ColumnGuess, MEANINGS, UNUSED};

use super::{Column, Table, plain};
use crate::Error;

/// Every row's error may repeat a column's name, so only this many of its characters are given.
const SHOWN_NAME: usize = 60;
const MOST_NAMED: usize = 40;
const SAMPLE_ROWS: usize = 3;

impl Table<'_> {
    /// Gives the names that this file has no column for.
    pub fn take_meanings<'m>(&mut self, meanings: &[(&'m str, &'static str)]) -> Vec<&'m str> {
        let find = |name: &str| {
            let exact = self.names.iter().position(|own| own == name);
            exact.or_else(|| self.names.iter().position(|own| plain(own) == plain(name)))
        };
        let (mut given, mut missing) = (vec![None; self.names.len()], Vec::new());
        for &(name, meaning) in meanings {
            match find(name) {
                Some(at) => given[at] = Some(meaning),
                None => missing.push(name),
            }
        }
        self.given = given;
        missing
    }

    fn given(&self, at: usize) -> Option<&'static str> {
        self.given.get(at).copied().flatten()
    }

    fn given_as(&self, names: &[&str]) -> Vec<usize> {
        let is_meant = |&at: &usize| self.given(at).is_some_and(|meaning| names.contains(&meaning));
        (0..self.names.len()).filter(is_meant).collect()
    }

    fn named(&self, fits: impl Fn(&str) -> bool) -> Vec<usize> {
        let fits = |&at: &usize| self.given(at).is_none() && fits(&plain(&self.names[at]));
        (0..self.names.len()).filter(fits).collect()
    }

    fn claim(&self, at: usize, names: &[&str]) -> Column {
        let meaning =
            names.iter().find_map(|name| MEANINGS.into_iter().find(|known| known == name));
        self.asked_for.borrow_mut().push((at, meaning.unwrap_or_default()));
        Column(at)
    }

    pub fn optional(&self, name: &str) -> Result<Option<Column>, Error> {
        self.first_of(&[name])
    }

    /// The column that goes by the first of these names that any does.
    pub fn first_of(&self, names: &[&str]) -> Result<Option<Column>, Error> {
        let named = names.iter().map(|&name| (name, self.named(|own| own == plain(name))));
        let mut found = [(names[0], self.given_as(names))].into_iter().chain(named);
        match found.find(|(_, columns)| !columns.is_empty()) {
            None => Ok(None),
            Some((_, columns)) if columns.len() == 1 => Ok(Some(self.claim(columns[0], names))),
            Some((name, _)) => Err(self.header_error(format!("there are two {name} columns"))),
        }
    }

    /// The columns of one list, which may be numbered: `Star1`, `actor_2_name`.
    pub fn all_of(&self, names: &[&str]) -> Vec<Column> {
        let wanted: Vec<_> = names.iter().map(|name| plain(name)).collect();
        let mut columns = self.named(|own| {
            let bare = own.replace(|c: char| c.is_ascii_digit(), "");
            let bare = bare.strip_suffix("name").or(bare.strip_suffix("names")).unwrap_or(&bare);
            // A lone `star` or `stars` may well be a rating.
            wanted.iter().any(|name| name == bare) && own != "star"
        });
        columns.sort_by_cached_key(|&at| {
            self.names[at].replace(|c: char| !c.is_ascii_digit(), "").parse::<u32>().ok()
        });
        columns.extend(self.given_as(names));
        columns.into_iter().map(|at| self.claim(at, names)).collect()
    }

    pub fn column(&self, name: &str) -> Result<Column, Error> {
        self.one_of(&[name])
    }

    pub fn one_of(&self, names: &[&str]) -> Result<Column, Error> {
        self.first_of(names)?.ok_or_else(|| self.lacks(names[0]))
    }

    pub fn name(&self, column: Column) -> &str {
        let name = &self.names[column.0];
        &name[..name.char_indices().nth(SHOWN_NAME).map_or(name.len(), |(at, _)| at)]
    }

    /// The names of the columns that nobody has asked for or spoken of.
    pub fn unused(&self) -> Vec<String> {
        let asked_for = self.asked_for.borrow();
        let unused = self.named(|name| !name.is_empty()).into_iter();
        let unused = unused.filter(|at| asked_for.iter().all(|asked| asked.0 != *at));
        unused.map(|at| self.name(Column(at)).to_owned()).collect()
    }

    pub fn note_on_unused(&self) -> Option<String> {
        let (file, unused) = (self.path().file_name().unwrap_or_default().display(), self.unused());
        (!unused.is_empty())
            .then(|| format!("These columns of {file} were not used: {}.", unused.join(", ")))
    }

    /// Each named column, with what it has been asked for as.
    pub fn guesses(&self) -> Result<Vec<ColumnGuess>, Error> {
        let asked_for = self.asked_for.borrow();
        let guess = |at: usize| {
            let meaning = asked_for.iter().find(|asked| asked.0 == at && !asked.1.is_empty());
            let meaning = meaning.map_or(UNUSED, |asked| asked.1).to_owned();
            ColumnGuess { name: self.names[at].clone(), meaning, samples: Vec::new() }
        };
        let (mut guesses, mut rows) = (Vec::from_iter((0..self.names.len()).map(guess)), 0);
        self.scan(|row| {
            for (row, (at, guess)) in
                std::iter::repeat(row.as_ref().ok()).zip(guesses.iter_mut().enumerate())
            {
                let cell = row.and_then(|row| row.optional(Some(Column(at))));
                guess.samples.extend(cell.map(|cell| format!("{cell:.SHOWN_NAME$}")));
            }
            rows += 1;
            Ok(rows < SAMPLE_ROWS)
        })?;
        // One that is read as something that cannot be chosen is left as it is.
        let is_fixed = |at| asked_for.contains(&(at, ""));
        let is_shown = |(at, guess): &(usize, ColumnGuess)| {
            (1..=SHOWN_NAME).contains(&guess.name.chars().count())
                && !(guess.meaning == UNUSED && is_fixed(*at))
        };
        Ok(guesses.into_iter().enumerate().filter(is_shown).map(|(_, guess)| guess).collect())
    }

    pub fn lacks(&self, wanted: &str) -> Error {
        let found = (0..self.names.len().min(MOST_NAMED)).map(|at| self.name(Column(at)));
        let found = found.collect::<Vec<_>>().join(", ");
        self.header_error(format!("there is no {wanted} column. The columns are: {found}"))
    }

    pub fn header_error(&self, cause: impl Display) -> Error {
        Error::on_line(self.path(), self.header_line.max(1), cause)
    }
}
