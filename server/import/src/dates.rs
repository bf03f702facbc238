//! Dates as people, spreadsheets and sites write them. All are taken as UTC unless they say.

use chrono::{
    DateTime, NaiveDate, NaiveTime,
    format::{self, StrftimeItems},
};
use reelgraph_api::DateOrder;

use crate::{
    Error,
    cells::{Parsed, number},
    table::{Column, Row, Table},
};

const CLEAR: [&str; 12] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d-%B-%y",
    "%d-%B-%Y",
    "%A, %d %B %Y",
    "%A, %B %d, %Y",
    "%d %B, %Y",
];
const TIMES: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f UTC"];
/// The days from a spreadsheet's day 0 to 1970.
const SPREADSHEET_EPOCH: f64 = 25_569.0;
const UNREADABLE: &str = "must be a date such as 2024-01-31, or seconds since 1970";
pub const AMBIGUOUS: &str =
    "could have the day or the month first, and no date in the file shows which";

pub struct Dates {
    column: Option<Column>,
    /// A small number in a column that is called a date is a spreadsheet's count of days.
    counts_days: bool,
    order: Option<DateOrder>,
    /// The first date that cannot be read without knowing the order.
    pub ambiguous: Option<Error>,
}

/// Unix seconds, as read with the day first and with the month first.
type Readings = [Option<i64>; 2];

impl Dates {
    pub fn of(
        table: &Table,
        column: Option<Column>,
        order: Option<DateOrder>,
    ) -> Result<Self, Error> {
        let counts_days =
            column.is_some_and(|column| !table.name(column).to_lowercase().contains("time"));
        let mut dates = Self { column, counts_days, order, ambiguous: None };
        if let Some(column) = column.filter(|_| order.is_none()) {
            table.scan(|row| {
                let Some((row, text)) =
                    row.as_ref().ok().and_then(|row| Some((row, row.optional(Some(column))?)))
                else {
                    return Ok(true);
                };
                match dates.readings(text) {
                    [Some(_), None] => dates.order = Some(DateOrder::DayFirst),
                    [None, Some(_)] => dates.order = Some(DateOrder::MonthFirst),
                    [one, other] if one != other && dates.ambiguous.is_none() => {
                        dates.ambiguous = row.parse(column, |_| Err::<(), _>(AMBIGUOUS)).err();
                    }
                    _ => {}
                }
                // A column of plain numbers, which may have millions, needs no second reading.
                Ok(dates.order.is_none() && (dates.ambiguous.is_some() || number(text).is_err()))
            })?;
        }
        dates.ambiguous = dates.ambiguous.take().filter(|_| dates.order.is_none());
        Ok(dates)
    }

    /// `None` for a blank.
    pub fn read(&self, row: &Row) -> Result<Option<u32>, Error> {
        row.parse_optional(self.column, |text| self.seconds(text))
    }

    fn seconds(&self, text: &str) -> Parsed<u32> {
        let seconds = match (self.readings(text), self.order) {
            ([one, other], _) if one == other => one.ok_or(UNREADABLE)?,
            ([Some(seconds), _], Some(DateOrder::DayFirst))
            | ([_, Some(seconds)], Some(DateOrder::MonthFirst)) => seconds,
            (_, Some(_)) => return Err("has its day and month the other way round from the rest"),
            (_, None) => return Err(AMBIGUOUS),
        };
        u32::try_from(seconds).map_err(|_| "must be from 1970 to 2105")
    }

    fn readings(&self, text: &str) -> Readings {
        if let Ok(number) = number(text) {
            let seconds = match number {
                19_700_101.0..21_060_000.0 if self.counts_days => date_in(text, "%Y%m%d"),
                1.0..100_000.0 if self.counts_days => {
                    Some(((number - SPREADSHEET_EPOCH) * 86_400.0).round() as i64)
                }
                1e11.. => Some((number / 1000.0) as i64),
                _ => Some(number as i64),
            };
            return [seconds; 2];
        }
        let with_zone =
            DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_rfc2822(text));
        let clear = (with_zone.ok().map(|moment| moment.timestamp()))
            .or_else(|| {
                Some(chrono::NaiveDateTime::parse_from_str(text, "%c").ok()?.and_utc().timestamp())
            })
            .or_else(|| CLEAR.iter().find_map(|format| date_in(text, format)));
        if clear.is_some() {
            return [clear; 2];
        }
        let read = |first, second| {
            let formats = ["/", "-", ".", ". "].into_iter().flat_map(|between| {
                ["%Y", "%y"].map(|year| format!("{first}{between}{second}{between}{year}"))
            });
            formats.into_iter().find_map(|format| date_in(text, &format))
        };
        // Nobody who writes dots puts the month first.
        match text.split(' ').next().is_some_and(|date| date.contains('.')) {
            true => [read("%d", "%m"); 2],
            false => [read("%d", "%m"), read("%m", "%d")],
        }
    }
}

/// A date in `format`, and after it perhaps a time.
fn date_in(text: &str, format: &str) -> Option<i64> {
    let mut fields = format::Parsed::new();
    let rest = format::parse_and_remainder(&mut fields, text, StrftimeItems::new(format)).ok()?;
    // `%Y` would take the 24 of 1/2/24 for a year in antiquity.
    let date = fields
        .to_naive_date()
        .ok()
        .filter(|&date| Some(date) > NaiveDate::from_ymd_opt(1800, 1, 1))?;
    let time = match rest.trim_start_matches(['T', ',', ' ']) {
        "" => NaiveTime::MIN,
        time => TIMES.iter().find_map(|format| NaiveTime::parse_from_str(time, format).ok())?,
    };
    Some(date.and_time(time).and_utc().timestamp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_day_is_that_day() {
        let dates = |order| Dates { column: None, counts_days: true, order, ambiguous: None };
        for text in [
            "1425168000",
            "1425168000000",
            "2015-03-01",
            "2015/3/1",
            "20150301",
            "42064",
            "1 Mar 2015",
            "March 1, 2015",
            "01-Mar-15",
            "01.03.2015",
            "1.3.15",
            "Sun Mar  1 00:00:00 2015",
            "2015-03-01 00:00",
            "2015-03-01T01:00:00+01:00",
            "2015年3月1日",
        ] {
            assert_eq!(dates(None).seconds(text), Ok(1_425_168_000), "{text}");
        }
        assert_eq!(dates(None).seconds("3/1/15"), Err(AMBIGUOUS));
        assert_eq!(
            dates(Some(DateOrder::MonthFirst)).seconds("3/1/15 12:00 AM"),
            Ok(1_425_168_000)
        );
        assert_eq!(dates(Some(DateOrder::DayFirst)).seconds("01/03/2015"), Ok(1_425_168_000));
        assert!(dates(Some(DateOrder::DayFirst)).seconds("03/31/2015").is_err());
        assert_eq!(dates(None).seconds("soon"), Err(UNREADABLE));
    }
}
