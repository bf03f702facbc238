//! Posters and stills.

use bytes::Bytes;
use reelgraph_api::{Code, FilmId, POSTER_WIDTHS};
use reelgraph_import::picture::narrowed;
use reelgraph_store::FilmRecord;
use tokio::sync::{OnceCell, Semaphore};

use crate::{Error, Result, Shop, blocking, poster, recent::Recent};

/// Decoding the largest picture that is allowed takes 200 MB.
static RESIZERS: Semaphore = Semaphore::const_new(2);

/// JPEGs by digest and width. `None` where the stored picture is no wider.
pub type Thumbnails = Recent<(String, u32), OnceCell<Option<Bytes>>, 500>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageKind {
    Poster,
    Still,
}

impl ImageKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Poster => "poster",
            Self::Still => "still",
        }
    }

    /// The digest of the film's own.
    pub(crate) fn of(self, film: &FilmRecord) -> Option<&String> {
        match self {
            Self::Poster => film.poster.as_ref(),
            Self::Still => film.still.as_ref(),
        }
    }

    /// Twice the width and height at which a page shows it.
    pub(crate) fn largest(self) -> [u32; 2] {
        match self {
            Self::Poster => [600, 900],
            Self::Still => [2400, 1350],
        }
    }
}

pub struct Picture {
    pub media_type: String,
    pub bytes: Bytes,
    /// The `v` of the picture's current URL.
    pub version: String,
}

impl Shop {
    pub async fn picture(
        &self,
        id: &FilmId,
        kind: ImageKind,
        width: Option<u32>,
    ) -> Result<Picture> {
        if width.is_some_and(|width| !POSTER_WIDTHS.contains(&width)) {
            return Err(Error::in_field(
                Code::Invalid,
                "w",
                format!("must be one of {POSTER_WIDTHS:?}"),
            ));
        }
        let view = self.view();
        let film = view.require_film("id", id)?;
        let missing = || Error::refused(Code::NotFound, "this film has no such picture");
        let version = view.picture_version(film, kind).ok_or_else(missing)?;
        if kind.of(view.catalogue.film(film)).is_none() {
            let bytes = poster::draw(&view.poster_brief(film)).into();
            return Ok(Picture { media_type: "image/svg+xml".to_owned(), bytes, version });
        }
        let stored = async || self.store().image(&version).await?.ok_or_else(missing);
        if let Some(width) = width {
            let make = async || {
                let turn = RESIZERS.acquire().await.map_err(Error::fault)?;
                let whole = stored().await?.bytes;
                blocking(move || (narrowed(&whole, width).map(Bytes::from), turn).0).await
            };
            let thumbnail = self.0.thumbnails.get_or_default(&(version.clone(), width));
            if let Some(bytes) = thumbnail.get_or_try_init(make).await?.clone() {
                return Ok(Picture { media_type: "image/jpeg".to_owned(), bytes, version });
            }
        }
        let image = stored().await?;
        Ok(Picture { media_type: image.media_type, bytes: image.bytes, version })
    }
}
