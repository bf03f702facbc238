//! JSON files that hold all of their records in one array.

use std::{collections::BTreeMap, io::Read};

use serde_json::value::RawValue;

use crate::{Error, text::TextFile};

/// It is held in memory whole.
const LARGEST: u64 = 200 << 20;
/// An object with one of these is a record, whatever lists it has.
const RECORD_KEYS: [&str; 6] = ["title", "name", "id", "movieid", "film_id", "relation"];

/// As JSON Lines, so that a line's number is its record's. Any other file comes back as it is.
pub fn as_lines(file: TextFile) -> Result<TextFile, Error> {
    let mut text = String::new();
    let read = file.reader_of_any_lines()?.take(LARGEST).read_to_string(&mut text);
    let is_whole = read.map_err(|error| file.unreadable(error))? < LARGEST as usize;
    let records = match text.trim_start().starts_with('[') {
        true if !is_whole => {
            return Err(Error::in_file(
                &file.name,
                "a JSON array must be under 200 MB; use JSON Lines",
            ));
        }
        true => serde_json::from_str(&text).map_err(|error| {
            Error::in_file(&file.name, format!("this is not whole JSON: {error}"))
        })?,
        false => match wrapped_array(&text) {
            Some(records) => records,
            None => return Ok(file),
        },
    };
    let lines: String =
        records.iter().map(|record| record.get().replace(['\r', '\n'], " ") + "\n").collect();
    Ok(TextFile::of_utf8(&file.name, lines.into_bytes()))
}

/// The records of `{"page": 1, "results": [{…}, {…}]}`.
fn wrapped_array(text: &str) -> Option<Vec<&RawValue>> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
    if members.keys().any(|key| RECORD_KEYS.contains(&&*key.to_lowercase())) {
        return None;
    }
    let arrays = members
        .values()
        .filter_map(|value| serde_json::from_str::<Vec<&RawValue>>(value.get()).ok());
    let mut arrays =
        arrays.filter(|array| array.first().is_some_and(|first| first.get().starts_with('{')));
    arrays.next().filter(|_| arrays.next().is_none())
}
