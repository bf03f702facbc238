//! Posters and stills, keyed by their digests. Replacing one leaves the old for a while, so
//! that it can be undone.

use std::collections::BTreeMap;

use bytes::Bytes;
use reelgraph_api::Timestamp;
use surrealdb_types::{Value, object, vars};

use crate::{
    Result, Store,
    records::{binary, decode_rows, encode, id, take, take_bytes},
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

    pub async fn image_digests(&self) -> Result<Vec<String>> {
        decode_rows(self.run("SELECT VALUE record::id(id) FROM _picture", vars! {}).await?)
    }

    /// The digests that no film has, each with when that was first seen.
    pub async fn unused_images(&self) -> Result<BTreeMap<String, Timestamp>> {
        Ok(self.setting("unused_pictures").await?.unwrap_or_default())
    }

    pub async fn delete_images(
        &self,
        digests: &[String],
        unused: BTreeMap<String, Timestamp>,
    ) -> Result<()> {
        let records: Vec<_> = digests.iter().map(|digest| id("_picture", digest)).collect();
        let statement =
            "{ DELETE $records; UPSERT _setting:unused_pictures SET value = $unused RETURN NONE; }";
        self.run(statement, vars! { records: records, unused: encode(unused) }).await.map(drop)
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
