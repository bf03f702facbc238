//! Several names in one cell.

use serde_json::Value;

use crate::cells::{Parsed, name};

/// What a comma does in a list that has no `|`.
#[derive(Clone, Copy, PartialEq)]
pub enum Comma {
    Separates,
    /// It separates whole names, but not a name from its "Jr.".
    SeparatesPeople,
    BelongsToName,
}

/// A list as JSON or Python writes it, or names with `|` or `;` between them.
pub fn names(text: &str, comma: Comma) -> Parsed<Vec<String>> {
    let parts: Vec<String> = match comma {
        _ if text == "[]"
            || ["[\"", "['", "[{", "[ ", "{"].iter().any(|start| text.starts_with(start)) =>
        {
            listed(text).ok_or("must be names with | between them, or a JSON array of names")?
        }
        _ if text.contains('|') => text.split('|').map(str::to_owned).collect(),
        _ if text.contains(';') => text.split(';').map(str::to_owned).collect(),
        Comma::Separates => text.split(',').map(str::to_owned).collect(),
        Comma::SeparatesPeople => people(text)?,
        Comma::BelongsToName => vec![text.to_owned()],
    };
    parts.iter().filter(|part| !part.trim().is_empty()).map(|part| name(part)).collect()
}

fn people(text: &str) -> Parsed<Vec<String>> {
    let mut people: Vec<String> = Vec::new();
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let is_suffix = ["Jr", "Sr", "II", "III", "IV"].contains(&part.trim_end_matches('.'));
        match people.last_mut().filter(|_| is_suffix) {
            Some(person) => *person += &format!(", {part}"),
            None => people.push(part.to_owned()),
        }
    }
    // "Scott, Ridley" is one person, but one word among many whole names is a name too.
    let single_words = people.iter().filter(|person| !person.contains(' ')).count();
    match people.len() > 1 && 2 * single_words >= people.len() {
        true => Err("could be one name or several; put | between names, or after a single one"),
        false => Ok(people),
    }
}

/// Each entry is a name, or an object that has one.
fn listed(text: &str) -> Option<Vec<String>> {
    let entries = match serde_json::from_str(text).ok().or_else(|| python_literal(text))? {
        Value::Array(entries) => entries,
        one => vec![one],
    };
    entries
        .iter()
        .map(|entry| Some(entry.get("name").unwrap_or(entry).as_str()?.to_owned()))
        .collect()
}

/// What pandas writes for a cell that holds a list.
fn python_literal(text: &str) -> Option<Value> {
    let (mut json, mut rest) = (String::new(), text);
    let plain =
        |code: &str| code.replace("None", "null").replace("True", "true").replace("False", "false");
    while let Some(start) = rest.find(['\'', '"']) {
        json += &plain(&rest[..start]);
        let mut letters = rest[start..].chars();
        let (quote, mut string) = (letters.next()?, String::new());
        loop {
            string.push(match letters.next()? {
                end if end == quote => break,
                '\\' => match letters.next()? {
                    kind @ ('x' | 'u' | 'U') => {
                        let digits = match kind {
                            'x' => 2,
                            'u' => 4,
                            _ => 8,
                        };
                        let digits: String = letters.by_ref().take(digits).collect();
                        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                    }
                    'n' | 'r' | 't' => ' ',
                    escaped => escaped,
                },
                letter => letter,
            });
        }
        json += &Value::String(string).to_string();
        rest = letters.as_str();
    }
    serde_json::from_str(&(json + &plain(rest))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_come_apart_only_where_that_is_clear() {
        for (text, expected) in [
            ("Ann Lee, Bo Ray, Jr., Cy Twombly", &["Ann Lee", "Bo Ray, Jr.", "Cy Twombly"][..]),
            ("Sting, Ann Lee, Bo Ray", &["Sting", "Ann Lee", "Bo Ray"]),
            (r#"["A|B", "C"]"#, &["A|B", "C"]),
            ("Lee, Ann|", &["Lee, Ann"]),
            (r#"['None Lee', "Bo O'Ray", 'Cy\xa0\'T\'']"#, &["None Lee", "Bo O'Ray", "Cy 'T'"]),
            ("[{'id': 1, 'name': 'Ann Lee', 'picture': None}]", &["Ann Lee"]),
            (r#"[{"id": 1, "name": "Ann Lee"}]"#, &["Ann Lee"]),
            ("[]", &[]),
        ] {
            assert_eq!(names(text, Comma::SeparatesPeople).unwrap(), expected);
        }
        for unclear in ["Lee, Ann", "Lee, Ann Marie", "Lee, Ann, Ray, Bo", "['Ann", "[{'id': 1}]"] {
            assert!(names(unclear, Comma::SeparatesPeople).is_err(), "{unclear}");
        }
        assert_eq!(names("Crime, Drama", Comma::Separates).unwrap(), ["Crime", "Drama"]);
        assert_eq!(names("Films, Inc.", Comma::BelongsToName).unwrap(), ["Films, Inc."]);
    }
}
