//! How a model declares its settings, and how typed ones replace the defaults.

use serde::{Serialize, de::DeserializeOwned};

pub trait Checked: Serialize + DeserializeOwned {
    fn check(&self) -> Result<(), String>;
}

/// Declares `Settings`: each with its type, its default and, for a number, its range. The upper
/// limits stand far above any useful value, so that a slip is refused and does not exhaust memory.
macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr $(, $range:expr)?;)*) => {
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings {
            $($(#[$doc])* pub $name: $type,)*
        }

        #[allow(clippy::derivable_impls, reason = "it is derivable only for a model with no settings")]
        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $crate::settings::Checked for Settings {
            fn check(&self) -> Result<(), String> {
                $($($crate::settings::within(stringify!($name), self.$name, $range)?;)?)*
                Ok(())
            }
        }
    };
}
pub(crate) use settings;

pub fn within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), String> {
    match range.contains(&value) {
        true => Ok(()),
        false => {
            Err(format!("{name} is {value}, but must be from {} to {}", range.start(), range.end()))
        }
    }
}

/// Of two values for one key, the later stands.
pub fn read<S: Checked>(typed: &[(String, String)]) -> Result<S, String> {
    let table: toml::Table = (typed.iter())
        // A bare word is no TOML value, and nobody should need quotes inside a shell argument.
        .map(|(key, value)| (key.clone(), value.parse().unwrap_or(value.as_str().into())))
        .collect();
    let settings: S = (table.try_into())
        .map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "))?;
    settings.check().map(|()| settings)
}
