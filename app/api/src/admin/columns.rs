//! What the columns of an owner's file mean.

/// What a column can be said to hold. The last leaves it unread.
pub const MEANINGS: [&str; 32] = [
    "film_id",
    "title",
    "alternative_titles",
    "year",
    "runtime",
    "price",
    "summary",
    "trailer_url",
    "watch_url",
    "imdb_id",
    "tmdb_id",
    "withdrawn",
    "genre",
    "director",
    "writer",
    "actor",
    "producer",
    "composer",
    "editor",
    "cinematographer",
    "studio",
    "country",
    "language",
    "subgenre",
    "subject",
    "category",
    "user_id",
    "rating",
    "timestamp",
    "relation",
    "name",
    UNUSED,
];
pub const UNUSED: &str = "unused";

crate::wire! {
    /// A column of a file, as an import would read it.
    pub struct ColumnGuess {
        pub name: String,
        /// One of those that `columns` takes, or empty where the owner must say.
        pub meaning: String,
        /// Its cells in the first few rows.
        pub samples: Vec<String>,
    }
}

/// Reads lines of `NAME=MEANING`. The error is the first line that is not one.
pub fn column_meanings(lines: &str) -> Result<Vec<(&str, &'static str)>, &str> {
    let lines = lines.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| {
            let (name, meaning) = line.rsplit_once('=').ok_or(line)?;
            Ok((
                name.trim(),
                MEANINGS.into_iter().find(|&known| known == meaning.trim()).ok_or(line)?,
            ))
        })
        .collect()
}
