//! Ids. They are opaque, and safe in a URL's path.

macro_rules! id {
    ($($name:ident),*) => {$(
        crate::wire! {
            #[derive(Eq, Hash, PartialOrd, Ord)]
            #[serde(transparent)]
            pub struct $name(String);
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    )*};
}

id!(AccountId, FilmId, NodeId);
