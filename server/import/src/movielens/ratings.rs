//! The ratings file.

use std::cmp::Reverse;

use reelgraph_api::Stars;

use super::{
    Rating,
    films::{Films, place},
};
use crate::{
    Error,
    table::{Table, number, whole},
};

/// Where someone rated a film twice the later rating stands, and of equals the one further down.
pub fn read(table: &Table, films: &Films) -> Result<Vec<Rating>, Error> {
    let (user, movie, stars) =
        (table.column("userId")?, table.column("movieId")?, table.column("rating")?);
    let time = table.optional("timestamp")?;
    let mut ratings = Vec::new();
    table.each_row(|row| {
        ratings.push(Rating {
            user: row.parse(user, whole)?,
            movie: films.keys()[place(&row, movie, films)?],
            stars: row.parse(stars, |text| Stars::try_from(number(text)?))?,
            time: row.parse_optional(time, seconds)?.unwrap_or(0),
        });
        Ok(())
    })?;
    ratings.reverse();
    ratings.sort_by_key(|rating| (rating.user, rating.movie, Reverse(rating.time)));
    ratings.dedup_by_key(|rating| (rating.user, rating.movie));
    Ok(ratings)
}

fn seconds(text: &str) -> Result<i64, &'static str> {
    whole::<u32>(text).map(i64::from).map_err(|_| "must be whole seconds since 1970")
}
