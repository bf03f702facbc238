//! The graph of a RecBole data set. Its `.item` and `.inter` files are read as films and ratings.

use std::collections::HashMap;

use super::Draft;
use crate::{
    Error, cells,
    folder::Folder,
    table::{Layout, Table},
};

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
        self.sift(&table, |draft, row| {
            let (head, tail) = (row.text(head)?, row.text(tail)?);
            let ((Some(films), None, _, key) | (None, Some(films), key, _)) =
                (films.get(head), films.get(tail), head, tail)
            else {
                aside += 1;
                return Ok(());
            };
            let (kind, name) = entities.get(key).cloned().unwrap_or_default();
            // Freebase writes `film.film.directed_by`.
            let relation = row.parse(relation, |path| {
                draft.relation(path.rsplit(['.', '/']).next().unwrap_or(path), kind.as_deref())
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
