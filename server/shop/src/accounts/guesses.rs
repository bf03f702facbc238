//! Slows the guessing of one account's password, from however many addresses.
//!
//! Strangers share one allowance for each account. An address or a browser that has signed in to
//! it before has its own, so strangers cannot lock its owner out.

use std::collections::HashMap;

use parking_lot::Mutex;
use reelgraph_api::{AccountId, Code, Timestamp};

use crate::{Error, Result};

const IN_A_ROW: Timestamp = 30;
pub const SECONDS_BETWEEN_GUESSES: Timestamp = 20;

type Guesser = (AccountId, String);

/// For each, when the wrong guesses so far will have been waited out.
#[derive(Default)]
pub struct Guesses(Mutex<HashMap<Guesser, Timestamp>>);

/// It counts from before the password is checked, so that many at once gain nothing.
pub struct Guess<'a>(&'a Guesses, Guesser);

impl Guesses {
    /// `known_as` is empty for a stranger.
    pub fn take(&self, account: &AccountId, known_as: &str, now: Timestamp) -> Result<Guess<'_>> {
        let (mut all, guesser) = (self.0.lock(), (account.clone(), known_as.to_owned()));
        all.retain(|_, &mut cleared_at| cleared_at > now);
        let cleared_at = all.entry(guesser.clone()).or_insert(now);
        if *cleared_at - now > (IN_A_ROW - 1) * SECONDS_BETWEEN_GUESSES {
            let detail =
                format!("too many wrong tries for this account; wait {SECONDS_BETWEEN_GUESSES} s");
            return Err(Error::refused(Code::TooManyRequests, &detail));
        }
        *cleared_at += SECONDS_BETWEEN_GUESSES;
        Ok(Guess(self, guesser))
    }
}

impl Guess<'_> {
    pub fn was_right(self) {
        self.0
            .0
            .lock()
            .entry(self.1)
            .and_modify(|cleared_at| *cleared_at -= SECONDS_BETWEEN_GUESSES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_wrong_guesses_count_and_each_is_waited_out() {
        let (guesses, account) = (Guesses::default(), AccountId::from("a".to_owned()));
        (0..100).for_each(|_| guesses.take(&account, "", 0).unwrap().was_right());
        let wrong = |known_as, at| {
            (0..100).filter(|_| guesses.take(&account, known_as, at).is_ok()).count()
        };
        assert_eq!([wrong("", 0), wrong("", 19), wrong("", 40), wrong("home", 40)], [30, 0, 2, 30]);
    }
}
