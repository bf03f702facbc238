//! Strings that stand for one thing: random ids, digests and slugs.

use rand::seq::IndexedRandom;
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

/// The first `length` hexadecimal digits of SHA-256.
pub fn digest(bytes: impl AsRef<[u8]>, length: usize) -> String {
    format!("{:.length$x}", Sha256::digest(bytes))
}

/// The first eight bytes of SHA-256.
pub fn number(bytes: impl AsRef<[u8]>) -> u64 {
    Sha256::digest(bytes).first_chunk().copied().map_or(0, u64::from_le_bytes)
}

/// Up to 40 ASCII letters, digits and dashes that read like `text`.
pub fn slug(text: &str) -> String {
    let ascii = deunicode::deunicode(text).to_lowercase();
    let words: Vec<_> =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{:.40}", words.join("-")).trim_end_matches('-').to_owned()
}
