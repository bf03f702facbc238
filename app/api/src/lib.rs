//! The API's wire types, the rules that both ends check them by, and the one typed client.

mod account;
mod admin;
#[cfg(target_arch = "wasm32")]
mod browser;
mod catalogue;
mod cents;
mod client;
mod history;
mod ids;
mod page;
mod password;
mod problem;
mod recommendation;
mod records;
mod shopping;
mod stars;
mod text;

pub use account::*;
pub use admin::*;
pub use catalogue::*;
pub use cents::Cents;
pub use client::{Client, Reply, Transport};
pub use history::*;
pub use ids::{AccountId, FilmId, NodeId};
pub use page::{Page, PageQuery};
pub use password::{PasswordStrength, check_password};
pub use problem::{Code, Problem};
pub use recommendation::*;
pub use records::{FilmRecord, Relation};
pub use shopping::*;
pub use stars::Stars;
pub use text::*;

pub const PREFIX: &str = "/api/v1";

/// A change that repeats one with the same value in this header gets the first one's reply.
pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

/// Unix seconds.
pub type Timestamp = i64;

/// Declares types that travel as JSON and appear in the OpenAPI document.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}
use wire;
