//! Strings that stand for one thing: random ids and digests.

use rand::seq::IndexedRandom;
pub use reelgraph_import::ids::digest;
use sha2::{Digest, Sha256};

/// Crockford's base 32, which leaves out the letters that pass for others.
const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Five bits a character, from a generator that is fit for secrets.
pub fn random(length: usize) -> String {
    let mut rng = rand::rng();
    (0..length).filter_map(|_| ALPHABET.choose(&mut rng).copied().map(char::from)).collect()
}

/// 80 random bits, in groups that are easy to read out and type.
pub fn readable_secret() -> String {
    [(); 4].map(|()| random(4)).join("-")
}

/// The first eight bytes of SHA-256.
pub fn number(bytes: impl AsRef<[u8]>) -> u64 {
    Sha256::digest(bytes).first_chunk().copied().map_or(0, u64::from_le_bytes)
}
