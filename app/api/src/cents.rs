//! Money.

use std::{fmt, str::FromStr};

crate::wire! {
    /// Whole cents of store credit.
    #[derive(Copy, Default, Eq, PartialOrd, Ord)]
    #[serde(transparent)]
    pub struct Cents(pub i64);
}

impl Cents {
    /// The highest price, grant or gift.
    pub const MOST: Self = Self(10_000_000);
}

impl fmt::Display for Cents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, cents) = (if self.0 < 0 { "−" } else { "" }, self.0.unsigned_abs());
        write!(formatter, "{sign}${}.{:02}", cents / 100, cents % 100)
    }
}

/// Reads an amount as people type it: `4`, `4.5`, `$4.99` or `4,99`.
impl FromStr for Cents {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().trim_start_matches('$');
        let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
        let digits = format!("{whole}{fraction:0<2}");
        let plain =
            !whole.is_empty() && fraction.len() <= 2 && digits.bytes().all(|b| b.is_ascii_digit());
        (digits.parse().ok().map(Self))
            .filter(|&cents| plain && cents <= Self::MOST)
            .ok_or("must be an amount from 0 to 100000, such as 4.99")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_typed_and_ambiguous_ones_do_not() {
        for (text, cents) in [("4", 400), ("4.5", 450), (" $0.07", 7), ("4,99", 499)] {
            assert_eq!(text.parse(), Ok(Cents(cents)));
        }
        for text in ["", "1,234", "1.234", "-1", "1e3", "100000.01", "99999999999999999999"] {
            assert!(text.parse::<Cents>().is_err(), "{text}");
        }
        assert_eq!(Cents(-1205).to_string(), "−$12.05");
    }
}
