//! Finds input files and reads them as text, gzipped or not.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::read::MultiGzDecoder;

use crate::Error;

/// The largest MovieLens file is under half of this.
const LARGEST_FILE: u64 = 2 << 30;

pub struct Folder {
    pub path: PathBuf,
    /// Each file's name in lower case and without `.gz`, and its path.
    files: Vec<(String, PathBuf)>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |error| Error::in_file(path, format!("cannot open this folder: {error}"));
        let mut files = Vec::new();
        for entry in path.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            // macOS leaves a `._name` beside each file on other file systems.
            if !name.starts_with('.') {
                files.push((name.trim_end_matches(".gz").to_owned(), entry.path()));
            }
        }
        files.sort();
        Ok(Self { path: path.to_owned(), files })
    }

    /// The one file whose name passes `wanted`. Two are an error: either might be the stale one.
    pub fn find(&self, wanted: impl Fn(&str) -> bool) -> Result<Option<&Path>, Error> {
        let mut found = self.files.iter().filter(|(name, _)| wanted(name)).map(|(_, path)| &**path);
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => Err(Error::in_file(
                one,
                format!("{} holds the same kind of data; remove one of the two", other.display()),
            )),
            (one, _) => Ok(one),
        }
    }
}

pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
}

pub fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

pub fn read_whole(path: &Path) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::in_file(path, format!("cannot read this file: {error}"));
    let file = File::open(path).map_err(unreadable)?;
    let reader: Box<dyn Read> =
        if is_gzipped(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut bytes = Vec::new();
    match reader.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(unreadable)? as u64 {
        LARGEST_FILE => Err(Error::in_file(path, "files of 2 GB or more cannot be read")),
        _ => Ok(bytes),
    }
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = read_whole(path)?;
        // GroupLens itself ships both Latin-1 and UTF-8 under the name movies.dat.
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        let (text, encoding, damaged) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
        if damaged {
            return Err(Error::in_file(
                path,
                format!("some of this file is not {} text", encoding.name()),
            ));
        }
        Ok(Self { path: path.to_owned(), text: text.into_owned() })
    }
}
