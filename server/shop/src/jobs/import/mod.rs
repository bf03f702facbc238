//! Reads a catalogue, works out what is new in it, and writes that.

mod identity;
mod plan;
mod ratings;
mod report;
mod writing;

use std::path::{Path, PathBuf};

use reelgraph_api::{Code, DataSet, FetchOrder, ImportOptions, MEANINGS, column_meanings};
use reelgraph_import::{
    self as files, catalogue, ids,
    services::{Addresses, grouplens},
    starter,
};
use reelgraph_store::Store;

use self::plan::Plan;
use super::Watch;
use crate::{Error, Result, blocking, catalogue::Catalogue};

/// No folder's name becomes this, as a slug has no underscore.
pub const STARTER_SOURCE: &str = "starter_catalogue";
const HOLDS_DEMO: &str = "This store holds the demo, whose simulated shoppers would mix with real \
                          data. Nothing was imported. Use a new data folder.";

pub(super) struct Import {
    /// Its raters' ids start with this, unless they turn out to be those of an earlier import.
    pub source: String,
    /// The owner has said so, and the raters need no comparing.
    pub source_is_given: bool,
    pub dry_run: bool,
}

/// The names of imports that were cut short.
pub async fn unfinished_imports(store: &Store) -> Result<Vec<String>> {
    Ok(store
        .sources()
        .await?
        .into_iter()
        .filter(|source| !source.finished)
        .map(|source| source.name)
        .collect())
}

pub async fn holds_starter(store: &Store) -> Result<bool> {
    Ok(store.sources().await?.iter().any(|source| source.name == STARTER_SOURCE))
}

/// Whether the store is empty, or was cut short while loading the starter catalogue.
pub async fn needs_starter(store: &Store) -> Result<bool> {
    Ok(match &store.sources().await?[..] {
        [] => store.last_change().await? == 0,
        [only] => only.name == STARTER_SOURCE && !only.finished,
        _ => false,
    })
}

pub(super) fn check(options: &ImportOptions) -> Result<()> {
    if options.rating_scale == Some(0) {
        return Err(Error::in_field(Code::Invalid, "rating_scale", "must be from 1 to 255"));
    }
    if let Err(line) = column_meanings(options.columns.as_deref().unwrap_or_default()) {
        let fault = format!(
            "has {line:.60}, but each must be NAME=MEANING, with one of: {}",
            MEANINGS.join(", ")
        );
        return Err(Error::in_field(Code::Invalid, "columns", fault));
    }
    match options.source.as_deref().map(ids::slug).is_some_and(|source| source.is_empty()) {
        true => Err(Error::in_field(Code::Invalid, "source", "must have a letter or digit")),
        false => Ok(()),
    }
}

pub(super) async fn starter(store: &Store, watch: Watch<'_>) -> Result<String> {
    let import =
        Import { source: STARTER_SOURCE.to_owned(), source_is_given: true, dry_run: false };
    import.run(store, |_| starter::catalogue(), watch).await
}

pub(super) async fn files(
    store: &Store,
    path: PathBuf,
    name: PathBuf,
    options: ImportOptions,
    watch: Watch<'_>,
) -> Result<String> {
    check(&options)?;
    let own_name = if path.is_dir() { path.file_name() } else { name.file_prefix() };
    let source = ids::slug(
        &options.source.clone().unwrap_or(own_name.unwrap_or_default().display().to_string()),
    );
    let source = if source.is_empty() { "import".to_owned() } else { source };
    let import =
        Import { source, source_is_given: options.source.is_some(), dry_run: options.dry_run };
    import.run(store, move |stock| catalogue::read(&path, &name, stock, &options), watch).await
}

pub(super) async fn fetched(
    store: &Store,
    order: FetchOrder,
    addresses: Addresses,
    watch: Watch<'_>,
) -> Result<String> {
    let FetchOrder { data_set, dry_run } = order;
    watch.say(&format!("Downloading {}.zip", data_set.stem()));
    let downloads = blocking(move || {
        let folder = files::scratch_folder()?;
        let download = |data_set| grouplens::download(&addresses, data_set, folder.path());
        // MovieLens 1M has no IMDb or TMDB ids, and `enrich` needs them.
        let links = (data_set == DataSet::MovieLens1M).then(|| download(DataSet::MovieLensSmall));
        Ok::<_, Error>((download(data_set)?, links.transpose()?, folder))
    });
    let (zip, links, _folder) = watch.unless_cancelled(downloads).await??;
    let read = move |stock: &Catalogue| {
        let name = Path::new(zip.file_name().unwrap_or_default());
        catalogue::read_with_links(&zip, name, links.as_deref(), stock, &ImportOptions::default())
    };
    Import { source: data_set.stem().to_owned(), source_is_given: false, dry_run }
        .run(store, read, watch)
        .await
}

impl Import {
    /// Adds and updates. It never deletes, and never reverses what an admin did.
    pub(super) async fn run(
        self,
        store: &Store,
        read: impl FnOnce(&Catalogue) -> Result<catalogue::Catalogue, files::Error> + Send + 'static,
        watch: Watch<'_>,
    ) -> Result<String> {
        if !self.dry_run {
            store.lock_catalogue(true).await?;
        }
        watch.say("Reading");
        let planned = async {
            let before = Catalogue::load(store).await?;
            let (files, before) = blocking(move || (read(&before), before)).await?;
            Plan::of(files?, &before, &self, store).await
        };
        let plan = watch.unless_cancelled(planned).await?;
        let adds_data = !plan.films.added.is_empty() || !plan.files.ratings.is_empty();
        if adds_data && self.source != STARTER_SOURCE && holds_starter(store).await? {
            return Err(Error::refused(Code::Conflict, HOLDS_DEMO));
        }
        let report = plan.report(self.dry_run);
        if !self.dry_run {
            plan.write(store, watch).await?;
            store.lock_catalogue(false).await?;
        }
        Ok(report)
    }
}
