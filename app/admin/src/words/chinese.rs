//! Simplified Chinese. The translation is model-written.

pub const WORDS: &[(&str, &str)] = &[];
