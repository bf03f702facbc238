//! How hard a password is to guess. The sign-up form and the server use the same rule.

use crate::{Code, Problem};

const LENGTHS: std::ops::RangeInclusive<usize> = 8..=256;

/// What guessers try first, and what a film store brings to mind.
const COMMON: &str = "password passw0rd p@ssw0rd qwertyuiop qwerty asdfghjkl asdfgh zxcvbnm 1q2w3e4r \
    1qaz2wsx qazwsx iloveyou letmein welcome changeme trustno1 sunshine princess football baseball \
    superman batman starwars whatever dragon monkey shadow master admin login secret reelgraph movies";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PasswordStrength {
    TooShort,
    TooLong,
    /// Mostly a common word, the username, or a run such as 1234.
    Guessable,
    Fair,
    Strong,
}

impl PasswordStrength {
    pub fn of(password: &str, username: &str) -> Self {
        let length = password.chars().count();
        if !LENGTHS.contains(&length) {
            return if length < *LENGTHS.start() { Self::TooShort } else { Self::TooLong };
        }
        let username = username.to_lowercase();
        let known = COMMON.split_whitespace().chain((username.len() > 2).then_some(&*username));
        let rest = known.fold(password.to_lowercase(), |rest, word| rest.replace(word, "\0"));
        let rest: Vec<u32> = rest.chars().map(u32::from).collect();
        // A character is no surprise when it repeats or continues the one before, or when the
        // pair has come up already.
        let surprises = (rest.windows(2).enumerate())
            .filter(|(at, pair)| {
                pair[0].abs_diff(pair[1]) > 1 && !rest[..*at].windows(2).any(|old| old == *pair)
            })
            .count();
        match 1 + surprises {
            ..5 => Self::Guessable,
            5..12 => Self::Fair,
            12.. => Self::Strong,
        }
    }
}

pub fn check_password(field: &str, password: &str, username: &str) -> Result<(), Problem> {
    let fault = match PasswordStrength::of(password, username) {
        PasswordStrength::TooShort => "must be at least 8 characters",
        PasswordStrength::TooLong => "must be at most 256 characters",
        PasswordStrength::Guessable => "is too easy to guess; try a few unrelated words",
        PasswordStrength::Fair | PasswordStrength::Strong => return Ok(()),
    };
    Err(Problem::in_field(Code::WeakPassword, field, fault))
}

#[cfg(test)]
mod tests {
    use super::PasswordStrength::{self, *};

    #[test]
    fn strength_follows_what_a_guesser_would_try() {
        for (password, strength) in [
            ("x7!kq", TooShort),
            ("Password123", Guessable),
            ("1234567890", Guessable),
            ("aaaaaaaaaaaaaaaa", Guessable),
            ("xqxqxqxqxqxq", Guessable),
            ("Projectionist1", Guessable),
            ("plum9tiger", Fair),
            ("lantern over the harbour", Strong),
        ] {
            assert_eq!(PasswordStrength::of(password, "projectionist"), strength, "{password}");
        }
    }
}
