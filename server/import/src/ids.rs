//! Ids that come out the same in every import.

use reelgraph_api::NodeId;
use sha2::{Digest, Sha256};

/// The first `length` hexadecimal digits of SHA-256.
pub fn digest(bytes: impl AsRef<[u8]>, length: usize) -> String {
    format!("{:.length$x}", Sha256::digest(bytes))
}

/// Up to 40 ASCII letters, digits and dashes that read like `text`.
pub fn slug(text: &str) -> String {
    let ascii = deunicode::deunicode(text).to_lowercase();
    let words: Vec<_> =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{:.40}", words.join("-")).trim_end_matches('-').to_owned()
}

/// Readable in a URL, and different for names that only look alike.
pub fn node_id(kind: &str, name: &str) -> NodeId {
    format!("{}-{}", slug(name), digest(format!("{kind}/{name}"), 10)).into()
}

pub fn picture_digest(bytes: &[u8]) -> String {
    digest(bytes, 12)
}

/// `new` is a page of the admin's.
pub fn is_safe(id: &str) -> bool {
    (1..=80).contains(&id.len())
        && id != "new"
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// A file's own id, or one made from it if it could not stand in a URL.
pub fn made_safe(id: &str) -> String {
    if is_safe(id) { id.to_owned() } else { format!("{}-{}", slug(id), digest(id, 10)) }
}
