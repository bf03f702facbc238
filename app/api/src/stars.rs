//! Ratings.

use std::fmt;

use serde::{Deserialize, Serialize};

/// From 0.5 to 5, in halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = f64))]
#[serde(try_from = "f64", into = "f64")]
pub struct Stars(u8);

impl Stars {
    pub fn from_halves(halves: u8) -> Option<Self> {
        (1..=10).contains(&halves).then_some(Self(halves))
    }

    pub fn halves(self) -> u8 {
        self.0
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=10).map(Self)
    }
}

impl TryFrom<f64> for Stars {
    type Error = &'static str;

    fn try_from(stars: f64) -> Result<Self, Self::Error> {
        Self::from_halves((stars * 2.0) as u8)
            .filter(|&whole_halves| f64::from(whole_halves) == stars)
            .ok_or("must be from 0.5 to 5, in halves")
    }
}

impl From<Stars> for f64 {
    fn from(stars: Stars) -> Self {
        Self::from(stars.0) / 2.0
    }
}

impl fmt::Display for Stars {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.0 / 2, if self.0 % 2 == 1 { ".5" } else { "" })
    }
}
