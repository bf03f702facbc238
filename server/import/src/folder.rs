//! Finds input files: in a folder, in a zip, or one alone.

use std::{
    fs::{File, Permissions},
    io::{self, BufReader, Read, Seek},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use zip::{ZipArchive, result::ZipError};

use crate::{
    Error,
    text::{LARGEST_FILE, TextFile},
};

const LARGEST_UNPACKED: u64 = 4 << 30;

/// A temporary folder that no other user can enter.
pub fn scratch_folder() -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("reelgraph-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
}

pub struct Folder {
    /// As messages name it.
    pub name: PathBuf,
    entries: Vec<Entry>,
    /// Holds a zip's files until this is dropped.
    unpacked: Option<TempDir>,
    /// The keys of those that were not unpacked.
    left_packed: Vec<String>,
}

pub struct Entry {
    /// The file's name in lower case, without `.gz`.
    pub key: String,
    pub path: PathBuf,
    pub name: PathBuf,
}

impl Entry {
    fn new(path: PathBuf, name: PathBuf) -> Self {
        let key = name.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Self { key: key.trim_end_matches(".gz").to_owned(), path, name }
    }

    pub fn text(&self) -> Result<TextFile, Error> {
        TextFile::open_as(&self.path, &self.name)
    }

    /// macOS leaves a `._name` beside each file on other file systems.
    fn is_hidden(&self) -> bool {
        self.key.starts_with('.')
    }
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |error| Error::in_file(path, format!("cannot open this folder: {error}"));
        let mut entries = Vec::new();
        for found in path.read_dir().map_err(unreadable)? {
            let path = found.map_err(unreadable)?.path();
            entries.extend(Some(Entry::new(path.clone(), path)).filter(|entry| !entry.is_hidden()));
        }
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(Self { name: path.to_owned(), entries, unpacked: None, left_packed: Vec::new() })
    }

    pub fn of_file(path: &Path, name: &Path) -> Self {
        let entries = vec![Entry::new(path.to_owned(), name.to_owned())];
        Self { name: name.to_owned(), entries, unpacked: None, left_packed: Vec::new() }
    }

    /// Unpacks the files whose keys are `wanted`, whichever folder of the zip they are in.
    pub fn of_zip(path: &Path, name: &Path, wanted: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let unpack = || -> Result<Self, Box<dyn std::error::Error>> {
            let mut archive = open_zip(BufReader::new(File::open(path)?))?;
            if archive.decompressed_size().is_some_and(|size| size > LARGEST_UNPACKED.into()) {
                return Err("it unpacks to over 4 GB".into());
            }
            let (unpacked, mut entries, mut room) =
                (scratch_folder()?, Vec::new(), LARGEST_UNPACKED);
            let mut left_packed = Vec::new();
            for index in 0..archive.len() {
                let file = archive.by_index(index)?;
                let inner = PathBuf::from(file.name()?.replace('\\', "/"));
                let ending = inner.extension().filter(|ending| ending.eq_ignore_ascii_case("gz"));
                let path = unpacked
                    .path()
                    .join(index.to_string())
                    .with_extension(ending.unwrap_or_default());
                let entry = Entry::new(path, inner);
                if !file.is_file() || entry.is_hidden() || !wanted(&entry.key) {
                    left_packed.extend((!entry.is_hidden()).then_some(entry.key));
                    continue;
                }
                // A zip may understate its sizes.
                let most = room.min(LARGEST_FILE);
                if file.size() >= most
                    || io::copy(&mut file.take(most), &mut File::create(&entry.path)?)? == most
                {
                    return Err(format!(
                        "{} unpacks to more than may be read",
                        entry.name.display()
                    )
                    .into());
                }
                room -= entry.path.metadata()?.len();
                entries.push(entry);
            }
            Ok(Self { name: name.to_owned(), entries, unpacked: Some(unpacked), left_packed })
        };
        unpack().map_err(|cause| Error::in_file(name, cause))
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().map(|entry| &entry.key).chain(&self.left_packed)
    }

    pub fn into_unpacked(self) -> Option<TempDir> {
        self.unpacked
    }

    /// The one file whose key passes `wanted`. Two are an error: either might be the stale one.
    pub fn find(&self, wanted: impl Fn(&str) -> bool) -> Result<Option<&Entry>, Error> {
        let mut found = self.entries.iter().filter(|entry| wanted(&entry.key));
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => Err(Error::in_file(
                &one.name,
                format!(
                    "{} holds the same kind of data; remove one of the two",
                    other.name.display()
                ),
            )),
            (one, _) => Ok(one),
        }
    }
}

/// The library's words for a broken zip name the parts of its format.
pub fn open_zip<R: Read + Seek>(reader: R) -> Result<ZipArchive<R>, String> {
    ZipArchive::new(reader).map_err(|error| match error {
        ZipError::InvalidArchive(_) => {
            "it is not a whole zip file; download or save it again".into()
        }
        other => other.to_string(),
    })
}
