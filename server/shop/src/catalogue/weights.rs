//! How much sharing each relation says about two films. Each list is by the relations' numbers.

use super::Catalogue;

fn kinship(relation: &str) -> f32 {
    match relation {
        "director" | "has_series" | "has_franchise" => 1.5,
        "has_genre" | "has_subgenre" | "has_subject" => 1.0,
        "actor" | "writer" | "has_studio" => 0.7,
        "has_country" | "has_language" | "has_category" => 0.4,
        _ => 0.3,
    }
}

impl Catalogue {
    pub fn kinship_weights(&self) -> Vec<f32> {
        self.weights(|_| true)
    }

    /// That two films share a language, or a heading in an encyclopaedia, is not worth saying.
    pub fn telling_weights(&self) -> Vec<f32> {
        self.weights(|name| !["has_category", "has_language", "has_country"].contains(&name))
    }

    /// Those whose films people follow.
    pub fn maker_weights(&self) -> Vec<f32> {
        self.weights(|name| ["director", "writer", "has_series", "has_franchise"].contains(&name))
    }

    fn weights(&self, counts: impl Fn(&str) -> bool) -> Vec<f32> {
        let names = self.relations.iter().map(|relation| relation.name.as_str());
        names.map(|name| if counts(name) { kinship(name) } else { 0.0 }).collect()
    }
}
