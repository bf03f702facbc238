//! Bringing data into the store, and taking it out.

use serde::{Deserialize, Serialize};

/// An uploaded file must be smaller than this. The command line takes larger ones.
pub const UPLOAD_MEGABYTES: usize = 200;

crate::wire! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum DateOrder {
        DayFirst,
        MonthFirst,
    }

    #[derive(Copy, Eq)]
    pub enum DataSet {
        #[serde(rename = "movielens-small")]
        MovieLensSmall,
        #[serde(rename = "movielens-1m")]
        MovieLens1M,
    }

    pub struct FetchOrder {
        pub data_set: DataSet,
        #[serde(default)]
        pub dry_run: bool,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct EnrichOrder {
        /// A TMDB read access token or API key, in place of the server's own. It is not kept.
        pub tmdb_key: Option<String>,
        /// Ask the services and keep their answers, but change no film.
        pub dry_run: bool,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ExportFormat {
        #[default]
        Csv,
        Jsonl,
        RecBole,
    }
}

impl DataSet {
    pub const TERMS: &str = "MovieLens comes from GroupLens at the University of Minnesota. Its terms allow \
        research use. Commercial use needs GroupLens's permission, published work must credit them, and you \
        may not imply their endorsement. MovieLens 1M may not be passed on.";

    /// The name of its zip.
    pub fn stem(self) -> &'static str {
        match self {
            Self::MovieLensSmall => "ml-latest-small",
            Self::MovieLens1M => "ml-1m",
        }
    }

    pub fn terms_url(self) -> &'static str {
        match self {
            Self::MovieLensSmall => {
                "https://files.grouplens.org/datasets/movielens/ml-latest-small-README.html"
            }
            Self::MovieLens1M => "https://files.grouplens.org/datasets/movielens/ml-1m-README.txt",
        }
    }
}

/// How to read an owner's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ImportOptions {
    /// Report, and write nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// The highest rating, if it is not 5.
    pub rating_scale: Option<u8>,
    /// How to read dates such as 01/02/2024, where the file itself does not show.
    #[cfg_attr(feature = "openapi", param(inline))]
    pub dates: Option<DateOrder>,
    /// Raters with one id are one person in all imports of this name.
    pub source: Option<String>,
    /// Lines of `NAME=MEANING`, for columns whose names do not say what they hold.
    pub columns: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ExportQuery {
    #[cfg_attr(feature = "openapi", param(inline))]
    pub format: Option<ExportFormat>,
}
