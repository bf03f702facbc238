//! Turns the records that a query touched into edits.

use std::collections::BTreeMap;

use reelgraph_api::{Code, Problem};
use serde::de::DeserializeOwned;
use surrealdb_types::{RecordId, RecordIdKey, ToSql, Value};

use crate::{
    Edit, FilmRecord, Relation,
    records::{decode_rows, link, linked_key, rows, take},
};

/// The relations, and then each record as it was before its first change and as it is now.
pub const READ: &str = "[
    (SELECT name, kind FROM _relation),
    (SELECT record::id(id)[0] AS record, before, record::id(id)[0].* AS after FROM _journal),
]";

const LAST_PLACE: u32 = 1000;

pub fn edits(read: Value) -> Result<Vec<Edit>, Problem> {
    let unreadable = |error: crate::Error| Problem::new(Code::BadQuery, error.to_string());
    let mut parts = rows(read).map_err(unreadable)?.into_iter();
    let relations: Vec<Relation> =
        decode_rows(parts.next().unwrap_or_default()).map_err(unreadable)?;
    let mut edits = Vec::new();
    // A query may delete an edge and add its like under another id.
    let mut edges: BTreeMap<(usize, String, String), [Option<u32>; 2]> = BTreeMap::new();
    for entry in rows(parts.next().unwrap_or_default()).map_err(unreadable)? {
        let record = link(&entry, "record").map_err(unreadable)?;
        let table = record.table.to_string();
        let fault = |cause| {
            Problem::new(Code::BadQuery, format!("{} would not be valid: {cause}", record.to_sql()))
        };
        let states = ["before", "after"]
            .map(|name| take::<Value>(&entry, name).ok().filter(Value::is_object));
        let Some(number) = relations.iter().position(|relation| relation.name == table) else {
            edits.push(node_edit(record, states).map_err(fault)?);
            continue;
        };
        for (side, state) in states.iter().enumerate() {
            if let Some(edge) = state {
                let (film, node, place) = edge_of(&relations[number], edge).map_err(fault)?;
                if edges.entry((number, film, node)).or_default()[side].replace(place).is_some() {
                    return Err(fault("the same edge would be there twice".to_owned()));
                }
            }
        }
    }
    edits.extend(edges.into_iter().map(|((number, film, node), [before, after])| Edit::Edge {
        relation: relations[number].clone(),
        film: film.into(),
        node: node.into(),
        before,
        after,
    }));
    edits.retain(|edit| !edit.changes_nothing());
    Ok(edits)
}

fn node_edit(record: &RecordId, states: [Option<Value>; 2]) -> Result<Edit, String> {
    let RecordIdKey::String(key) = &record.key else {
        return Err("its id must be text".to_owned());
    };
    let kind = record.table.to_string();
    if kind == "film" {
        let [before, after] =
            states.map(|film| film.map(|film| fields(key, film, FilmRecord::FIELDS)).transpose());
        return Ok(Edit::Film { id: key.clone().into(), before: before?, after: after? });
    }
    let name = |node| fields::<crate::NodeRecord>(key, node, &["id", "name"]).map(|node| node.name);
    let [before, after] = states.map(|node| node.map(name).transpose());
    Ok(Edit::Node { kind, id: key.clone().into(), before: before?, after: after? })
}

fn edge_of(relation: &Relation, edge: &Value) -> Result<(String, String, u32), String> {
    #[derive(serde::Deserialize)]
    struct Billing {
        place: Option<u32>,
    }
    let end = |name, kind: &str| {
        let right_kind = link(edge, name).is_ok_and(|end| end.table.to_string() == kind);
        (linked_key(edge, name).ok().filter(|_| right_kind)).ok_or_else(|| {
            format!("{} must lead from a film to a {}", relation.name, relation.kind)
        })
    };
    let Billing { place } = fields("", edge.clone(), &["id", "in", "out", "place"])?;
    Ok((end("in", "film")?, end("out", &relation.kind)?, place.unwrap_or(LAST_PLACE)))
}

/// A field that the store does not keep would be lost without a word, so it is refused.
fn fields<T: DeserializeOwned>(key: &str, record: Value, known: &[&str]) -> Result<T, String> {
    let mut json = record.into_json_value();
    json["id"] = key.into();
    if let Some(unknown) = json
        .as_object()
        .into_iter()
        .flat_map(|all| all.keys())
        .find(|name| !known.contains(&&***name))
    {
        return Err(format!("it has no field {unknown}, only {}", known.join(", ")));
    }
    serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
}
