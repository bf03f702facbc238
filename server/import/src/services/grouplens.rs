//! Downloads MovieLens.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use reelgraph_api::DataSet;

use super::{Addresses, polite::Client};
use crate::Error;

/// The larger of the two is 6 MB.
const LARGEST_ZIP: u64 = 100 << 20;

/// Returns the path of the zip, in `folder`.
pub fn download(addresses: &Addresses, data_set: DataSet, folder: &Path) -> Result<PathBuf, Error> {
    let (client, name) =
        (Client::new("GroupLens", addresses, Duration::ZERO), format!("{}.zip", data_set.stem()));
    let (url, path) = (format!("{}/{name}", addresses.grouplens), folder.join(&name));
    let saved = client.fetch(
        |agent| agent.get(&url).call(),
        |body| {
            Ok(io::copy(
                &mut body.with_config().limit(LARGEST_ZIP).reader(),
                &mut File::create(&path)?,
            )?)
        },
    )?;
    saved.map(|_| path).ok_or_else(|| client.error(format!("there is nothing at {url}")))
}
