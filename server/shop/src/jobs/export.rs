//! Writes the catalogue, its pictures and its ratings into a folder.

use std::{fs, io, path::PathBuf};

use reelgraph_api::{Code, ExportFormat};
use reelgraph_import::export::{Export, KEPT_ID};
use reelgraph_store::Store;

use crate::{Error, ImageKind, Result, accounts::is_imported, aside, catalogue::Catalogue};

pub async fn export(store: &Store, folder: PathBuf, format: ExportFormat) -> Result<String> {
    let store = store.clone();
    aside(async move {
        let cannot_write = |error: io::Error| {
            Error::fault(format!("cannot write in {}: {error}", folder.display()))
        };
        fs::create_dir_all(&folder).map_err(cannot_write)?;
        if folder.read_dir().map_err(cannot_write)?.next().is_some() {
            let refusal = format!("{} is not empty; export into a new folder", folder.display());
            return Err(Error::refused(Code::Conflict, &refusal));
        }
        let (export, catalogue) =
            (Export { folder: &folder, format }, Catalogue::load(&store).await?);
        write_catalogue(&export, &catalogue).map_err(cannot_write)?;

        let (mut sheet, mut written, mut ratings) =
            (export.ratings().map_err(cannot_write)?, Ok(()), 0);
        let visit = |rating: reelgraph_store::RatingRecord| {
            if written.is_ok() && catalogue.find_film(&rating.film).is_some() {
                let mark = if is_imported(&rating.account) { KEPT_ID } else { "" };
                written = sheet.rating(
                    &format!("{mark}{}", rating.account),
                    &rating.film,
                    rating.stars,
                    rating.at,
                );
                ratings += 1;
            }
        };
        store.each_rating(visit).await?;
        written.and_then(|()| sheet.finish()).map_err(cannot_write)?;

        for kind in [ImageKind::Poster, ImageKind::Still] {
            let pictures: Vec<_> = catalogue
                .films
                .iter()
                .filter_map(|film| Some((&film.id, kind.of(film)?)))
                .collect();
            if pictures.is_empty() {
                continue;
            }
            let mut album = export.album(kind.name()).map_err(cannot_write)?;
            for (film, digest) in pictures {
                if let Some(image) = store.image(digest).await? {
                    album.add(film, &image.media_type, &image.bytes).map_err(cannot_write)?;
                }
            }
            album.finish().map_err(cannot_write)?;
        }
        let (films, facts) = (catalogue.films.len(), catalogue.graph.facts().count());
        Ok(format!(
            "Exported {films} films, {facts} facts and {ratings} ratings to {}.",
            folder.display()
        ))
    })
    .await
}

fn write_catalogue(export: &Export, catalogue: &Catalogue) -> io::Result<()> {
    export.films(&catalogue.films)?;
    let nodes = catalogue
        .all_nodes()
        .map(|node| (&catalogue.node(node).id, catalogue.kind(node), catalogue.name(node)));
    let facts = catalogue.all_films().flat_map(|film| {
        catalogue.billed_links(film).map(move |(relation, node, place)| {
            (
                &catalogue.film(film).id,
                relation,
                &catalogue.node(node).id,
                catalogue.name(node),
                place,
            )
        })
    });
    export.graph(&catalogue.relations, nodes, facts)
}
