//! Lists, a page at a time.

use serde::{Deserialize, Serialize};

// Not in `wire!`, because utoipa's derive cannot handle a generic type from inside a macro.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
    pub previous: Option<String>,
    /// How many entries come before this page.
    pub before: usize,
    /// The length of the whole list.
    pub total: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct PageQuery {
    /// From 1 to 100. The default is 24.
    #[cfg_attr(feature = "openapi", param(minimum = 1, maximum = 100))]
    pub limit: Option<usize>,
    /// The `next` or `previous` of another page of the same list.
    pub cursor: Option<String>,
}
