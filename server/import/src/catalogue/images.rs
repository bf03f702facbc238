//! A zip of posters or stills, each named for its film: `posters/318.jpg`.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::PathBuf,
};

use zip::ZipArchive;

use crate::{
    Error, Rejected,
    folder::Entry,
    ids, picture,
    text::{LARGEST_FILE, is_gzipped, unpacked},
};

pub struct Image {
    pub film: u32,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// Images are read one at a time, so that a large archive is never in memory at once.
pub struct Images {
    name: PathBuf,
    archive: ZipArchive<BufReader<File>>,
    /// Each wanted entry's film and place in the archive.
    entries: Vec<(u32, usize)>,
}

impl Images {
    /// Entries that are not named for a film are passed over.
    pub(crate) fn list(
        zip: &Entry,
        mut film_named: impl FnMut(&str) -> Option<u32>,
    ) -> Result<Self, Error> {
        let archive = open(zip).map_err(|error| Error::in_file(&zip.name, error))?;
        let mut entries: Vec<_> = (0..archive.len())
            .filter_map(|index| {
                let name = archive.name_for_index(index)?.ok()?;
                let (stem, _) = name.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
                Some((film_named(stem)?, index))
            })
            .collect();
        entries.sort_unstable();
        let images = Self { name: zip.name.clone(), archive, entries };
        match images.entries.array_windows().find(|[a, b]| a.0 == b.0) {
            Some(&[(_, index), _]) => {
                Err(images.error(index, "another image is for the same film"))
            }
            None => Ok(images),
        }
    }

    /// Sets aside those that cannot be used, and gives each other's film and digest.
    pub(crate) fn check(&mut self, rejected: &mut Rejected) -> Vec<(u32, String)> {
        let mut digests = Vec::new();
        for image in self.read(|_| true) {
            match image {
                Ok(image) => digests.push((image.film, ids::picture_digest(&image.bytes))),
                Err(error) => rejected.add(error),
            }
        }
        self.entries
            .retain(|(film, _)| digests.binary_search_by_key(film, |&(film, _)| film).is_ok());
        digests
    }

    pub fn read(
        &mut self,
        wanted: impl Fn(u32) -> bool + Send,
    ) -> impl Iterator<Item = Result<Image, Error>> + Send {
        let entries = self.entries.clone().into_iter().filter(move |&(film, _)| wanted(film));
        entries
            .map(|(film, index)| self.image(film, index).map_err(|cause| self.error(index, cause)))
    }

    fn image(&mut self, film: u32, index: usize) -> Result<Image, Box<dyn std::error::Error>> {
        let mut bytes = Vec::new();
        self.archive
            .by_index(index)?
            .take(picture::LARGEST_BYTES as u64)
            .read_to_end(&mut bytes)?;
        Ok(Image { film, media_type: picture::media_type(&bytes)?, bytes })
    }

    fn error(&self, index: usize, cause: impl std::fmt::Display) -> Error {
        let inner = self.archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
        Error { place: format!("{}, {inner}", self.name.display()), cause: cause.to_string() }
    }
}

fn open(zip: &Entry) -> Result<ZipArchive<BufReader<File>>, Box<dyn std::error::Error>> {
    let mut file = File::open(&zip.path)?;
    // A zip is read out of order, which a gzip stream does not allow.
    if is_gzipped(&zip.path) {
        file = tempfile::tempfile()?;
        io::copy(&mut unpacked(&zip.path)?.take(LARGEST_FILE), &mut file)?;
    }
    Ok(crate::folder::open_zip(BufReader::new(file))?)
}
