//! Values as people write them. Each error goes on from "…, but".

use std::str::FromStr;

use reelgraph_api::{LONGEST_NAME, Stars};
use unicode_normalization::UnicodeNormalization;

pub type Parsed<T> = Result<T, &'static str>;

/// Spreadsheets and pandas write `12` as `12.0` in a column that has a blank.
pub fn id(text: &str) -> &str {
    let digits = text.strip_suffix(".0").or_else(|| text.strip_suffix(",0"));
    digits.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(text)
}

pub fn whole<T: FromStr>(text: &str) -> Parsed<T> {
    id(text).parse().map_err(|_| "must be a whole number")
}

/// With a decimal point or comma.
pub fn number(text: &str) -> Parsed<f64> {
    let number = text.parse().or_else(|_| text.replace(',', ".").parse());
    number.ok().filter(|number: &f64| number.is_finite()).ok_or("must be a number")
}

/// A rating out of `scale`. On a scale other than 5 it goes to the nearest half star.
pub fn stars(text: &str, scale: u8) -> Parsed<Stars> {
    let rating = number(text)?;
    if scale == 5 {
        return Stars::try_from(rating);
    }
    let halves = (rating * 10.0 / f64::from(scale)).round().max(1.0) as u8;
    let in_scale = rating > 0.0 && rating <= f64::from(scale);
    Stars::from_halves(halves).filter(|_| in_scale).ok_or("must be above 0, and within the scale")
}

/// A year, or a date that has one in four digits.
pub fn year(text: &str) -> Parsed<u16> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() == 4);
    let mut years = numbers.filter_map(|digits| digits.parse().ok());
    years.find(|year| (1870..2200).contains(year)).ok_or("must be a year from 1870 to 2199")
}

pub fn minutes(text: &str) -> Parsed<u16> {
    let text = text.to_lowercase();
    if let Some((hours, rest)) = text.split_once('h') {
        let rest = rest.trim_matches(|c: char| !c.is_ascii_digit());
        let hours = whole::<u8>(hours.trim()).ok().map(|hours| 60 * u16::from(hours));
        let rest = if rest.is_empty() { Some(0) } else { whole::<u8>(rest).ok() };
        if let Some((hours, rest)) = hours.zip(rest) {
            return Ok(hours + u16::from(rest));
        }
    }
    let bare = ["minutes", "mins", "min"].iter().find_map(|unit| text.strip_suffix(unit));
    whole(bare.unwrap_or(&text).trim()).map_err(|_| "must be a whole number of minutes")
}

/// `tt0114709`, its number alone, or its page's address.
pub fn imdb_id(text: &str) -> Parsed<u32> {
    let text = text.to_lowercase();
    let id = text
        .split_once("/title/")
        .and_then(|(_, rest)| rest.split(['/', '?']).next())
        .unwrap_or(&text);
    whole(id.trim_start_matches("tt")).map_err(|_| "must be an IMDb id, such as tt0114709")
}

pub fn yes_or_no(text: &str) -> Parsed<bool> {
    match &*id(text).to_lowercase() {
        "true" | "yes" | "y" | "1" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        _ => Err("must be true or false"),
    }
}

/// One name is one node, so the two ways of encoding an accent must come out the same.
pub fn name(text: &str) -> Parsed<String> {
    let text: String = text.nfc().map(|c| if c.is_control() { ' ' } else { c }).collect();
    match text.chars().count() {
        _ if text.trim().is_empty() => Err("must not be empty"),
        ..=LONGEST_NAME => Ok(text.split_whitespace().collect::<Vec<_>>().join(" ")),
        _ => Err("must be at most 500 characters"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nine_of_ten_is_four_and_a_half_of_five() {
        assert_eq!(stars("9", 10), stars("4,5", 5));
        assert!(stars("4.2", 5).is_err() && stars("11", 10).is_err() && stars("0", 10).is_err());
    }
}
