//! The list of models.

use std::fmt;

use reelgraph_recommend::{Scorer, Split};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

use crate::{
    Error, Trained, blend, cke,
    factors::{bpr, fm, funk_svd},
    hin_fm, kgcn,
    neighbours::{self, ease, item_knn, user_knn},
    popularity, ripplenet, rkge,
    run::Run,
};

type Train = fn(&Run, Split) -> Result<Trained, Error>;
type Restore = fn(&[u8]) -> Option<Box<dyn Scorer>>;

#[derive(Clone, Copy)]
pub struct Model {
    pub name: &'static str,
    pub reads_posters: bool,
    pub(crate) train: Train,
    /// `None` for a model that knows only the users it was trained on.
    restore: Option<Restore>,
}

impl Model {
    pub const DEFAULT: Self = Self::live::<blend::Blend>("default", blend::train);
    pub const RIPPLENET: Self = Self::live::<ripplenet::RippleNet>("ripplenet", ripplenet::train);

    pub const ALL: &[Self] = &[
        Self::DEFAULT,
        Self::RIPPLENET,
        Self::stored("kgcn-pn", kgcn::train),
        Self { reads_posters: true, ..Self::stored("cke", cke::train) },
        Self::stored("rkge-cf", rkge::train),
        Self::stored("hin-fm", hin_fm::train),
        Self::live::<neighbours::Votes>("ease", ease::train),
        Self::live::<neighbours::Votes>("item-knn", item_knn::train),
        Self::live::<user_knn::UserKnn>("user-knn", user_knn::train),
        Self::live::<neighbours::Votes>("graph-knn", item_knn::train_on_graph),
        Self::stored("bpr", bpr::train),
        Self::stored("funk-svd", funk_svd::train),
        Self::stored("fm", fm::train),
        Self::live::<popularity::Popularity>("popularity", popularity::train),
    ];

    /// A model that scores anyone from their history, with weights that are saved as `Saved`.
    const fn live<Saved: Scorer + DeserializeOwned + 'static>(
        name: &'static str,
        train: Train,
    ) -> Self {
        let restore: Restore = |bytes| Some(Box::new(postcard::from_bytes::<Saved>(bytes).ok()?));
        Self { name, reads_posters: false, train, restore: Some(restore) }
    }

    /// A model with a vector for each user, which a store serves from its stored lists.
    const fn stored(name: &'static str, train: Train) -> Self {
        Self { name, reads_posters: false, train, restore: None }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|model| model.name == name)
    }

    pub fn is_live(self) -> bool {
        self.restore.is_some()
    }

    /// Reads what [`Scorer::save`] gave. The model then runs on the CPU.
    pub fn restore(self, weights: &[u8]) -> Result<Box<dyn Scorer>, Error> {
        self.restore.and_then(|restore| restore(weights)).ok_or(Error::Weights(self))
    }
}

pub(crate) fn saved(model: &impl Serialize) -> Option<Vec<u8>> {
    Some(postcard::to_stdvec(model).expect("weights serialise"))
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("there is no model of that name"))
    }
}
