//! The graph of a RecBole data set. Its `.item` and `.inter` files are read as films and ratings.

use std::collections::{HashMap, HashSet};

use super::Draft;
use crate::{
    Error, cells,
    folder::Folder,
    table::{Column, Layout, Table},
};

/// Freebase writes `film.film.directed_by`, and the other way round `film.director.film`.
fn relation_word(path: &str, is_inverse: bool) -> &str {
    let mut words = path.rsplit(['.', '/']);
    match (words.next().unwrap_or(path), words.next()) {
        (last, Some(kind)) if is_inverse && last.contains("film") => {
            kind.trim_start_matches("film_")
        }
        (last, _) => last,
    }
}

/// The relations that lead to films, and say nothing but what one that leads from them does.
fn inverse_relations(
    table: &Table,
    columns: [Column; 3],
    is_film: impl Fn(&str) -> bool,
) -> Result<HashSet<String>, Error> {
    // For each relation that leads from films, and each that leads to them: its films and nodes.
    let mut pairs: [HashMap<String, HashSet<(String, String)>>; 2] = Default::default();
    table.scan(|row| {
        let triple =
            row.ok().map(|row| columns.map(|column| row.text(column).ok().map(str::to_owned)));
        if let Some([Some(head), Some(relation), Some(tail)]) = triple {
            match (is_film(&head), is_film(&tail)) {
                (true, false) => _ = pairs[0].entry(relation).or_default().insert((head, tail)),
                (false, true) => _ = pairs[1].entry(relation).or_default().insert((tail, head)),
                _ => {}
            }
        }
        Ok(true)
    })?;
    let [outward, inward] = pairs;
    let inverses =
        inward.into_iter().filter(|(_, own)| outward.values().any(|other| own.is_subset(other)));
    Ok(inverses.map(|(relation, _)| relation).collect())
}

impl Draft<'_> {
    pub(super) fn read_atomic_graph(&mut self, folder: &Folder) -> Result<(), Error> {
        let find = |ending: &str| {
            folder.find(|key| key.ends_with(ending))?.map(|entry| entry.text()).transpose()
        };
        let Some(triples) = find(".kg")? else { return Ok(()) };
        let links = find(".link")?.ok_or_else(|| {
            Error::in_file(&triples.name, "it needs a .link file, to say which entities are films")
        })?;

        let (table, mut films) =
            (Table::new(&links, Layout::Atomic, &["item_id"])?, HashMap::new());
        let (item, entity) = (table.column("item_id")?, table.column("entity_id")?);
        self.sift(&table, |draft, row| {
            let film = row
                .parse(item, |key| draft.film_by_key(key, false).ok_or("there is no such film"))?;
            films.entry(row.text(entity)?.to_owned()).or_insert_with(Vec::new).push(film);
            Ok(())
        })?;

        let mut entities = HashMap::new();
        if let Some(file) = find(".ent")? {
            let table = Table::new(&file, Layout::Atomic, &["ent_id"])?;
            let (id, kind, name) =
                (table.column("ent_id")?, table.optional("kind")?, table.optional("name")?);
            self.sift(&table, |_, row| {
                let about =
                    (row.optional(kind).map(str::to_owned), row.parse_optional(name, cells::name)?);
                entities.insert(row.text(id)?.to_owned(), about);
                Ok(())
            })?;
        }

        let (table, mut aside) = (Table::new(&triples, Layout::Atomic, &["head_id"])?, 0);
        let (head, relation, tail) =
            (table.column("head_id")?, table.column("relation_id")?, table.column("tail_id")?);
        let inverses =
            inverse_relations(&table, [head, relation, tail], |entity| films.contains_key(entity))?;
        self.sift(&table, |draft, row| {
            let (head, tail) = (row.text(head)?, row.text(tail)?);
            let is_inverse = !films.contains_key(head);
            if is_inverse && inverses.contains(row.text(relation)?) {
                return Ok(());
            }
            let ((Some(films), None, _, key) | (None, Some(films), key, _)) =
                (films.get(head), films.get(tail), head, tail)
            else {
                aside += 1;
                return Ok(());
            };
            let (kind, name) = entities.get(key).cloned().unwrap_or_default();
            let relation = row.parse(relation, |path| {
                draft.relation(relation_word(path, is_inverse), kind.as_deref())
            })?;
            let id = draft.node_id(&draft.catalogue.relations[relation as usize].kind, key);
            let name = name
                .map_or_else(|| cells::name(key), Ok)
                .map_err(|fault| row.error(format!("an entity's id {fault}")))?;
            films
                .iter()
                .for_each(|&film| draft.add_fact(film, relation, id.clone(), name.clone(), None));
            Ok(())
        })?;
        if aside > 0 {
            let note = format!(
                "{aside} triples were left out, as an edge here joins a film to something that is not one."
            );
            self.catalogue.notes.push(note);
        }
        Ok(())
    }
}
