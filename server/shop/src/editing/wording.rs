//! Edits in words.

use reelgraph_api::{Action, EditShown, Edits, FieldChange};
use reelgraph_store::{Edit, FilmRecord};
use serde_json::Value;

use crate::catalogue::{Catalogue, FILM};

const SHOWN: usize = 200;
const LONGEST_VALUE: usize = 300;

pub fn describe(before: &Catalogue, after: &Catalogue, edits: &[Edit]) -> Edits {
    let name_of = |id: &str| {
        let name = [after, before]
            .into_iter()
            .find_map(|catalogue| Some(catalogue.name(catalogue.find(id)?)));
        name.unwrap_or(id).to_owned()
    };
    let show = |edit: &Edit| {
        let (kind, name, states, fields) = match edit {
            Edit::Film { id, before, after } => {
                let fields = after.as_deref().map(|after| film_fields(before.as_deref(), after));
                (
                    FILM,
                    name_of(id.as_str()),
                    (before.is_some(), after.is_some()),
                    fields.unwrap_or_default(),
                )
            }
            Edit::Node { kind, id, before, after } => (
                kind.as_str(),
                name_of(id.as_str()),
                (before.is_some(), after.is_some()),
                changed("name", before, after),
            ),
            Edit::Edge { relation, film, node, before, after } => {
                let name = format!(
                    "{} —{}→ {}",
                    name_of(film.as_str()),
                    relation.name,
                    name_of(node.as_str())
                );
                ("edge", name, (before.is_some(), after.is_some()), changed("place", before, after))
            }
            Edit::Relation { relation, added } => (
                "relation",
                format!("film —{}→ {}", relation.name, relation.kind),
                (!added, *added),
                Vec::new(),
            ),
        };
        let action = match states {
            (false, _) => Action::Added,
            (true, true) => Action::Changed,
            (true, false) => Action::Removed,
        };
        EditShown { action, kind: kind.to_owned(), name, fields }
    };
    // A film or node says more of a change than the edges that go with it.
    let (edges, others): (Vec<_>, Vec<_>) =
        edits.iter().partition(|edit| matches!(edit, Edit::Edge { .. }));
    Edits {
        shown: others.into_iter().chain(edges).take(SHOWN).map(show).collect(),
        total: edits.len(),
    }
}

fn changed(
    field: &str,
    before: &Option<impl ToString>,
    after: &Option<impl ToString>,
) -> Vec<FieldChange> {
    let both = before.as_ref().zip(after.as_ref());
    Vec::from_iter(both.map(|(before, after)| FieldChange {
        field: field.to_owned(),
        before: before.to_string(),
        after: after.to_string(),
    }))
}

fn film_fields(before: Option<&FilmRecord>, after: &FilmRecord) -> Vec<FieldChange> {
    let [before, after] =
        [before, Some(after)].map(|film| serde_json::to_value(film).expect("a film serialises"));
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::Array(values) if values.is_empty() => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let cut = |text: String| match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    };
    let changes =
        FilmRecord::FIELDS.iter().map(|&field| (field, text(&before[field]), text(&after[field])));
    (changes.filter(|(_, before, after)| before != after))
        .map(|(field, before, after)| FieldChange {
            field: field.to_owned(),
            before: cut(before),
            after: cut(after),
        })
        .collect()
}
