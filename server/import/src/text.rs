//! Text files in any common encoding, gzipped or not, read as a stream.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use bytes::Bytes;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::Error;

/// The largest MovieLens file is under half of this.
pub const LARGEST_FILE: u64 = 2 << 30;
pub const LONGEST_ROW: usize = 1 << 20;
const BUFFER: usize = 64 << 10;
/// Guessing an encoding is slow, and this many buffers that are not ASCII are plenty.
const BUFFERS_TO_GUESS_FROM: usize = 32;

pub struct TextFile {
    /// As messages name it.
    pub name: PathBuf,
    contents: Contents,
    pub encoding: &'static Encoding,
}

enum Contents {
    OnDisk(PathBuf),
    InMemory(Bytes),
}

pub fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

pub fn unpacked(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    Ok(if is_gzipped(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    let file = TextFile::open(path)?;
    io::read_to_string(file.reader()?).map_err(|error| file.unreadable(error))
}

impl TextFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_as(path, path)
    }

    pub fn open_as(path: &Path, name: &Path) -> Result<Self, Error> {
        Self::new(name, Contents::OnDisk(path.to_owned()))
    }

    pub fn in_memory(name: &str, bytes: impl Into<Bytes>) -> Result<Self, Error> {
        Self::new(name.as_ref(), Contents::InMemory(bytes.into()))
    }

    pub fn of_utf8(name: &Path, bytes: Vec<u8>) -> Self {
        Self {
            name: name.to_owned(),
            contents: Contents::InMemory(bytes.into()),
            encoding: encoding_rs::UTF_8,
        }
    }

    /// GroupLens itself ships both Latin-1 and UTF-8 under the name movies.dat.
    fn new(name: &Path, contents: Contents) -> Result<Self, Error> {
        let mut file = Self { name: name.to_owned(), contents, encoding: encoding_rs::UTF_8 };
        let mut input = BufReader::with_capacity(BUFFER, file.bytes(usize::MAX)?);
        let (mut detector, mut telling) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
        let mut marked = None;
        while telling < BUFFERS_TO_GUESS_FROM {
            let bytes = input.fill_buf().map_err(|error| file.unreadable(error))?;
            marked.get_or_insert_with(|| Encoding::for_bom(bytes));
            telling += usize::from(detector.feed(bytes, bytes.is_empty()));
            match bytes.len() {
                0 => break,
                length => input.consume(length),
            }
        }
        let guess = || detector.guess(None, Utf8Detection::Allow);
        file.encoding = marked.flatten().map_or_else(guess, |(encoding, _)| encoding);
        Ok(file)
    }

    fn bytes(&self, longest_line: usize) -> Result<Limited, Error> {
        let input = match &self.contents {
            Contents::OnDisk(path) => unpacked(path).map_err(|error| self.unreadable(error))?,
            Contents::InMemory(bytes) => Box::new(Cursor::new(bytes.clone())),
        };
        Ok(Limited { input, read: 0, lines: 0, line_length: 0, longest_line })
    }

    /// Gives UTF-8, with U+FFFD for what is not text.
    pub fn reader(&self) -> Result<impl BufRead + use<>, Error> {
        self.decoded(LONGEST_ROW)
    }

    /// For a caller that bounds what it reads by itself.
    pub fn reader_of_any_lines(&self) -> Result<impl BufRead + use<>, Error> {
        self.decoded(usize::MAX)
    }

    fn decoded(&self, longest_line: usize) -> Result<impl BufRead + use<>, Error> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoder = decoder.encoding(Some(self.encoding)).bom_override(true).strip_bom(true);
        Ok(BufReader::with_capacity(BUFFER, decoder.build(self.bytes(longest_line)?)))
    }

    pub fn is_empty(&self) -> Result<bool, Error> {
        self.reader()?.fill_buf().map(<[u8]>::is_empty).map_err(|error| self.unreadable(error))
    }

    pub fn unreadable(&self, error: io::Error) -> Error {
        Error::in_file(&self.name, format!("cannot read this file: {error}"))
    }
}

struct Limited {
    input: Box<dyn Read>,
    read: u64,
    lines: usize,
    line_length: usize,
    longest_line: usize,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let bytes = &buffer[..length];
        self.read += length as u64;
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        let since_line_end = bytes.iter().rev().position(|byte| b"\r\n".contains(byte));
        self.line_length = since_line_end.unwrap_or(self.line_length + length);
        if self.line_length > self.longest_line {
            return Err(io::Error::other(format!("line {} is longer than 1 MB", self.lines + 1)));
        }
        if self.read >= LARGEST_FILE {
            return Err(io::Error::other("it holds 2 GB or more"));
        }
        Ok(length)
    }
}
