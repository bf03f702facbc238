//! What to train, where, and with which settings.

use std::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{DeviceChoice, Error};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Model {
    #[default]
    RippleNet,
    Popularity,
}

impl Model {
    pub const ALL: [Self; 2] = [Self::RippleNet, Self::Popularity];

    pub fn name(self) -> &'static str {
        match self {
            Self::RippleNet => "ripplenet",
            Self::Popularity => "popularity",
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub model: Model,
    pub device: DeviceChoice,
    pub seed: u64,
    /// Keys and values as typed, which replace the model's defaults.
    pub overrides: Vec<(String, String)>,
}

impl Plan {
    pub(crate) fn settings<S: DeserializeOwned>(&self) -> Result<S, Error> {
        let table: toml::Table = (self.overrides.iter())
            // A bare word is no TOML value, and nobody should need quotes inside a shell argument.
            .map(|(key, value)| (key.clone(), value.parse().unwrap_or(value.as_str().into())))
            .collect();
        table.try_into().map_err(|error: toml::de::Error| Error::Setting {
            model: self.model,
            reason: error.to_string().trim().replace('\n', " "),
        })
    }
}
