//! A zip of posters or stills, each named for its film: `posters/318.jpg`.

use std::{
    fs::File,
    io::{BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
};

use imagesize::ImageType;
use zip::ZipArchive;

use super::{MovieId, films::Films};
use crate::{
    Error,
    folder::{is_gzipped, read_whole},
};

const LARGEST_IMAGE: u64 = 10 << 20;
const MOST_PIXELS: usize = 50_000_000;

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
    /// Entries that are not named for one of `films` are passed over.
    pub(super) fn check(path: &Path, films: &Films) -> Result<Self, Error> {
        let archive = open(path)?;
        let mut entries: Vec<_> = (0..archive.len())
            .filter_map(|index| {
                let name = archive.name_for_index(index)?.ok()?;
                let (stem, _) = name.rsplit(['/', '\\']).next()?.split_once('.')?;
                Some((stem.parse().ok().filter(|movie| films.contains_key(movie))?, index))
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
    if archive.by_index(index)?.take(LARGEST_IMAGE).read_to_end(&mut bytes)? as u64 == LARGEST_IMAGE
    {
        return Err("it is 10 MB or more".into());
    }
    let media_type = match imagesize::image_type(&bytes) {
        Ok(ImageType::Jpeg) => "image/jpeg",
        Ok(ImageType::Png) => "image/png",
        Ok(ImageType::Webp) => "image/webp",
        _ => return Err("it is not a JPEG, PNG or WebP file".into()),
    };
    let size = imagesize::blob_size(&bytes)?;
    if size.width.saturating_mul(size.height) > MOST_PIXELS {
        return Err("it has over 50 million pixels".into());
    }
    Ok(Image { movie, media_type, bytes })
}
