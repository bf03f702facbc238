//! GroupLens, Wikidata and TMDB. Every call here blocks.

pub mod grouplens;
mod polite;
pub mod tmdb;
pub mod wikidata;

use serde::{Deserialize, Serialize};

/// Where each service is. A mirror or a proxy may stand in for one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Addresses {
    pub grouplens: String,
    pub wikidata: String,
    pub tmdb: String,
    /// An address at which the store's owner can be reached, which Wikidata asks of every client.
    pub contact: Option<String>,
}

pub const GROUPLENS: &str = "https://files.grouplens.org/datasets/movielens";
pub const WIKIDATA: &str = "https://query.wikidata.org/sparql";
pub const TMDB: &str = "https://api.themoviedb.org/3";

/// The ids by which a service is asked about a film.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ids {
    pub imdb: Option<u32>,
    pub tmdb: Option<u32>,
}

/// What a service says of a film. All of it is empty for one that it does not know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    pub ids: Ids,
    pub summary: Option<String>,
    pub runtime_minutes: Option<u16>,
    pub trailer_url: Option<String>,
    /// Digests of pictures.
    pub poster: Option<String>,
    pub still: Option<String>,
    pub credits: Vec<Credit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Credit {
    pub relation: String,
    /// The service's id for whom or what it names.
    pub entity: String,
    pub name: String,
}
