//! Writes a plan, in an order that leaves the store sound wherever it is cut short.

use reelgraph_import::ids::picture_digest;
use reelgraph_store::{Change, EdgeRecord, Effect, ImageRecord, NodeRecord, RatingRecord, Store};

use super::plan::Plan;
use crate::{
    Result,
    jobs::{Chunks, Watch},
    now,
};

/// Records to a transaction. Larger ones gain no speed, and hold more memory.
const CHUNK: usize = 2000;
const IMAGE_BYTES_PER_WRITE: usize = 4 << 20;

impl Plan {
    pub async fn write(mut self, store: &Store, watch: Watch<'_>) -> Result<()> {
        if self.changes_nothing() {
            return Ok(());
        }
        self.source.finished = false;
        store.put_source(&self.source, None).await?;
        let written = watch.unless_cancelled(async {
            self.write_pictures(store, watch).await?;
            self.write_graph(store, watch).await?;
            self.write_ratings(store, watch).await
        });
        let written = written.await;
        self.source.finished = written.is_ok();
        let change = Change {
            at: now(),
            by: watch.by.to_owned(),
            summary: format!(
                "Imported {}{}",
                if written.is_ok() { "" } else { "part of " },
                self.source.name
            ),
            effect: Effect::Reload,
            shown: Default::default(),
            undone_by: None,
        };
        written.and(store.put_source(&self.source, Some(change)).await.map_err(Into::into))
    }

    async fn write_pictures(&mut self, store: &Store, watch: Watch<'_>) -> Result<()> {
        let films: std::collections::HashSet<u32> =
            self.pictures.iter().map(|&(film, _)| film).collect();
        let (mut pending, mut pending_bytes, mut done) = (Vec::new(), 0, 0);
        for images in &mut self.files.images {
            for image in images.read(|film| films.contains(&film)) {
                let image = image?;
                let key = (image.film, picture_digest(&image.bytes));
                if !self.pictures.contains(&key) {
                    continue;
                }
                (pending_bytes, done) = (pending_bytes + image.bytes.len(), done + 1);
                pending.push(ImageRecord {
                    digest: key.1,
                    media_type: image.media_type.to_owned(),
                    bytes: image.bytes.into(),
                });
                if pending_bytes >= IMAGE_BYTES_PER_WRITE {
                    store.put_images(std::mem::take(&mut pending)).await?;
                    pending_bytes = 0;
                    watch.step("Pictures", done.min(self.pictures.len() - 1), self.pictures.len());
                }
            }
        }
        Ok(store.put_images(pending).await?)
    }

    async fn write_graph(&self, store: &Store, watch: Watch<'_>) -> Result<()> {
        let (files, films) = (&self.files, self.films.written());
        let mut chunks = Chunks::new("Films", films.len(), store, watch);
        for films in films.chunks(CHUNK) {
            let films: Vec<_> =
                films.iter().map(|&film| files.films[film as usize].clone()).collect();
            chunks.write(films.len(), |store| async move { store.put_films(films).await }).await?;
        }
        chunks.finish().await?;

        for &relation in &self.new_relations {
            store.add_relation(&files.relations[relation as usize]).await?;
        }
        let (mut nodes, kind_of) =
            (self.nodes.written(), |&node: &u32| &files.nodes[node as usize].kind);
        nodes.sort_by_key(kind_of);
        let mut chunks = Chunks::new("People and topics", nodes.len(), store, watch);
        for of_a_kind in nodes.chunk_by(|a, b| kind_of(a) == kind_of(b)).collect::<Vec<_>>() {
            for nodes in of_a_kind.chunks(CHUNK) {
                let record = |&node: &u32| NodeRecord {
                    id: files.nodes.keys()[node as usize].clone(),
                    name: files.nodes[node as usize].name.clone(),
                };
                let (kind, nodes) =
                    (kind_of(&nodes[0]).clone(), Vec::from_iter(nodes.iter().map(record)));
                chunks
                    .write(nodes.len(), |store| async move { store.put_nodes(&kind, nodes).await })
                    .await?;
            }
        }
        chunks.finish().await?;

        let (mut facts, relation_of) =
            (self.facts.written(), |&fact: &u32| files.facts.keys()[fact as usize].relation);
        facts.sort_by_key(relation_of);
        let mut chunks = Chunks::new("Facts", facts.len(), store, watch);
        for of_a_relation in
            facts.chunk_by(|a, b| relation_of(a) == relation_of(b)).collect::<Vec<_>>()
        {
            for facts in of_a_relation.chunks(CHUNK) {
                let edge = |&number: &u32| {
                    let fact = files.facts.keys()[number as usize];
                    EdgeRecord {
                        film: files.films[fact.film as usize].id.clone(),
                        node: files.nodes.keys()[fact.node as usize].clone(),
                        place: files.facts[number as usize],
                    }
                };
                let (relation, edges) = (
                    files.relations[relation_of(&facts[0]) as usize].clone(),
                    Vec::from_iter(facts.iter().map(edge)),
                );
                chunks
                    .write(
                        edges.len(),
                        |store| async move { store.add_edges(&relation, &edges).await },
                    )
                    .await?;
            }
        }
        chunks.finish().await
    }

    async fn write_ratings(&self, store: &Store, watch: Watch<'_>) -> Result<()> {
        let (files, accounts) = (&self.files, &self.ratings.accounts);
        let new: Vec<_> = accounts
            .iter()
            .filter(|(_, known)| !known)
            .map(|(account, _)| account.clone())
            .collect();
        let mut chunks = Chunks::new("Raters", new.len(), store, watch);
        for raters in new.chunks(CHUNK) {
            let raters = raters.to_vec();
            chunks
                .write(raters.len(), |store| async move { store.add_raters(&raters, now()).await })
                .await?;
        }
        chunks.finish().await?;

        let (mut chunks, all_new) =
            (Chunks::new("Ratings", files.ratings.len(), store, watch), self.ratings.updated == 0);
        for ratings in files.ratings.chunks(CHUNK) {
            let records = ratings.iter().map(|rating| RatingRecord {
                account: accounts[rating.rater as usize].0.clone(),
                film: files.films[rating.film as usize].id.clone(),
                stars: rating.stars,
                at: rating.time.into(),
            });
            let records: Vec<_> = records.collect();
            chunks
                .write(
                    records.len(),
                    |store| async move { store.put_ratings(records, all_new).await },
                )
                .await?;
        }
        chunks.finish().await
    }
}
