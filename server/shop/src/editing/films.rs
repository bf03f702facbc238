//! The film form, and pictures.

use std::collections::{HashMap, HashSet};

use reelgraph_api::{
    Code, CreditDraft, EditableFilm, Film, FilmDraft, FilmId, FilmRevision, Lookup, NodeId, Page,
    PageQuery, USUAL_RELATIONS,
};
use reelgraph_import::{ids::picture_digest, picture};
use reelgraph_recommend::Item;
use reelgraph_store::{FilmRecord, ImageRecord, Relation};

use super::{Draft, Proposal, draft::tidy};
use crate::{
    Error, ImageKind, Result, Shop, blocking, catalogue::Catalogue, paging::page_of, unique,
};

const MOST_CREDITS: usize = 1000;

impl Shop {
    /// Every film, the withdrawn too, by title or by how well it matches.
    pub fn stock(&self, lookup: &Lookup, page: &PageQuery) -> Result<Page<Film>> {
        let view = self.view();
        let films = match lookup.q.trim() {
            "" => view.by_title().to_vec(),
            query => view.search.films(&view, crate::search::checked(query)?),
        };
        let keep = |&film: &Item| {
            lookup.kind.as_deref() != Some("withdrawn") || view.catalogue.film(film).withdrawn
        };
        page_of(&films, page, keep, |&film| view.show(film))
    }

    pub async fn editable_film(&self, id: &FilmId) -> Result<EditableFilm> {
        let view = self.view();
        let film = view.require_film("id", id)?;
        let draft = draft_of(&view.catalogue, film);
        Ok(EditableFilm {
            id: id.clone(),
            overrides: self.shown_overrides(&view.catalogue, film).await?,
            version: version(&draft),
            film: draft,
            poster_url: view.show(film).poster_url,
            has_poster: view.catalogue.film(film).poster.is_some(),
            still_url: view.picture_url(film, ImageKind::Still),
        })
    }

    pub async fn add_film(&self, by: &str, film: FilmDraft) -> Result<EditableFilm> {
        let id = FilmId::from(format!("f{}", unique::random(10)));
        let blank = FilmRecord::new(id.clone(), String::new(), film.price_cents);
        self.change(by, move |catalogue| propose(catalogue, blank, film, "Added")).await?;
        self.editable_film(&id).await
    }

    pub async fn revise_film(
        &self,
        by: &str,
        id: FilmId,
        revision: FilmRevision,
    ) -> Result<EditableFilm> {
        self.change_film(by, id, move |catalogue, film| {
            let stored = catalogue.film(film);
            if version(&draft_of(catalogue, film)) != revision.version {
                return Err(Error::in_field(
                    Code::Conflict,
                    "version",
                    "is out of date: someone else has changed this film",
                ));
            }
            let verb = match (stored.withdrawn, revision.film.withdrawn) {
                (false, true) => "Withdrew",
                (true, false) => "Restocked",
                _ => "Edited",
            };
            propose(catalogue, stored.clone(), revision.film, verb)
        })
        .await
    }

    /// Refused while anyone owns it. Its ratings come back if this is undone.
    pub async fn delete_film(&self, by: &str, id: FilmId) -> Result<()> {
        self.view().require_film("id", &id)?;
        self.edit_graph(by, reelgraph_api::GraphEdit::DeleteNode { id: id.to_string() })
            .await
            .map(drop)
    }

    /// `None` removes the picture.
    pub async fn set_picture(
        &self,
        by: &str,
        id: FilmId,
        kind: ImageKind,
        file: Option<bytes::Bytes>,
    ) -> Result<EditableFilm> {
        self.view().require_film("id", &id)?;
        let mut digest = None;
        if let Some(file) = file {
            let jpeg = blocking(move || picture::fitted(&file, kind.largest())).await?;
            let bytes = jpeg.map_err(|fault| {
                Error::refused(Code::Invalid, &format!("this picture cannot be used: {fault}"))
            })?;
            let image = ImageRecord {
                digest: picture_digest(&bytes),
                media_type: "image/jpeg".to_owned(),
                bytes: bytes.into(),
            };
            digest = Some(image.digest.clone());
            self.store().put_images(vec![image]).await?;
        }
        self.change_film(by, id, move |catalogue, film| {
            let (mut draft, mut film) = (Draft::new(catalogue), catalogue.film(film).clone());
            let summary = format!(
                "{} the {} of {}",
                if digest.is_some() { "Uploaded" } else { "Removed" },
                kind.name(),
                film.title
            );
            *if kind == ImageKind::Poster { &mut film.poster } else { &mut film.still } = digest;
            draft.put_film(film);
            Ok(draft.propose(summary))
        })
        .await
    }

    async fn change_film(
        &self,
        by: &str,
        id: FilmId,
        propose: impl FnOnce(&Catalogue, Item) -> Result<Proposal> + Send + 'static,
    ) -> Result<EditableFilm> {
        let wanted = id.clone();
        self.change(by, move |catalogue| {
            propose(catalogue, crate::view::require_film(catalogue, "id", &wanted)?)
        })
        .await?;
        self.editable_film(&id).await
    }
}

fn version(film: &FilmDraft) -> String {
    unique::digest(serde_json::to_vec(film).expect("a film serialises"), 16)
}

fn draft_of(catalogue: &Catalogue, film: Item) -> FilmDraft {
    let credit = |(relation, node): (&Relation, _)| CreditDraft {
        relation: relation.name.clone(),
        name: catalogue.name(node).to_owned(),
        node: Some(catalogue.node(node).id.clone()),
    };
    let FilmRecord {
        title,
        alternative_titles,
        year,
        runtime_minutes,
        price_cents,
        summary,
        trailer_url,
        watch_url,
        withdrawn,
        ..
    } = catalogue.film(film).clone();
    let credits = catalogue.links(film).map(credit).collect();
    FilmDraft {
        title,
        alternative_titles,
        year,
        runtime_minutes,
        price_cents,
        summary,
        trailer_url,
        watch_url,
        withdrawn,
        credits,
    }
}

fn propose(
    catalogue: &Catalogue,
    stored: FilmRecord,
    film: FilmDraft,
    verb: &str,
) -> Result<Proposal> {
    let filled = |text: Option<String>| {
        text.map(|text| text.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty())
    };
    let titles = film.alternative_titles.iter().filter(|title| !title.trim().is_empty());
    let record = FilmRecord {
        title: tidy("title", &film.title)?,
        alternative_titles: titles
            .map(|title| tidy("alternative_titles", title))
            .collect::<Result<_>>()?,
        year: film.year,
        runtime_minutes: film.runtime_minutes,
        price_cents: film.price_cents,
        summary: filled(film.summary),
        trailer_url: filled(film.trailer_url),
        watch_url: filled(film.watch_url),
        withdrawn: film.withdrawn,
        ..stored
    };
    let (mut draft, summary) = (Draft::new(catalogue), format!("{verb} {}", record.title));
    set_credits(&mut draft, &record.id, &film.credits)?;
    draft.put_film(record);
    Ok(draft.propose(summary))
}

/// An edge keeps its stored place while that still puts it after the one before.
fn set_credits(draft: &mut Draft, film: &FilmId, credits: &[CreditDraft]) -> Result<()> {
    let catalogue = draft.catalogue;
    if credits.len() > MOST_CREDITS {
        return Err(Error::in_field(Code::Invalid, "credits", "must be at most 1,000"));
    }
    let (mut wanted, mut next_places) = (HashSet::new(), HashMap::new());
    for credit in credits {
        let relation = relation_named(draft, &credit.relation)?;
        let node = node_for(draft, &relation, credit)?;
        if wanted.insert((relation.name.clone(), node.clone())) {
            let next: &mut u32 = next_places.entry(relation.name.clone()).or_default();
            let place =
                catalogue.place(&relation, film, &node).map_or(*next, |stored| stored.max(*next));
            *next = place.saturating_add(1);
            draft.set_edge(&relation, film, &node, Some(place));
        }
    }
    for (relation, node) in
        catalogue.find_film(film).into_iter().flat_map(|film| catalogue.links(film))
    {
        let node = &catalogue.node(node).id;
        if !wanted.contains(&(relation.name.clone(), node.clone())) {
            draft.set_edge(relation, film, node, None);
        }
    }
    Ok(())
}

fn relation_named(draft: &mut Draft, name: &str) -> Result<Relation> {
    if let Some(number) = draft.catalogue.find_relation(name) {
        return Ok(draft.catalogue.relations[number].clone());
    }
    let unknown = || {
        Error::in_field(
            Code::Invalid,
            "credits",
            format!("name the relation {name:.50}, which the graph does not have"),
        )
    };
    let (_, kind) =
        USUAL_RELATIONS.into_iter().find(|&(usual, _)| usual == name).ok_or_else(unknown)?;
    let relation = Relation { name: name.to_owned(), kind: kind.to_owned() };
    draft.add_relation(relation.clone());
    Ok(relation)
}

fn node_for(draft: &mut Draft, relation: &Relation, credit: &CreditDraft) -> Result<NodeId> {
    if let Some(id) = &credit.node {
        return Ok(id.clone());
    }
    let (catalogue, name) = (draft.catalogue, tidy("credits", &credit.name)?);
    let mut named = catalogue
        .nodes_of_kind(&relation.kind)
        .filter(|&node| catalogue.name(node).eq_ignore_ascii_case(&name));
    match (named.next(), named.next()) {
        (None, _) => Ok(draft.add_node(&relation.kind, name)),
        (Some(node), None) => Ok(catalogue.node(node).id.clone()),
        _ => Err(Error::in_field(
            Code::Invalid,
            "credits",
            format!("name {name}, of whom there are several; pick one"),
        )),
    }
}
