//! What the usual relations mean to someone who picks films.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meaning {
    /// How much sharing a node makes two items alike.
    pub similarity: f32,
    /// How much that is worth saying. A language, or a heading in an encyclopaedia, is not.
    pub salience: f32,
    pub following: Following,
}

/// Whether people look for more from the same node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Following {
    /// One good film is enough.
    Maker,
    /// Once most of their likes have it.
    Kind,
    None,
}

impl Meaning {
    pub fn of(relation: &str) -> Self {
        let (similarity, salience, following) = match relation.trim_start_matches("has_") {
            "director" | "series" | "franchise" => (1.5, 1.5, Following::Maker),
            "writer" => (0.7, 0.7, Following::Maker),
            "genre" => (2.5, 1.0, Following::Kind),
            "subgenre" => (1.0, 1.0, Following::Kind),
            "actor" | "studio" => (0.7, 0.7, Following::Kind),
            "subject" => (1.0, 1.0, Following::None),
            "category" => (0.7, 0.0, Following::None),
            "country" | "language" => (0.4, 0.0, Following::None),
            _ => (0.5, 0.3, Following::None),
        };
        Self { similarity, salience, following }
    }
}
