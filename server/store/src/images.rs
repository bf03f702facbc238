//! Posters and stills.

use bytes::Bytes;
use reelgraph_api::FilmId;
use surrealdb_types::{RecordId, Value, object, vars};

use crate::{
    Result, Store,
    records::{pair_id, take},
};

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

    fn id(self, film: &FilmId) -> RecordId {
        pair_id("_image", film, self.name())
    }
}

pub struct ImageRecord {
    pub media_type: String,
    pub bytes: Bytes,
}

impl Store {
    pub async fn image(&self, kind: ImageKind, film: &FilmId) -> Result<Option<ImageRecord>> {
        match self.run("SELECT * FROM ONLY $image", vars! { image: kind.id(film) }).await? {
            Value::None => Ok(None),
            record => Ok(Some(ImageRecord {
                media_type: take(&record, "media_type")?,
                bytes: take::<surrealdb_types::Bytes>(&record, "bytes")?.into_inner(),
            })),
        }
    }

    pub async fn put_images(
        &self,
        kind: ImageKind,
        images: Vec<(FilmId, ImageRecord)>,
    ) -> Result<()> {
        let record = |(film, image): (FilmId, ImageRecord)| {
            let bytes = surrealdb_types::Bytes::from(image.bytes);
            Value::Object(
                object! { id: kind.id(&film), media_type: image.media_type, bytes: bytes },
            )
        };
        let statement = "INSERT INTO _image $images \
            ON DUPLICATE KEY UPDATE media_type = $input.media_type, bytes = $input.bytes RETURN NONE";
        self.run(statement, vars! { images: images.into_iter().map(record).collect::<Vec<_>>() })
            .await
            .map(drop)
    }
}
