//! Brings a store of an earlier format up to this one. Each step is safe to repeat.

use std::collections::{HashMap, HashSet};

use reelgraph_api::{FilmId, Stars, Timestamp};
use serde::Deserialize;
use surrealdb_types::{RecordId, vars};

use crate::{
    Entry, Error, Override, Result, Said, Store,
    overrides::{Flip, WRITE_FLIPS, flip_variables},
    records::{decode, pair_id, pair_key, rows, take},
};

/// Format 1 keyed a picture by its film, so replacing one could not be undone. This moves some.
const MOVE_PICTURES: &str = "{
    LET $images = SELECT * FROM _image LIMIT 200;
    FOR $image IN $images {
        LET $key = record::id($image.id);
        LET $digest = (SELECT * FROM ONLY type::record('film', $key[0]))[$key[1]];
        IF $digest {
            UPSERT type::record('_picture', $digest) SET media_type = $image.media_type, bytes = $image.bytes;
        };
        DELETE $image.id;
    };
    RETURN array::len($images);
}";

/// Before format 4, `default` had weights of another shape. Its runs stay on record, and the built-in
/// rule serves until the next training. A purchase or a later wish now overrides "Not interested".
const RETIRE_DEFAULT: &str = "{
    LET $retired = UPDATE _run SET kept = false WHERE model = 'default' RETURN VALUE number;
    LET $current = _setting:lineups.value.current;
    IF $retired {
        UPDATE _setting:lineups SET value = { current: {
            for_you: IF $current.for_you NOT IN $retired { $current.for_you },
            ripples: $current.ripples,
        } };
    };
    DELETE _dismissed WHERE record::exists(type::record('_order', record::id(id)))
        OR type::record('_wish', record::id(id)).at > at;
}";

/// What format 3 kept of a shopper's import: only what it changed.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldStep {
    Rate { film: FilmId, before: Option<(Stars, Timestamp)>, after: (Stars, Timestamp) },
    Wish { film: FilmId, at: Timestamp },
    Dismiss { film: FilmId, at: Timestamp },
}

impl Store {
    pub(crate) async fn migrate_from(&self, format: u32) -> Result<()> {
        if format < 2 {
            while decode::<u32>(self.run(MOVE_PICTURES, vars! {}).await?)? > 0 {}
            // Lists are made again by the next training, which is now due.
            self.run(
                "{ REMOVE TABLE _list; DEFINE TABLE _list; DELETE _setting:published_run; }",
                vars! {},
            )
            .await?;
        }
        if format < 4 {
            self.run(RETIRE_DEFAULT, vars! {}).await?;
            self.record_overrides().await?;
            self.record_what_imports_said().await?;
        }
        Ok(())
    }

    /// Format 3 had only the log to tell what admins had set.
    async fn record_overrides(&self) -> Result<()> {
        let (mut held, mut undos) = (HashSet::new(), HashMap::<u64, Vec<Flip>>::new());
        for number in 1..=self.last_change().await? {
            let Some(edits) = self.edits(number).await? else { continue };
            let mut flips = undos.remove(&number).unwrap_or_else(|| Override::implied_by(&edits));
            flips.retain(
                |(key, holds)| if *holds { held.insert(key.clone()) } else { held.remove(key) },
            );
            if let Some(undo) =
                self.changes(&[number]).await?.pop().and_then(|change| change.undone_by)
            {
                undos
                    .insert(undo, flips.iter().map(|(key, holds)| (key.clone(), !holds)).collect());
            }
            let mut variables = flip_variables(&flips)?;
            variables.insert("entry", RecordId::new("_edits", number as i64));
            self.run(
                &format!("{{ {WRITE_FLIPS} UPDATE $entry SET overrides = $flips RETURN NONE; }}"),
                variables,
            )
            .await?;
        }
        Ok(())
    }

    async fn record_what_imports_said(&self) -> Result<()> {
        let listed = self.run("SELECT id, place FROM _import ORDER BY place", vars! {}).await?;
        let mut states = HashMap::new();
        for listing in rows(listed)? {
            let (account, import) = pair_key(&listing)?;
            let record = pair_id("_import", &account, import);
            let stored = self.run("$record.*", vars! { record: record.clone() }).await?;
            let Some(json) = take::<Option<String>>(&stored, "steps")? else { continue };
            let mut entries: HashMap<FilmId, Entry> = HashMap::new();
            for step in serde_json::from_str::<Vec<OldStep>>(&json).map_err(Error::database)? {
                let (OldStep::Rate { film, .. }
                | OldStep::Wish { film, .. }
                | OldStep::Dismiss { film, .. }) = &step;
                let state = states.entry((account.clone(), film.clone())).or_default();
                let untouched = Entry {
                    film: film.clone(),
                    said: Said::default(),
                    before: *state,
                    after: *state,
                };
                let Entry { said, before, after, .. } =
                    entries.entry(film.clone()).or_insert(untouched);
                match step {
                    OldStep::Rate { before: old, after: new, .. } => {
                        (said.rated, before.rating, after.rating) = (Some(new), old, Some(new))
                    }
                    OldStep::Wish { at, .. } => {
                        (said.wished, before.wish, after.wish) = (Some(at), None, Some(at))
                    }
                    OldStep::Dismiss { at, .. } => {
                        (said.watched, before.dismissal, after.dismissal) =
                            (Some(at), None, Some(at))
                    }
                }
                *state = *after;
            }
            let json = serde_json::to_string(&Vec::from_iter(entries.into_values()))
                .map_err(Error::database)?;
            let statement = "UPDATE $record SET entries = $json, steps = NONE RETURN NONE";
            self.run(statement, vars! { record: record, json: json }).await?;
        }
        Ok(())
    }
}
