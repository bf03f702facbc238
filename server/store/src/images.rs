//! Posters and stills, keyed by their digests. Replacing one leaves the old, so it can be undone.

use bytes::Bytes;
use surrealdb_types::{Value, object, vars};

use crate::{
    Result, Store,
    records::{binary, id, take, take_bytes},
};

pub struct ImageRecord {
    pub digest: String,
    pub media_type: String,
    pub bytes: Bytes,
}

impl Store {
    pub async fn image(&self, digest: &str) -> Result<Option<ImageRecord>> {
        match self.run("$image.*", vars! { image: id("_picture", digest) }).await? {
            Value::None => Ok(None),
            record => Ok(Some(ImageRecord {
                digest: digest.to_owned(),
                media_type: take(&record, "media_type")?,
                bytes: take_bytes(&record, "bytes")?,
            })),
        }
    }

    pub async fn put_images(&self, images: Vec<ImageRecord>) -> Result<()> {
        let record = |image: ImageRecord| {
            Value::Object(
                object! { id: image.digest, media_type: image.media_type, bytes: binary(image.bytes) },
            )
        };
        let images: Vec<_> = images.into_iter().map(record).collect();
        self.run("INSERT IGNORE INTO _picture $images RETURN NONE", vars! { images: images })
            .await
            .map(drop)
    }
}
