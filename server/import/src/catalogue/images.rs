//! A folder or zip of posters or stills, each named for its film: `posters/318.jpg`.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::PathBuf,
};

use zip::ZipArchive;

use crate::{
    Error, Rejected,
    folder::{Entry, open_zip},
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
    /// `None` for a folder.
    archive: Option<ZipArchive<BufReader<File>>>,
    /// Within the folder or the archive.
    paths: Vec<String>,
    /// Each wanted entry's film and place in `paths`.
    entries: Vec<(u32, usize)>,
}

impl Images {
    /// Entries that are not named for a film are passed over, as are those not `within` a folder of that name.
    pub(crate) fn list(
        zip: &Entry,
        within: Option<&str>,
        mut film_named: impl FnMut(&str) -> Option<u32>,
    ) -> Result<Self, Error> {
        let (archive, paths) = open(zip).map_err(|error| Error::in_file(&zip.name, error))?;
        let film_of = |(index, path): (usize, &String)| {
            let mut parts = path.rsplit(['/', '\\']);
            let ((stem, _), folder) =
                (parts.next()?.rsplit_once('.')?, parts.next().unwrap_or_default());
            within.is_none_or(|name| folder.eq_ignore_ascii_case(name)).then_some(())?;
            Some((film_named(stem)?, index))
        };
        let mut entries: Vec<_> = paths.iter().enumerate().filter_map(film_of).collect();
        entries.sort_unstable();
        let images = Self { name: zip.name.clone(), archive, paths, entries };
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
        let (mut bytes, most) = (Vec::new(), picture::LARGEST_BYTES as u64);
        match &mut self.archive {
            Some(archive) => archive.by_index(index)?.take(most).read_to_end(&mut bytes)?,
            None => File::open(self.name.join(&self.paths[index]))?
                .take(most)
                .read_to_end(&mut bytes)?,
        };
        Ok(Image { film, media_type: picture::media_type(&bytes)?, bytes })
    }

    fn error(&self, index: usize, cause: impl std::fmt::Display) -> Error {
        let inner = &self.paths[index];
        Error { place: format!("{}, {inner}", self.name.display()), cause: cause.to_string() }
    }
}

type Listing = (Option<ZipArchive<BufReader<File>>>, Vec<String>);

fn open(zip: &Entry) -> Result<Listing, Box<dyn std::error::Error>> {
    if zip.path.is_dir() {
        let names = zip.path.read_dir()?.map(|found| Ok(found?.file_name().display().to_string()));
        return Ok((None, names.collect::<io::Result<_>>()?));
    }
    let mut file = File::open(&zip.path)?;
    // A zip is read out of order, which a gzip stream does not allow.
    if is_gzipped(&zip.path) {
        file = tempfile::tempfile()?;
        io::copy(&mut unpacked(&zip.path)?.take(LARGEST_FILE), &mut file)?;
    }
    let archive = open_zip(BufReader::new(file))?;
    let name =
        |index| archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().to_string();
    let paths = (0..archive.len()).map(name).collect();
    Ok((Some(archive), paths))
}
