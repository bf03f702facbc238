//! Cuts a list into pages.

use reelgraph_api::{Code, Page, PageQuery};

use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 24;
const LARGEST_LIMIT: usize = 100;

/// A page of those of `all` that pass `keep`.
///
/// A cursor is a place in `all`. So when an entry stops passing between two requests, such as a
/// recommendation that has just been rated, the next page neither repeats nor skips.
pub fn page_of<T, Shown>(
    all: &[T],
    query: &PageQuery,
    keep: impl Fn(&T) -> bool,
    show: impl Fn(&T) -> Shown,
) -> Result<Page<Shown>> {
    counted_page_of(all, all.iter().filter(|entry| keep(entry)).count(), query, keep, show)
}

/// The same, where it is known how many pass. It reads no further than the pages on either side.
pub fn counted_page_of<T, Shown>(
    all: &[T],
    total: usize,
    query: &PageQuery,
    keep: impl Fn(&T) -> bool,
    show: impl Fn(&T) -> Shown,
) -> Result<Page<Shown>> {
    let limit = query.limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=LARGEST_LIMIT).contains(&limit) {
        return Err(Error::in_field(Code::Invalid, "limit", "must be from 1 to 100"));
    }
    let start = match &query.cursor {
        None => 0,
        Some(cursor) => (cursor.strip_prefix('p').and_then(|place| place.parse().ok()))
            .filter(|&place| place <= all.len())
            .ok_or_else(|| {
                Error::in_field(Code::Invalid, "cursor", "must come from a page of this list")
            })?,
    };
    let passes = |place: &usize| keep(&all[*place]);
    let (mut rest, cursor) = ((start..all.len()).filter(passes), |place| format!("p{place}"));
    Ok(Page {
        items: rest.by_ref().take(limit).map(|place| show(&all[place])).collect(),
        next: rest.next().map(cursor),
        previous: (0..start).rev().filter(passes).take(limit).last().map(cursor),
        total,
    })
}

/// A page of a list that is ready to show.
pub fn page<T: Clone>(all: &[T], query: &PageQuery) -> Result<Page<T>> {
    page_of(all, query, |_| true, T::clone)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_neither_repeat_nor_skip_when_an_entry_drops_out() {
        let all: Vec<u32> = (0..10).collect();
        let page = |cursor, gone: u32| {
            page_of(&all, &PageQuery { limit: Some(3), cursor }, |&n| n != gone && n != 4, |&n| n)
                .unwrap()
        };
        let first = page(None, 99);
        assert_eq!((&first.items[..], first.total, first.previous), (&[0, 1, 2][..], 9, None));
        let second = page(first.next, 1);
        assert_eq!(second.items, [3, 5, 6]);
        let third = page(second.next, 1);
        assert_eq!((&third.items[..], third.next), (&[7, 8, 9][..], None));
        assert_eq!(page(third.previous, 1).items, [3, 5, 6]);
    }
}
