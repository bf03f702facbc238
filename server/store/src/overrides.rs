//! What admins have set by hand, which an import leaves as it is. The value is the catalogue's own.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::json;
use surrealdb_types::{RecordId, Variables, vars};

use crate::{
    Edit, Error, FilmRecord, Result, Store,
    records::{decode, decode_rows, pair_id, pair_key, rows},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Override {
    /// The id of a film or node.
    pub subject: String,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// A film's field, or a node's `name`.
    Field(String),
    Deleted,
    DeletedEdge {
        relation: String,
        node: String,
    },
}

/// An override, and whether it now holds.
pub type Flip = (Override, bool);

pub(crate) const WRITE_FLIPS: &str =
    "DELETE $released; FOR $record IN $held_now { UPSERT $record RETURN NONE };";

pub(crate) fn flip_variables(flips: &[Flip]) -> Result<Variables> {
    let records = |wanted| {
        Vec::from_iter(flips.iter().filter(|flip| flip.1 == wanted).map(|flip| flip.0.id()))
    };
    let json = serde_json::to_string(flips).map_err(Error::database)?;
    Ok(vars! { held_now: records(true), released: records(false), flips: json })
}

impl Override {
    pub fn new(subject: impl ToString, part: Part) -> Self {
        Self { subject: subject.to_string(), part }
    }

    fn id(&self) -> RecordId {
        pair_id("_override", &self.subject, json!(self.part))
    }

    fn read(record: &surrealdb_types::Value) -> Result<Self> {
        let (subject, part) = pair_key(record)?;
        Ok(Self { subject, part: serde_json::from_str(&part).map_err(Error::database)? })
    }

    /// An import never deletes, so what an admin adds needs none.
    pub fn implied_by(edits: &[Edit]) -> Vec<Flip> {
        let deleted: HashSet<_> = edits.iter().filter_map(Edit::deleted_film).collect();
        let mut flips = Vec::new();
        for edit in edits {
            match edit {
                Edit::Film { id, before: Some(before), after: Some(after) } => {
                    let (before, after) = (json!(before), json!(after));
                    let changed =
                        FilmRecord::FIELDS.iter().filter(|&field| before[field] != after[field]);
                    flips.extend(
                        changed.map(|&field| (Self::new(id, Part::Field(field.to_owned())), true)),
                    );
                }
                Edit::Film { id, after, .. } => {
                    flips.push((Self::new(id, Part::Deleted), after.is_none()))
                }
                Edit::Node { id, before: Some(_), after: Some(_), .. } => {
                    flips.push((Self::new(id, Part::Field("name".to_owned())), true))
                }
                Edit::Node { id, after, .. } => {
                    flips.push((Self::new(id, Part::Deleted), after.is_none()))
                }
                Edit::Edge { relation, film, node, after, .. } if !deleted.contains(film) => {
                    let part = Part::DeletedEdge {
                        relation: relation.name.clone(),
                        node: node.to_string(),
                    };
                    flips.push((Self::new(film, part), after.is_none()));
                }
                Edit::Edge { .. } | Edit::Relation { .. } => {}
            }
        }
        flips
    }
}

impl Store {
    pub async fn overrides(&self) -> Result<HashSet<Override>> {
        let mut all = HashSet::new();
        self.scan("_override", &mut |record| {
            Override::read(&record).map(|found| _ = all.insert(found))
        })
        .await?;
        Ok(all)
    }

    pub async fn overrides_of(&self, subject: &str) -> Result<Vec<Override>> {
        let statement = "SELECT id FROM _override:[$subject, NONE]..=[$subject, ..]";
        rows(self.run(statement, vars! { subject: subject.to_owned() }).await?)?
            .iter()
            .map(Override::read)
            .collect()
    }

    /// Those of `flips` that would change something.
    pub async fn due_flips(&self, flips: Vec<Flip>) -> Result<Vec<Flip>> {
        let records: Vec<_> = flips.iter().map(|(key, _)| key.id()).collect();
        let held = self
            .run("$records.map(|$record| record::exists($record))", vars! { records: records })
            .await?;
        let due = flips
            .into_iter()
            .zip(decode_rows::<bool>(held)?)
            .filter(|(flip, held)| flip.1 != *held);
        Ok(due.map(|(flip, _)| flip).collect())
    }

    /// What an entry of the log did to the overrides.
    pub async fn flips_of(&self, number: u64) -> Result<Vec<Flip>> {
        let stored = self.run(
            "$entry.overrides ?? '[]'",
            vars! { entry: RecordId::new("_edits", number as i64) },
        );
        serde_json::from_str(&decode::<String>(stored.await?)?).map_err(Error::database)
    }
}
