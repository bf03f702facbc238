//! What an import would change. A dry run ends with this.

use std::collections::HashSet;

use reelgraph_api::NodeId;
use reelgraph_import::catalogue::{self, Fact};
use reelgraph_recommend::Triple;
use reelgraph_store::{FilmRecord, Override, Part, Source, Store};
use serde_json::json;

use super::{Import, identity, ratings::RatingsPlan};
use crate::{Error, ImageKind, Result, catalogue::Catalogue};

/// Records by their numbers in the files' catalogue.
#[derive(Default)]
pub struct Changes {
    pub added: Vec<u32>,
    pub updated: Vec<u32>,
    pub unchanged: usize,
}

pub struct Plan {
    pub files: catalogue::Catalogue,
    pub source: Source,
    /// An earlier try was cut short, so the log has not heard of what it wrote.
    pub resumes: bool,
    pub films: Changes,
    pub nodes: Changes,
    pub facts: Changes,
    pub new_relations: Vec<u32>,
    /// Each with a digest that its film did not have.
    pub pictures: HashSet<(u32, String)>,
    pub ratings: RatingsPlan,
    /// In words, what the files say that admins' overrides keep out.
    pub overridden: Vec<String>,
}

impl Changes {
    fn note<T: PartialEq>(&mut self, number: usize, old: Option<T>, new: T) {
        match old {
            None => self.added.push(number as u32),
            Some(old) if old != new => self.updated.push(number as u32),
            Some(_) => self.unchanged += 1,
        }
    }

    pub fn written(&self) -> Vec<u32> {
        [&self.added[..], &self.updated].concat()
    }
}

impl Plan {
    pub async fn of(
        mut files: catalogue::Catalogue,
        before: &Catalogue,
        import: &Import,
        store: &Store,
    ) -> Result<Self> {
        let (overrides, source) =
            (store.overrides().await?, identity::source(&files, import, store).await?);
        let ratings =
            RatingsPlan::of(&mut files, &source.name, !import.source_is_given, store).await?;
        let new_relations = (0..)
            .zip(&files.relations)
            .filter(|(_, relation)| !before.relations.contains(relation));
        let (films, nodes, facts, pictures) = Default::default();
        let mut plan = Self {
            new_relations: new_relations.map(|(number, _)| number).collect(),
            resumes: !source.finished,
            files,
            source,
            films,
            nodes,
            facts,
            pictures,
            ratings,
            overridden: Vec::new(),
        };
        plan.compare_films(before, &overrides)?;
        plan.compare_graph(before, &overrides);
        Ok(plan)
    }

    pub fn changes_nothing(&self) -> bool {
        let records = [&self.films, &self.nodes, &self.facts];
        records.iter().all(|changes| changes.added.is_empty() && changes.updated.is_empty())
            && self.new_relations.is_empty()
            && self.files.ratings.is_empty()
            && !self.resumes
    }

    fn compare_films(&mut self, before: &Catalogue, overrides: &HashSet<Override>) -> Result<()> {
        for (number, film) in self.files.films.values_mut().enumerate() {
            if overrides.contains(&Override::new(&film.id, Part::Deleted)) {
                self.overridden.push(format!("{}, which is deleted", film.title));
                self.films.unchanged += 1;
                continue;
            }
            let old = before.find_film(&film.id).map(|film| before.film(film));
            if let Some(old) = old.filter(|&old| old != film && !overrides.is_empty()) {
                let (mut new, stored) = (json!(film), json!(old));
                for &field in FilmRecord::FIELDS {
                    if new[field] != stored[field]
                        && overrides
                            .contains(&Override::new(&old.id, Part::Field(field.to_owned())))
                    {
                        new[field] = stored[field].clone();
                        self.overridden.push(format!(
                            "the {} of {}",
                            field.trim_end_matches("_cents").replace('_', " "),
                            old.title
                        ));
                    }
                }
                *film = serde_json::from_value(new).map_err(Error::fault)?;
            }
            self.films.note(number, old, film);
            for kind in [ImageKind::Poster, ImageKind::Still] {
                let new = kind
                    .of(film)
                    .filter(|&digest| old.and_then(|old| kind.of(old)) != Some(digest));
                self.pictures.extend(new.map(|digest| (number as u32, digest.clone())));
            }
        }
        Ok(())
    }

    fn compare_graph(&mut self, before: &Catalogue, overrides: &HashSet<Override>) {
        let files = &self.files;
        let stored: HashSet<Triple> = before.graph.facts().collect();
        let relations: Vec<_> =
            files.relations.iter().map(|relation| before.find_relation(&relation.name)).collect();
        let mut needed = vec![false; files.nodes.len()];
        for (number, &Fact { film, relation, node }) in files.facts.keys().enumerate() {
            let (film_id, node_id) =
                (&files.films[film as usize].id, &files.nodes.keys()[node as usize]);
            let triple = || {
                let relation = relations[relation as usize]? as u32;
                Some(Triple {
                    head: before.find_film(film_id)?,
                    relation,
                    tail: before.find_node(node_id)?,
                })
            };
            let mut stands = triple().is_some_and(|triple| stored.contains(&triple));
            if !stands && !overrides.is_empty() {
                let relation = &files.relations[relation as usize].name;
                let edge =
                    Part::DeletedEdge { relation: relation.clone(), node: node_id.to_string() };
                let is_removed = overrides.contains(&Override::new(film_id, edge));
                let (name, title) =
                    (&files.nodes[node as usize].name, &files.films[film as usize].title);
                let role = relation.trim_start_matches("has_");
                self.overridden.extend(
                    is_removed.then(|| format!("{name} as {role} of {title}, which is removed")),
                );
                stands = is_removed || overrides.contains(&Override::new(film_id, Part::Deleted));
            }
            self.facts.note(number, stands.then_some(()), ());
            needed[node as usize] |= !stands;
        }
        let stored_name = |id: &NodeId| before.find_node(id).map(|node| before.name(node));
        for (number, (id, node)) in files.nodes.iter().enumerate() {
            let holds = |part| overrides.contains(&Override::new(id, part));
            match stored_name(id) {
                Some(old) if old != node.name && holds(Part::Field("name".to_owned())) => {
                    self.overridden.push(format!("the name {old}, for {}", node.name));
                    self.nodes.unchanged += 1
                }
                None if !needed[number] && holds(Part::Deleted) => self.nodes.unchanged += 1,
                old => self.nodes.note(number, old, &node.name),
            }
        }
    }
}
