//! Relations, nodes, and the facts that join them to films.

use std::collections::HashMap;

use reelgraph_api::{NodeId, Relation, is_table_name};

use super::{Draft, Fact, Node, references::References};
use crate::{
    Error,
    cells::{self, Parsed},
    ids,
    table::Table,
};

/// The relations that lead to a person. Any other leads to a thing of its own kind.
pub const PEOPLE_RELATIONS: [&str; 7] =
    ["director", "writer", "actor", "producer", "composer", "editor", "cinematographer"];
pub const RELATIONS: [&str; 4] = ["relation", "job", "role", "predicate"];
const SYNONYMS: [(&str, &str); 11] = [
    ("production_company", "studio"),
    ("production_companies", "studio"),
    ("cast", "actor"),
    ("actress", "actor"),
    ("starring", "actor"),
    ("directed_by", "director"),
    ("written_by", "writer"),
    ("screenwriter", "writer"),
    ("produced_by", "producer"),
    ("edited_by", "editor"),
    ("genres", "genre"),
];
const MOST_RELATIONS: usize = 200;
pub const TOO_MANY_RELATIONS: &str = "a store may have only 200 relations";

/// Relations and kinds become table names, so they are plain words.
fn table_name(text: &str) -> Parsed<String> {
    let name = text.to_lowercase().replace([' ', '-'], "_");
    match name.as_str() {
        "film" => Err("that name is reserved"),
        _ if is_table_name(&name) => Ok(name),
        _ => Err("must be up to 40 ASCII letters, digits and spaces, a letter first"),
    }
}

impl Draft<'_> {
    /// The number of the relation that a file calls `word`, which may say what it leads to.
    pub fn relation(&mut self, word: &str, kind: Option<&str>) -> Parsed<u32> {
        let word = table_name(word)?;
        let kind = kind.map(table_name).transpose()?.filter(|kind| *kind != word);
        let known = || self.stock.relations().iter().chain(&self.catalogue.relations);
        let usual =
            SYNONYMS.iter().find(|&&(synonym, _)| synonym == word).map_or(&*word, |pair| pair.1);
        let usual =
            usual.strip_suffix('s').filter(|one| PEOPLE_RELATIONS.contains(one)).unwrap_or(usual);
        let relation = match (kind, known().find(|relation| relation.name == word)) {
            (Some(kind), _) => Relation { name: word.clone(), kind },
            (None, Some(known)) => known.clone(),
            _ if PEOPLE_RELATIONS.contains(&usual) => {
                Relation { name: usual.to_owned(), kind: "person".to_owned() }
            }
            // Nodes and edges both live in tables, so the relation to a `genre` needs another name.
            _ => {
                let kind = table_name(usual.strip_prefix("has_").unwrap_or(usual))?;
                Relation { name: table_name(&format!("has_{kind}"))?, kind }
            }
        };
        if !known().any(|other| *other == relation) {
            if known().any(|other| {
                [&other.name, &other.kind].contains(&&relation.name) || other.name == relation.kind
            }) {
                return Err("clashes with a relation or a kind of node that is there already");
            }
            let new = self
                .catalogue
                .relations
                .iter()
                .filter(|read| !self.stock.relations().contains(read));
            if self.stock.relations().len() + new.count() >= MOST_RELATIONS {
                return Err(TOO_MANY_RELATIONS);
            }
        }
        Ok(self.catalogue.relations.insert_full(relation).0 as u32)
    }

    /// With no id to tell them apart, one name is one node.
    pub fn add_named_fact(&mut self, film: u32, relation: u32, name: String, place: Option<u32>) {
        let kind = &self.catalogue.relations[relation as usize].kind;
        // A name wholly in brackets is a note, such as "(no genres listed)" or "(voices)".
        if name.starts_with('(') && name.find(')') == Some(name.len() - 1) {
            return;
        }
        // The MovieLens releases spell this genre in two ways.
        let name =
            if kind == "genre" && name == "Children's" { "Children".to_owned() } else { name };
        let id = ids::node_id(kind, &name);
        // The node may have been renamed since, and this says nothing against that.
        let name = self.stock.node(id.as_str()).map_or(name, |(_, stored)| stored.to_owned());
        self.add_fact(film, relation, id, name, place);
    }

    pub fn add_fact(
        &mut self,
        film: u32,
        relation: u32,
        id: NodeId,
        name: String,
        place: Option<u32>,
    ) {
        let kind = &self.catalogue.relations[relation as usize].kind;
        let entry = self.catalogue.nodes.entry(id);
        let node = entry.index() as u32;
        entry.or_insert_with(|| Node { kind: kind.clone(), name });
        let next = &mut self.next_places[film as usize];
        self.catalogue.facts.entry(Fact { film, relation, node }).or_insert_with(|| {
            *next += 1;
            place.unwrap_or(*next - 1)
        });
    }

    /// A file's id for a node stands, unless it is a bare number or something else's.
    pub(super) fn node_id(&self, kind: &str, key: &str) -> NodeId {
        let id = NodeId::from(ids::made_safe(cells::id(key)));
        let its_kind = (self.catalogue.nodes.get(&id).map(|node| &*node.kind))
            .or_else(|| Some(self.stock.node(id.as_str())?.0));
        let is_film = self.stock.film(id.as_str()).is_some()
            || self.catalogue.films.contains_key(id.as_str());
        let is_number = id.as_str().bytes().all(|byte| byte.is_ascii_digit());
        match its_kind.map_or(!is_number && !is_film, |its_kind| its_kind == kind) {
            true => id,
            false => ids::made_safe(&format!("{kind}-{id}")).into(),
        }
    }

    pub(super) fn read_relations(&mut self, table: &Table) -> Result<(), Error> {
        let (name, kind) = (table.one_of(&RELATIONS)?, table.column("kind")?);
        self.sift(table, |draft, row| {
            let kind = row.text(kind)?;
            row.parse(name, |name| draft.relation(name, Some(kind))).map(drop)
        })
        .map(drop)
    }

    pub(super) fn read_nodes(&mut self, table: &Table) -> Result<(), Error> {
        let (id, kind, name) =
            (table.one_of(&["id", "node_id"])?, table.column("kind")?, table.column("name")?);
        self.sift(table, |draft, row| {
            let node =
                Node { kind: row.parse(kind, table_name)?, name: row.parse(name, cells::name)? };
            let id = draft.node_id(&node.kind, row.text(id)?);
            // A kind of node exists only while some relation leads to it.
            if !draft
                .stock
                .relations()
                .iter()
                .chain(&draft.catalogue.relations)
                .any(|its| its.kind == node.kind)
            {
                row.parse(kind, |_| {
                    draft.relation(if node.kind == "person" { "actor" } else { &node.kind }, None)
                })?;
            }
            match draft.catalogue.nodes.entry(id).or_insert_with(|| node.clone()) {
                earlier if *earlier == node => Ok(()),
                earlier => Err(row.error(format!("this id is already that of {:?}", earlier.name))),
            }
        })
        .map(drop)
    }

    pub(super) fn read_facts(&mut self, table: &Table) -> Result<(), Error> {
        let (references, relation) = (References::to_films(table)?, table.one_of(&RELATIONS)?);
        let (kind, place) = (table.optional("kind")?, table.optional("place")?);
        let id = table.first_of(&["node_id", "person_id", "name_id", "entity_id", "nconst"])?;
        let names = ["name", "person", "value"];
        let name = if id.is_some() { table.first_of(&names)? } else { Some(table.one_of(&names)?) };
        let mut relations = HashMap::new();
        self.sift(table, |draft, row| {
            let film = references.film(draft, row)?;
            let (words, place) = (
                (row.text(relation)?, row.optional(kind)),
                row.parse_optional(place, cells::whole)?,
            );
            let spelling = format!("{words:?}");
            let relation = match relations.get(&spelling) {
                Some(&known) => known,
                None => *relations
                    .entry(spelling)
                    .or_insert(row.parse(relation, |word| draft.relation(word, words.1))?),
            };
            let name = row.parse_optional(name, cells::name)?;
            let Some(key) = row.optional(id) else {
                draft.add_named_fact(
                    film,
                    relation,
                    name.ok_or_else(|| row.error("name is missing"))?,
                    place,
                );
                return Ok(());
            };
            let id = draft.node_id(&draft.catalogue.relations[relation as usize].kind, key);
            let read = draft.catalogue.nodes.get(&id).map(|node| node.name.clone());
            let name = match (name, read) {
                (Some(name), Some(read)) if name != read => {
                    return Err(row.error(format!("the id {key} is already that of {read:?}")));
                }
                (name, read) => {
                    name.or(read).or_else(|| Some(draft.stock.node(id.as_str())?.1.to_owned()))
                }
            };
            draft.add_fact(
                film,
                relation,
                id,
                name.ok_or_else(|| row.error("name is missing"))?,
                place,
            );
            Ok(())
        })
        .map(drop)
    }
}
