//! A zip of posters or stills, each named for its film: `posters/318.jpg`.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
};

use zip::ZipArchive;

use super::MovieId;
use crate::{
    Error,
    folder::{is_gzipped, read_whole},
    picture,
};

pub struct Image {
    pub movie: MovieId,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// An archive that has been checked. Images are read again one at a time, so that a large one
/// is never in memory at once.
pub struct Images {
    path: PathBuf,
    /// Each wanted entry's film and place in the archive.
    entries: Vec<(MovieId, usize)>,
}

impl Images {
    /// Entries that are not named for a film are passed over.
    pub(crate) fn check(
        path: &Path,
        film_named: impl Fn(&str) -> Option<MovieId>,
    ) -> Result<Self, Error> {
        let archive = open(path)?;
        let mut entries: Vec<_> = (0..archive.len())
            .filter_map(|index| {
                let name = archive.name_for_index(index)?.ok()?;
                let (stem, _) = name.rsplit(['/', '\\']).next()?.split_once('.')?;
                Some((film_named(stem)?, index))
            })
            .collect();
        entries.sort_unstable();
        if let Some([(movie, _), _]) = entries.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(Error::in_file(path, format!("there are two images for film {movie}")));
        }
        let images = Self { path: path.to_owned(), entries };
        images.read()?.try_for_each(|image| image.map(drop))?;
        Ok(images)
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn read(&self) -> Result<impl Iterator<Item = Result<Image, Error>> + Send, Error> {
        let mut archive = open(&self.path)?;
        Ok(self.entries.iter().map(move |&(movie, index)| {
            read_image(&mut archive, movie, index).map_err(|cause| {
                Error::in_file(&self.path, format!("the image of film {movie}: {cause}"))
            })
        }))
    }
}

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

type Archive = ZipArchive<Box<dyn Source>>;

fn open(path: &Path) -> Result<Archive, Error> {
    // A zip is read out of order, which a gzip stream does not allow.
    let source: Box<dyn Source> = match is_gzipped(path) {
        true => Box::new(Cursor::new(read_whole(path)?)),
        false => {
            Box::new(BufReader::new(File::open(path).map_err(|error| Error::in_file(path, error))?))
        }
    };
    ZipArchive::new(source).map_err(|error| Error::in_file(path, error))
}

fn read_image(
    archive: &mut Archive,
    movie: MovieId,
    index: usize,
) -> Result<Image, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    archive.by_index(index)?.take(picture::LARGEST_BYTES as u64).read_to_end(&mut bytes)?;
    let media_type = picture::media_type(&bytes)?;
    Ok(Image { movie, media_type, bytes })
}
