//! The ratings file.

use unicode_normalization::UnicodeNormalization;

use super::{Draft, Rating, references::References};
use crate::{Error, cells, dates::Dates, table::Table};

pub const RATERS: [&str; 7] =
    ["user_id", "user", "username", "customer_id", "customer", "shopper", "rater"];
const TIMES: [&str; 6] = ["timestamp", "rated_at", "date", "date_rated", "time", "created_at"];
const LONGEST_RATER: usize = 200;

impl Draft<'_> {
    /// Where someone rated a film twice the later rating stands, and of equals the one further down.
    pub(super) fn read_ratings(&mut self, table: &Table) -> Result<(), Error> {
        let (references, rater) = (References::to_films(table)?, table.one_of(&RATERS)?);
        let (rating, scale) =
            (table.one_of(&["rating", "stars", "score"])?, self.options.rating_scale.unwrap_or(5));
        let mut dates = Dates::of(table, table.first_of(&TIMES)?, self.options.dates)?;
        if let Some(error) = dates.ambiguous.take() {
            return Err(Error {
                cause: format!("{}. Say which with the dates option", error.cause),
                ..error
            });
        }
        let (mut too_high, mut first_too_high) = (0, None);
        let outcome = self.sift(table, |draft, row| {
            let stars = row.parse(rating, |text| cells::stars(text, scale)).inspect_err(|_| {
                if row.parse(rating, cells::number).is_ok_and(|number| number > f64::from(scale)) {
                    too_high += 1;
                    first_too_high.get_or_insert(row.line);
                }
            })?;
            let (film, time) = (references.film(draft, row)?, dates.read(row)?.unwrap_or(0));
            let raters = &mut draft.catalogue.raters;
            let rater =
                row.parse(rater, |name| match cells::id(name).nfc().collect::<String>() {
                    name if name.chars().count() > LONGEST_RATER => {
                        Err("must be at most 200 characters")
                    }
                    name => Ok(raters.insert_full(name).0),
                })?;
            draft.catalogue.ratings.push(Rating { rater: rater as u32, film, time, stars });
            Ok(())
        });
        // In a file of marks out of ten, the low ones would pass for stars.
        let ratings = &mut self.catalogue.ratings;
        if let Some(line) = first_too_high.filter(|_| 100 * too_high > ratings.len()) {
            let cause = format!(
                "this rating is above {scale} ({too_high} are). If they are out of 10 or 100, say so with the \
                 rating scale option"
            );
            return Err(Error::on_line(table.path(), line, cause));
        }
        outcome?;
        ratings.sort_by_key(|rating| (rating.rater, rating.film, rating.time));
        ratings.dedup_by(|later, kept| {
            let same = (later.rater, later.film) == (kept.rater, kept.film);
            *kept = if same { *later } else { *kept };
            same
        });
        Ok(())
    }
}
