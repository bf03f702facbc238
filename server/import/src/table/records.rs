//! Cuts a text file into records, and those into cells.

use std::{collections::VecDeque, io::BufRead, ops::Range};

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use crate::{
    Error,
    text::{LONGEST_ROW, TextFile},
};

/// Each is found only by reading on, and then going back.
const MOST_OPEN_QUOTES: usize = 100;
const MOST_CELLS: usize = 1024;

#[derive(Default)]
pub struct Cells {
    text: String,
    ranges: Vec<Range<usize>>,
}

impl Cells {
    pub fn get(&self, at: usize) -> Option<&str> {
        Some(self.text[self.ranges.get(at)?.clone()].trim())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.ranges.iter().map(|range| self.text[range.clone()].trim())
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ranges.clear();
    }

    pub fn push(&mut self, cell: &str) {
        self.ranges.push(self.text.len()..self.text.len() + cell.len());
        self.text.push_str(cell);
    }

    pub fn split(&mut self, line: &str, separator: &str) {
        self.clear();
        match separator.as_bytes() {
            &[byte] => line.split(char::from(byte)).for_each(|cell| self.push(cell)),
            _ => line.split(separator).for_each(|cell| self.push(cell)),
        }
    }

    /// Returns false if `text` ends inside quotes.
    pub fn unquote(&mut self, text: &str, delimiter: u8) -> bool {
        Unquoter::new(delimiter).read(text, self)
    }
}

/// Making a parser takes far longer than reading a row with it.
struct Unquoter {
    parser: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of `bytes` and `ends` an unfinished record has filled.
    filled: (usize, usize),
}

impl Unquoter {
    fn new(delimiter: u8) -> Self {
        let parser =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        Self { parser, bytes: Vec::new(), ends: vec![0; MOST_CELLS], filled: (0, 0) }
    }

    fn restart(&mut self) {
        self.parser.reset();
        self.filled = (0, 0);
    }

    /// Takes the next line, and says whether it ends the record.
    fn read(&mut self, line: &str, cells: &mut Cells) -> bool {
        self.bytes.resize(self.filled.0 + line.len() + 2, 0);
        let mut finished = false;
        for input in [line.as_bytes(), b"\n"].into_iter().filter(|input| !input.is_empty()) {
            let (bytes, ends) = (&mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, _, written, ended) = self.parser.read_record(input, bytes, ends);
            self.filled = (self.filled.0 + written, self.filled.1 + ended);
            finished = result != ReadRecordResult::InputEmpty;
        }
        if finished {
            cells.clear();
            let mut start = 0;
            for &end in &self.ends[..self.filled.1] {
                cells.push(&String::from_utf8_lossy(&self.bytes[start..end]));
                start = end;
            }
            self.restart();
        }
        finished
    }
}

pub struct Lines<'a> {
    file: &'a TextFile,
    input: Box<dyn BufRead>,
    ending: u8,
    /// Lines that were read and given back.
    returned: VecDeque<String>,
    pub number: u64,
    pub text: String,
    unquoter: Option<Unquoter>,
    open_quotes: usize,
}

impl<'a> Lines<'a> {
    pub fn of(file: &'a TextFile) -> Result<Self, Error> {
        let mut start = Vec::new();
        let mut opening = std::io::Read::take(file.reader()?, 64 << 10);
        opening.read_until(b'\n', &mut start).map_err(|error| file.unreadable(error))?;
        if start.contains(&0) {
            let cause = "this is not text, or is UTF-16 with no byte-order mark; save it as UTF-8";
            return Err(Error::in_file(&file.name, cause));
        }
        let returns = start.iter().filter(|&&byte| byte == b'\r').count();
        let ending =
            if returns > 2 || returns > 0 && !start.ends_with(b"\n") { b'\r' } else { b'\n' };
        Ok(Self {
            file,
            input: Box::new(file.reader()?),
            ending,
            returned: VecDeque::new(),
            number: 0,
            text: String::new(),
            unquoter: None,
            open_quotes: 0,
        })
    }

    /// Moves on to the next line, and returns false if there is none.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.number += 1;
        if let Some(line) = self.returned.pop_front() {
            self.text = line;
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        bytes.clear();
        let length = self
            .input
            .read_until(self.ending, &mut bytes)
            .map_err(|error| self.file.unreadable(error))?;
        while bytes.pop_if(|byte| b"\r\n".contains(byte)).is_some() {}
        self.text =
            String::from_utf8(bytes).map_err(|error| Error::in_file(&self.file.name, error))?;
        Ok(length > 0)
    }

    /// Reads the record that starts on this line. Returns false if a quote in it is never closed,
    /// and then the lines that it swallowed are read again.
    pub fn record(&mut self, delimiter: u8, cells: &mut Cells) -> Result<bool, Error> {
        if !self.text.contains('"') {
            cells.split(&self.text, char::from(delimiter).encode_utf8(&mut [0; 4]));
            return Ok(true);
        }
        let mut unquoter = self.unquoter.take().unwrap_or_else(|| Unquoter::new(delimiter));
        let (first, mut quotes) = (self.number, self.text.matches('"').count());
        let (mut later, mut length) = (Vec::new(), 0);
        let mut closed = unquoter.read(&self.text, cells);
        while !closed && length < LONGEST_ROW && self.advance()? {
            closed = unquoter.read(&self.text, cells);
            (quotes, length) =
                (quotes + self.text.matches('"').count(), length + self.text.len() + 1);
            later.push(self.text.clone());
        }
        unquoter.restart();
        self.unquoter = Some(unquoter);
        // The parser takes the next row's opening quote for the missing one.
        if closed && (later.is_empty() || quotes % 2 == 0) {
            return Ok(true);
        }
        self.open_quotes += 1;
        if self.open_quotes > MOST_OPEN_QUOTES {
            return Err(Error::on_line(&self.file.name, first, "over 100 quotes are never closed"));
        }
        later.into_iter().rev().for_each(|line| self.returned.push_front(line));
        self.number = first;
        Ok(false)
    }
}
